import asyncio
import math
import subprocess
import sys

import pytest
import shapely
from ruamel.yaml import YAML

from teem import Bot, Died, Disconnected, Hit, Refused, Said, TaskFailed
from tests.support.arena import bake
from tests.support.paths import GLADE
from tests.support.servers import serving


def wolves(bot):
    return [entity for entity in bot.entities.values() if entity.kind == "wolf"]


async def test_on_den312d_a_wolf_aggroes_chases_round_corners_bites_and_goes_home(shared):
    world = YAML(typ="safe").load(GLADE / "creatures.yaml")
    world["player"] = {"health": 200, "speed": 12, "view": 200, "faction": "adventurers"}
    home, hideout, far_away = (24.5, 6.5), (6.5, 12.5), (58.5, 72.5)
    spawns = [{"mob": "wolf", "at": home}]
    dungeon = {
        "map": str(shared / "routes" / "den312d.map"),
        "entry": [24.5, 13.5],
        "spawns": spawns,
    }
    templates = bake({**world, "zones": {"dungeon": dungeon}})
    ground = templates[0].map.ground
    assert not ground.covers(shapely.LineString([home, hideout]))

    async with serving(templates) as server, Bot.connect(server.url, name="ada") as bot:
        (wolf,) = wolves(bot)
        brain_state = server.realm.zones[0].tables.brain_states[0]
        states = [state.name for state in templates[0].listing.state_sources]
        path = []

        def following(condition):
            return lambda: path.append(wolf.position) or condition()

        await bot.until(following(lambda: states[brain_state.state] == "fight"), 20)
        await bot.move_to(*hideout)
        await bot.until(following(lambda: bot.me.position == hideout), 20)
        unhurt = bot.me.health
        await bot.until(following(lambda: bot.me.health < unhurt), 20)
        assert bot.events[-1] == Hit(bot.tick, bot.id, wolf.id, "bite", 8)
        assert max(y for _, y in path) > 18.5  # down the hall, through the passage, and up again

        await bot.move_to(*far_away)
        await bot.until(following(lambda: states[brain_state.state] == "retreat"), 30)
        await bot.until(following(lambda: math.dist(wolf.position, home) < 0.4), 30)
        await bot.until(lambda: states[brain_state.state] == "roam", 20)
        assert shapely.distance(ground.boundary, shapely.points(path)).min() > 0.38
        assert ground.covers(shapely.LineString(path))
        assert bot.checksums > 5
        assert bot.desyncs == 0


async def test_a_bot_joins_with_the_map_a_full_view_and_its_inventory():
    async with (
        serving(brain={}, wolves=[(190, 30)], walls=[(5, 5, 2, 2)]) as server,
        Bot.connect(server.url, name="Åda") as bot,
    ):
        assert (bot.me.kind, bot.me.name, bot.me.x, bot.me.y) == ("player", "Åda", 198, 38)
        assert (bot.zone, bot.inventory) == ("field", {"melon": 2})
        assert [(w.name, w.position, w.health, w.max_health) for w in wolves(bot)] == [
            ("wolf", (190, 30), 80, 80)
        ]
        ((outline, hole),) = bot.map["ground"]
        assert shapely.Polygon(outline, [hole]).equals(server.realm.zones[0].template.map.ground)


async def test_ticks_advance_in_a_quiet_world_and_a_command_names_the_tick_it_applied():
    async with (
        serving(wolves=[], player={"speed": 20}) as server,
        Bot.connect(server.url, "ada") as bot,
    ):
        first = bot.tick
        await bot.until(lambda: bot.tick > first + 3, 20)
        tick = await bot.move_to(98, 38)
        await bot.until(lambda: bot.me.x < 190, 20)
        assert bot.me.x == 198 - (bot.tick - tick + 1)
        assert bot.me.moving
        await bot.stop()
        assert not bot.me.moving


async def test_a_bot_kills_loots_eats_and_chats():
    wolf = {"health": 15, "loot": {"pelt": 1}}
    async with (
        serving(brain={}, wolves=[(195, 38)], wolf=wolf) as server,
        Bot.connect(server.url, "ada") as ada,
        Bot.connect(server.url, "bob") as bob,
    ):
        for entity in ada.entities.values():  # the view changes while this loop waits
            if entity.kind == "wolf":
                await ada.attack(entity.id)
                await ada.until(lambda: not wolves(ada), 20)
                prey = entity
        await ada.use("melon")
        assert (ada.inventory, prey.health) == ({"melon": 1, "pelt": 1}, 0)
        tick = await ada.say("mine")
        await bob.until(lambda: bob.tick >= tick, 20)
        assert [type(event) for event in bob.events] == [Hit, Died, Said]
        assert (bob.events[-1], bob.inventory) == (Said(tick, ada.id, "mine"), {"melon": 2})


