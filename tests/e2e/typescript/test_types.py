"""The package's declarations, with the types from `teem codegen`, and the manual's examples."""

import re
from pathlib import Path

from harness.processes import serving_process, teem
from protocol.commands import REQUESTS
from protocol.events import EVENTS
from tests.support.docs import examples

RENAMED = {"leave": "leave_party", "trade": "offer_trade"}

# tsc fails if the line after a `@ts-expect-error` has no error.
RIGHT = """
import { connect, type Entity, type Game } from "teem-client";
import type { World } from "./yard.js";

const game: Game<World> = await connect<World>("ws://", { name: "ada" });
const me: Entity<World> = game.me;
const tick: number = (await game.command("craft", { recipe: "stew", count: 2 })).tick;
await game.command("bump");
const numbers: (number | undefined)[] = [
  game.vars.bumps, game.inventory.get("coin"), me.vars.get("level"), game.positionOf(me)[0],
];
const texts: string[] = [game.zoneVars.weather!, (await game.until(() => game.dialogue)).text];
game.onMessage("crafted", ({ what, many }) => what && game.drop(what, many));
game.on("hit", (victim, attacker, ability) => ability.toUpperCase());
game.on({ entity_entered: (entity) => entity.kind.name === "rat" && game.cast("sword", entity) });

const loose = await connect("ws://", { name: "bo" });
await loose.command("anything", { at: loose.vars.all + loose.zoneVars.more });
await loose.command("nothing");
loose.onMessage("whatever", ({ field }) => loose.use(field));
"""
WRONG = """
game.command("carft", { recipe: "stew" });
game.command("craft");
game.command("craft", { recipe: "stew", cuont: 2 });
game.command("craft", { recipe: "coin" });
game.command("bump", { times: 2 });
game.vars.bumsp;
game.vars.bumps = 2;
game.zoneVars.wether;
me.vars.get("levle");
me.kind.name === "rta";
game.inventory.get("cion");
game.use("mellon");
game.cast("swrod");
game.attack(me, { using: ["swrod"] });
game.onMessage("crafetd", () => {});
game.onMessage("crafted", ({ mnay }) => mnay);
game.on("hti", () => {});
game.on("said", (speaker: string) => speaker);
loose.moveTo("1", 2);
loose.account.signUp({});
connect("ws://", { nmae: "ada" });
"""


def types_of(world):
    done = teem("codegen", world)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_tsc_accepts_a_worlds_names_and_rejects_each_misspelling(node):
    mistakes = "".join(f"// @ts-expect-error\n{line}\n" for line in WRONG.strip().splitlines())
    node.tsc({"yard.ts": types_of(Path(__file__).parent), "use.ts": RIGHT + mistakes}, "--noEmit")


def test_every_command_of_the_protocol_has_a_method_and_every_event_has_a_type(node):
    names = (RENAMED.get(name, name) for name in REQUESTS.keys() - {"ping", "walls"})
    methods = [re.sub("_(.)", lambda found: found[1].upper(), name) for name in names]
    source = f"""
        import type {{ Game, GameEvents }} from "teem-client";
        const methods: (keyof Game)[] = {methods};
        const events: (keyof GameEvents)[] = {[*EVENTS]};
    """
    node.tsc({"names.ts": source}, "--noEmit")


async def test_the_manuals_examples_compile_and_run(node):
    with serving_process("meadow") as server:
        files = {
            f"example{number}.ts": text.replace("ws://127.0.0.1:8765/ws", server.url)
            for number, text in enumerate(examples("docs/reference/typescript.md", "ts"))
        }
        node.tsc({"world.ts": types_of("meadow"), **files})
        first, typed, steering = [
            await node.run(f'import "./{Path(name).stem}.js";', prelude="") for name in files
        ]
    assert {"ada: Hello", "no_item"} <= set(first)
    assert typed[0] == "1 0" and "fire" in typed[-1]
    assert float(steering[-1].split()[0]) > float(steering[0].split()[0])
