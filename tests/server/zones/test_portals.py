"""Zone transfers within one process."""

import json
import math
import random
import tempfile
from collections import Counter
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from protocol.commands import read_request
from server.replay.file_format import read_recording
from server.replay.playback import Playback
from server.replay.recorder import Recorder
from server.sim.template.zone_template import bake_world, check_world
from teem import Affected, Bot, WorldError
from tests.support.servers import serving

WORLD = """
player:
  speed: 20
  items: {coin: 5, ring: 1}
  vars: {logins: {default: 0, seen_by: owner}}
  rules: [{event: joined, do: logins += 1}]
items: {coin: {}, ring: {single: true}}
zones:
  yard:
    map: {size: [20, 10]}
    entry: [5, 5]
    portals: [{at: [10, 5], to: cave, arrive: [3, 3]}]
  cave:
    map: {size: [12, 12]}
    max_players: 2
    portals: [{at: [3, 3], radius: 1, to: yard}]
  attic: {map: {size: [5, 5]}}
"""


@cache
def world(old="", new=""):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "world.yaml").write_text(WORLD.replace(old, new))
        return bake_world(check_world(Path(folder)))


async def cross(bot, x, y, to):
    await bot.move_to(x, y)
    await bot.until(lambda: bot.zone == to, 5)


async def test_a_bot_transfers_with_its_items_and_returns_only_after_stepping_out_of_the_portal():
    async with serving(world()) as server, Bot.connect(server.url, "ann") as bot:
        own = bot.id, dict(bot.inventory), set(bot.singles)
        await bot.drop("coin", 1)
        await cross(bot, 10, 5, "cave")
        assert (bot.me.position, bot.map["bounds"], len(bot.entities)) == (
            (3, 3),
            [0, 0, 12, 12],
            1,
        )
        assert bot.map["portals"] == [{"at": [3, 3], "radius": 1, "to": "yard"}]
        tick = await bot.move_to(8, 8)
        await bot.until(lambda: bot.tick > tick + 10, 5)
        assert bot.zone == "cave"
        await cross(bot, 3, 3, "yard")
        assert (bot.id, bot.inventory, set(bot.singles)) == (own[0], own[1] | {"coin": 4}, own[2])
        assert (bot.me.position, bot.vars["logins"], bot.desyncs) == ((5, 5), 1, 0)


PETS = """
commands: {call: {do: "summon(imp); apply(glow)"}}
mobs: {imp: {items: {ring: 1}}}
effects: {glow: {duration: 60, power: 2}}
zones:
  yard:"""


@pytest.mark.parametrize("password", [None, "secret"])
@pytest.mark.parametrize("room", [1, 0])
async def test_effects_and_summons_transfer_and_a_summon_with_no_room_waits(password, room):
    old = WORLD[WORLD.index("\nzones:") : WORLD.index("    max_players")]
    new = old.replace("\nzones:\n  yard:", PETS) + f"    max_summons: {room}\n"

    def imps(bot):
        return [each for each in bot.entities.values() if each.kind == "imp"]

    async with serving(world(old, new)) as server, Bot.connect(server.url, "ann", password) as bot:
        await bot.command("call")
        await cross(bot, 10, 5, "cave")
        tick = await bot.move_to(8, 8)
        await bot.until(lambda: bot.tick > tick + 10, 5)
        durations = [each.seconds for each in bot.events if isinstance(each, Affected)]
        assert (
            len(imps(bot)) == room
            and len(durations) == 2
            and 50 < durations[1] < durations[0] == 60
        )
        await cross(bot, 3, 3, "yard")
        (imp,) = await bot.until(lambda: imps(bot), 5)
        assert math.dist(imp.position, bot.me.position) < 2.1


async def test_every_command_is_answered_during_a_transfer():
    async with serving(world()) as server, Bot.connect(server.url, "ann") as bot:
        await bot.move_to(10, 5)
        while bot.zone == "yard":
            await bot.wait(0, tasks="back")
        assert await bot.say("Here.")


async def test_a_full_zone_keeps_a_player_out_and_an_account_comes_back_to_its_zone():
    async with serving(world("max_players: 2", "max_players: 1")) as server:
        async with Bot.connect(server.url, "ann", "secret") as ann:
            await cross(ann, 10, 5, "cave")
        async with Bot.connect(server.url, "bob") as bob, Bot.connect(server.url, "cy") as cy:
            await cross(bob, 10, 5, "cave")
            await cy.move_to(10, 5)
            (failure,) = await cy.until(lambda: [e for e in cy.events if hasattr(e, "reason")], 5)
            assert (failure.command, failure.reason, cy.zone) == ("portal", "full", "yard")
        async with Bot.connect(server.url, "ann", "secret") as ann:
            assert (ann.zone, ann.me.position) == ("cave", (3, 3))