async def test_a_refusal_has_its_reason_and_the_bot_plays_on():
    async with serving() as server, Bot.connect(server.url, "ada") as bot:
        for command, reason in (
            (lambda: bot.attack(12345), "no_target"),
            (lambda: bot.attack(2**70), "bad_arguments"),
            (lambda: bot.use("cake"), "no_item"),
            (lambda: bot.move_to(math.nan, 1), "bad_arguments"),
            (lambda: bot.say("x" * 5000), "bad_arguments"),
        ):
            with pytest.raises(Refused) as caught:
                await command()
            assert caught.value.reason == reason
        assert await bot.move_to(190, 30) > 0


async def test_a_task_that_fails_later_is_an_event():
    world = {"wolves": [(180, 30)], "walls": [(190, 0, 1, 40)], "player": {"patience": 0.1}}
    async with serving(**world) as server, Bot.connect(server.url, "ada") as bot:
        await bot.attack(wolves(bot)[0])
        await bot.until(lambda: bot.events, 20)
        assert list(bot.events) == [TaskFailed(bot.tick, "attack", "unreachable")]


async def test_a_failed_login_is_refused_with_its_reason():
    async with serving(zone={"max_players": 1}) as server, Bot.connect(server.url, "Ada"):
        for name, reason in (("\uff41da", "name_taken"), ("", "bad_name"), ("bob", "full")):
            with pytest.raises(Refused) as caught:
                async with Bot.connect(server.url, name):
                    pass
            assert caught.value.reason == reason


async def test_one_who_leaves_frees_its_name_and_disturbs_nobody():
    async with serving() as server, Bot.connect(server.url, "ada") as ada:
        for _ in range(2):
            async with Bot.connect(server.url, "bob") as bob:
                await ada.until(lambda: bob.id in ada.entities, 20)
            await ada.until(lambda: bob.id not in ada.entities, 20)
        await ada.until(lambda: ada.checksums, 20)
        assert ada.desyncs == 0


async def test_a_replica_that_has_drifted_is_detected_and_resynced():
    async with serving() as server, Bot.connect(server.url, "ada") as bot:
        me = bot.me
        me.health = 3
        await bot.until(lambda: me.health == 200, 20)
        checked = bot.checksums
        await bot.until(lambda: bot.checksums > checked, 20)
        assert bot.desyncs == 1


async def test_a_synced_clock_agrees_with_the_servers():
    async with serving() as server, Bot.connect(server.url, "ada") as bot:
        bot._tick_zero += 1000
        await bot.stop()
        trip = await bot.sync_clock()
        before, clock, after = server.tick_loop.clock(), bot.clock, server.tick_loop.clock()
        slack = 1 + trip * bot.tick_rate
        assert before - slack <= clock <= after + slack


async def test_until_passes_on_a_timeout_an_error_and_the_servers_stop():
    async def wait_for_ever():
        async with Bot.connect(server.url, "ada") as bot:
            with pytest.raises(TimeoutError):
                await bot.until(lambda: False, 0.01)
            first = bot.tick
            with pytest.raises(KeyError):
                await bot.until(lambda: bot.tick > first and bot.entities[-1], 20)
            ready.set()
            await bot.until(lambda: False)

    ready = asyncio.Event()
    async with serving() as server:
        waiting = asyncio.create_task(wait_for_ever())
        await asyncio.wait_for(ready.wait(), 20)
    with pytest.raises(Disconnected, match="stopping"):
        await waiting


def test_importing_bot_loads_no_part_of_the_engine():
    code = "from teem import Bot, Refused; import sys; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "protocol" in loaded
    assert not loaded & {"numpy", "numba", "shapely", "pydantic", "typer", "world", "ai", "server"}


@pytest.mark.parametrize(("file", "name"), [("world.py", "Navigator"), ("protocol.py", "Bot")])
def test_a_users_module_that_shadows_one_of_teems_is_named(tmp_path, file, name):
    (tmp_path / file).write_text("")
    command = [sys.executable, "-c", f"from teem import {name}"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert f"{file} shadows Teem's own package" in result.stderr
