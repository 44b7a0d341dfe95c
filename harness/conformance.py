"""Conformance cases: what a real server sent to a client, and what that client must then know.

A case is a JSON file, `{"format": 1, "title": ..., "steps": [...]}`. Each step has a `message`,
which is the server's JSON text. The first is the welcome. A frame's step also has a `state`:

    tick, id, zone        as the client has them
    entities              by id, projectiles included. Each has `kind`, `name`, `x`, `y`, `health`,
                          `max_health`, `speed`, `vars`, and `later`, which is its [x, y] 2.5 ticks
                          on.
    vars, zone_vars       with the collections
    inventory, bound, doors, ignored, quest_markers
    singles               by id, each with `item`, `slot`, `properties` and `bound`
    party                 [id, name] for each member, the leader first
    dialogue              null, or `speaker`, `text` and `choices`
    trade                 null, or `partner`, `revision`, and `mine` and `theirs` as item counts
    quests                the log by name, each as the server sent it
    areas                 the ability of each, sorted
    events                the names of the events since the last state, in order, as the protocol
    has
                          them. They leave out those that only carry state, and answers. A world's
                          message is `message`.
    checksums, desyncs    counts so far

Numbers match if they are within 1e-6. The states are those of a `Bot`, whose replica the server's
checksums have confirmed. The records are in the long form.
"""

import asyncio
import json
import shutil
import tempfile
from dataclasses import asdict
from pathlib import Path

import msgpack
from websockets.asyncio.client import ClientConnection

from harness.processes import serving_process
from protocol.events import EVENTS, Message
from protocol.json_codec import to_json
from teem import Bot

FORMAT = 1
WORLD = Path(__file__).with_name("conformance_world.yaml")
TIMEOUT = 30

_EVENT_NAMES = {kind: name for name, kind in EVENTS.items()} | {Message: "message"}


def take_state(bot):
    """Return a bot's state, and empty its events."""
    dialogue, trade = bot.dialogue and asdict(bot.dialogue), bot.trading
    state = {
        "entities": {
            key: _entity(each, bot.tick)
            for key, each in {**bot.entities, **bot.projectiles}.items()
        },
        "singles": {key: _without(asdict(each), "id") for key, each in bot.singles.items()},
        "party": [*bot.party.items()],
        "dialogue": dialogue and _without(dialogue, "turn"),
        "trade": trade
        and {
            "partner": trade.partner,
            "revision": trade.revision,
            "mine": trade.mine.items,
            "theirs": trade.theirs and trade.theirs.items,
        },
        "areas": sorted(each.ability for each in bot.areas),
        "events": [_EVENT_NAMES[type(each)] for each in bot.events],
    }
    same = "tick id zone vars zone_vars inventory bound doors ignored quest_markers quests"
    state |= {name: getattr(bot, name) for name in (*same.split(), "checksums", "desyncs")}
    bot.events.clear()
    return json.loads(json.dumps(state))


def _entity(entity, tick):
    names = "kind", "name", "x", "y", "health", "max_health", "speed", "vars"
    return {each: getattr(entity, each) for each in names} | {
        "later": entity.position_at(tick + 2.5)
    }


def _without(values, key):
    return {name: each for name, each in values.items() if name != key}


class _LongRecords(ClientConnection):
    async def send(self, message, **options):
        name, *rest = msgpack.unpackb(message)
        if name == "hello":
            message = msgpack.packb([name, _without(rest[0], "short")])
        await super().send(message, **options)


class _Witness(Bot):
    _connection_type = _LongRecords

    def __init__(self, connection, welcome):
        super().__init__(connection, welcome)
        self.steps = [{"message": to_json(msgpack.packb(["welcome", welcome])).decode()}]

    def _handle_message(self, data):
        frames, in_sync = self.frames, super()._handle_message(data)
        assert in_sync
        state = {"state": take_state(self)} if self.frames > frames else {}
        self.steps.append({"message": to_json(data).decode(), **state})
        return in_sync


def _first(bot, kind):
    return next((each for each in bot.entities.values() if each.kind == kind), None)


async def fighting(ada, bo):
    """Walking, shots, areas, effects, a death and a quest"""
    await ada.command("take_quest", quest="rats")
    await ada.cast("rush")
    await ada.cast("quake", tasks="back")
    await ada.until(lambda: any(not each.is_warning for each in ada.areas))
    await bo.move_to(12, 3)
    await ada.attack(_first(ada, "rat"), using=["shoot"])
    await ada.until(lambda: ada.quests["rats"]["is_ready"])
    await ada.command("forget")
    await ada.steer(0.6, -0.8)


async def dealing(ada, bo):
    """Items, a trade, a party and chat"""
    await ada.equip("sabre")
    await ada.drop("melon")
    await ada.invite(bo.id)
    await bo.accept()
    for speak in (bo.say, bo.party_say, lambda text: bo.command("report", words=text)):
        await speak('Grüße, "Ada" 🐀')
    await ada.trade(bo.id, "coin", 4)
    await bo.trade(ada.id, "sabre")
    await ada.until(lambda: ada.trading and ada.trading.theirs)
    await ada.confirm_trade()
    await bo.until(lambda: bo.trading.theirs.confirmed)
    await bo.confirm_trade()
    await ada.ignore(bo.id)
    await ada.leave()


async def remembering(ada, bo):
    """Variables, collections, a door, a dialogue and a resync"""
    await bo.command("swear", words="Dame Zoë")
    await ada.command("swear", words="勇者 🐀")
    for seconds in (3, 1.5, 2):
        await ada.command("lap", seconds=seconds)
    await bo.command("lap", seconds=9)
    for what in ("coin", "sabre", "medal"):
        await ada.command("bank_deposit", what=what)
    await ada.command("bank_withdraw", what="coin")
    await ada.command("crank")
    await ada.interact(_first(ada, "sage"))
    await ada.until(lambda: ada.dialogue)
    await ada.choose("Go on")
    await ada.resync()
    await ada.choose("Goodbye")


async def travelling(ada, bo):
    """A portal"""
    await ada.command("lap", seconds=4)
    await ada.command("take_quest", quest="rats")
    await ada.move_to(5, 17)
    await ada.until(lambda: ada.zone == "cave")
    await ada.move_to(3, 3)


async def _record(url, play):
    ada, bo = (kind.connect(url, name) for kind, name in ((_Witness, "ada"), (Bot, "bo")))
    async with asyncio.timeout(TIMEOUT), ada as ada, bo as bo:
        await play(ada, bo)
        checked = ada.checksums
        await ada.until(lambda: ada.checksums > checked)
        return {"format": FORMAT, "title": play.__doc__, "steps": list(ada.steps)}


def write_cases(folder):
    """Play each case on a new server, and write it to `folder`."""
    with tempfile.TemporaryDirectory() as world:
        shutil.copy(WORLD, Path(world, "world.yaml"))
        for play in (fighting, dealing, remembering, travelling):
            with serving_process(world) as server:
                case = asyncio.run(_record(server.url, play))
            Path(folder, f"{play.__name__}.json").write_text(json.dumps(case))
