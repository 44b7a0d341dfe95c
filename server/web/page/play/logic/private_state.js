// The state that messages and events maintain outside the replica: inventory, party, trade,
// cooldowns and so on.

import { applyCollections } from "./collections.js";

export function emptyPrivateState() {
  return {
    ...resentState(),
    inventory: null, // null until the server first sends it
    singles: [],
    bound: new Map(), // how many of each item cannot pass to another player
    ignored: [], // players' names
    party: [],
    dialogue: null,
    trade: null,
    cooldowns: { abilities: {}, eating: 0 },
    doors: {},
    areas: [], // on the ground
    characters: null, // the account's, once they have been asked for
    plainSpeed: null,
  };
}

/** The state that the server sends afresh after a welcome or a reload, if the zone has any. */
export function resentState() {
  return { collections: { own: {}, zone: {} }, quests: [], questMarkers: new Map() };
}

export const STATE_HANDLERS = {
  collections: (game, update) => (game.collections = applyCollections(game.collections, update)),
  doors: (game, doors) => (game.doors = { ...game.doors, ...doors }),
  speed: (game, speed) => (game.plainSpeed = speed || null),
  singles: (game, singles) => (game.singles = singles ?? []),
  bound: (game, counts) => (game.bound = new Map(Object.entries(counts ?? {}))),
  ignored: (game, names) => (game.ignored = names ?? []),
  dialogue: (game, dialogue) => (game.dialogue = dialogue),
  trade: (game, trade) => (game.trade = trade),
  cooldowns: (game, cooldowns) => (game.cooldowns = cooldowns),
  party: (game, party) => (game.party = party),
  areas: (game, areas) => (game.areas = areas),
  characters: (game, characters) => (game.characters = characters),
  released: (game, pile) => Object.assign(game.replica.find(pile) ?? {}, { owner: null }),
  interrupted: (game, caster) => setCast(game, caster, null),

  quests(game, { log = game.quests, markers }) {
    game.quests = log;
    if (markers) game.questMarkers = new Map(Object.entries(markers));
  },

  inventory(game, items) {
    const before = game.inventory;
    game.inventory = new Map(Object.entries(items));
    for (const [item, count] of before ? game.inventory : []) {
      const more = count - (before.get(item) ?? 0);
      if (more > 0) game.emit("gained", item, more);
    }
  },

  casting(game, caster, ability, target, seconds, isChannel = false, area = null) {
    const [from, until] = [game.replica.tick, tickIn(game, seconds)];
    setCast(game, caster, { ability, from, until, isChannel, area });
  },

  affected(game, bearer, effect, seconds, stacks = 1) {
    const effects = game.replica.find(bearer)?.effects;
    game.replica.find(bearer)?.stacks.set(effect, stacks);
    if (seconds) effects?.set(effect, tickIn(game, seconds));
    else effects?.delete(effect);
  },

  died(game, victim) {
    setCast(game, victim, null);
    game.replica.find(victim)?.effects.clear();
  },
};

function tickIn(game, seconds) {
  return game.replica.tick + seconds * game.welcome.tick_rate;
}

function setCast(game, id, cast) {
  const caster = game.replica.find(id);
  if (caster) caster.cast = cast;
}