def send(run, name, command, **arguments):
    session = run.server.registry.by_name(name)
    host = run.server.registry.get_host(session)
    host.queue_command(session.client, next(run._sequences), read_request(command, arguments))


def play(run, rng, ticks):
    """Returns how many crossed."""
    crossed = 0
    for _ in range(ticks):
        for session in run.server.registry:
            zone = run.server.registry.get_host(session).zone.template.name
            x, y = rng.choice([(10, 5), (5, 5)] if zone == "yard" else [(3, 3), (6, 3)])
            if rng.random() < 0.3:
                send(run, session.key, "move_to", x=x, y=y)
            elif rng.random() < 0.1:
                send(run, session.key, "drop", item=rng.choice(("coin", "ring")))
            elif rng.random() < 0.3:
                other = rng.choice(list(run.server.registry)).client.character
                send(run, session.key, "give", target=other, item=rng.choice(("coin", "ring")))
        run.tick()
        crossed += sum(len(h.clients.keys() - h.zone.players.keys()) for h in run.server.hosts)
    return crossed


async def all_join(run):
    for name in ("ann", "bob", "cy"):
        with suppress(KeyError):  # it is not in the first zone, where `join` looks for it
            await run.join(name)
    while (
        sum(len(zone.players) for zone in run.realm.zones) < 3
    ):  # one has walked on, into a portal
        run.tick()


async def test_through_crashes_and_stops_each_character_is_in_one_zone_with_every_item(start):
    rng, templates, crossed, seen = (
        random.Random(1),
        world("max_players: 2", "max_players: 9"),
        0,
        set(),
    )
    for _ in range(25):
        run = await start(templates)
        await all_join(run)
        held = Counter()
        for zone in run.realm.zones:
            for row in np.flatnonzero(zone.tables.entities["handle"]).tolist():
                held += zone.inventory(row)
            seen |= {zone.template.name} if zone.players else set()
        players = sorted(each.name for zone in run.realm.zones for each in zone.players.values())
        assert (players, held) == (["ann", "bob", "cy"], {"coin": 15, "ring": 3})
        for _ in range(3):
            crossed += play(run, rng, rng.randint(1, 8))
            await run.save()
        crossed += play(run, rng, rng.randint(0, 8))
        await (run.stop() if rng.random() < 0.3 else run.crash())
    assert crossed > 40 and seen == {"yard", "cave"}


async def test_a_recording_replays_its_zone_transfers(start, tmp_path):
    run = await start(world(), recorder=(recorder := Recorder(tmp_path / "r.rec", 10**8)))
    recorder.begin(run.realm)
    await all_join(run)
    assert play(run, random.Random(2), 80) > 3
    recorder.finish(run.realm)
    recorder.close()
    with (tmp_path / "r.rec").open("rb") as stream:
        playback = Playback(read_recording(stream))
        playback.seek(playback.last_tick)
    assert playback.state_hash() == run.realm.state_hash()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("to: cave", "to: cav", "did you mean 'cave'"),
        ("to: cave", "to: yard", "leads to another zone"),
        ("arrive: [3, 3]", "arrive: [15, 3]", "obstacle of 'cave', or off its map"),
        ("at: [10, 5]", "at: [30, 5]", "all of this portal"),
    ],
)
def test_mistakes_in_portals_are_named(old, new, message):
    with pytest.raises(WorldError, match=message):
        world(old, new)


def test_a_portal_can_be_drawn_in_tiled(tmp_path):
    def drawn(number, **properties):
        values = [{"name": name, "value": value} for name, value in properties.items()]
        box = {"x": 32 * number, "y": 16, "width": 48, "height": 64, "ellipse": True}
        return {"id": number, "type": "portal", **box, "properties": values}

    objects = [drawn(1, to="cave", arrive_x=4, arrive_y=5), drawn(2, to="narnia"), drawn(3)]
    sizes = {"width": 20, "height": 10, "tilewidth": 16, "tileheight": 16}
    layers = [{"type": "objectgroup", "name": "things", "objects": objects}]
    tiled = {"type": "map", "orientation": "orthogonal", **sizes, "layers": layers, "tilesets": []}
    (tmp_path / "yard.tmj").write_text(json.dumps(tiled))
    (tmp_path / "world.yaml").write_text(
        "zones: {yard: {map: yard.tmj}, cave: {map: {size: [9, 9]}}}"
    )
    checked = check_world(tmp_path).world
    ((portal, _),) = checked.zones["yard"].portals
    assert (*portal.at, portal.radius) == pytest.approx((3.5, 3, 2), abs=0.05)
    assert (portal.to, portal.arrive) == ("cave", (4, 5))
    assert "unknown zone 'narnia'" in str(checked.findings.warnings)
