// Feeds one conformance case to a GameState, and prints the state after each frame, as JSON lines.
import { readFileSync } from "node:fs";
import { GameState } from "teem-client";

const EVENTS = `hit missed healed died casting interrupted affected said cue invited task_failed
  trade_offered trade_withdrawn declined traded looted message`.split(/\s+/);

const game = new GameState();
const events = [];
for (const name of EVENTS) game.on(name, () => events.push(name));

const plain = Object.fromEntries;
const entity = (each) => ({
  kind: each.kind.name,
  name: each.label,
  x: each.x,
  y: each.y,
  health: each.health,
  max_health: each.maxHealth,
  speed: each.speed,
  vars: plain(each.vars),
  later: each.positionAt(game.tick + 2.5),
});

function state() {
  const { tick, id, vars, doors, ignored, party, dialogue, trade } = game;
  return {
    ...{ tick, id, vars, doors, ignored, party },
    zone: game.zone.name,
    entities: plain([...game.entities].map(([id, each]) => [id, entity(each)])),
    zone_vars: game.zoneVars,
    inventory: plain(game.inventory),
    bound: plain(game.bound),
    singles: plain(game.singles.map(({ id, ...rest }) => [id, { bound: false, ...rest }])),
    dialogue: dialogue && { ...dialogue, turn: undefined },
    trade: trade && { ...trade, mine: trade.mine.items, theirs: trade.theirs?.items ?? null },
    quests: plain(game.quests.map((each) => [each.name, each])),
    quest_markers: plain(game.questMarkers),
    areas: [...game.areas, ...game.telegraphs].map((each) => each.ability).sort(),
    events: events.splice(0),
    checksums: game.checks.passed + game.checks.failed,
    desyncs: game.checks.failed,
  };
}

for (const step of JSON.parse(readFileSync(JSON.parse(process.argv[1]).file, "utf8")).steps) {
  game.receive(JSON.parse(step.message));
  if (step.state) console.log(JSON.stringify(state()));
}
