"""Load shedding: an overloaded server lowers the AI level of detail."""

import asyncio
import time

import pytest

from ai.explain.status import describe_status
from harness.processes import metric
from server.app import game_server
from server.common.settings import ServerSettings
from server.loop.load_shedding import LoadShedder
from server.sim.data.inputs import LoadShedding
from teem import Bot
from tests.support.arena import Arena
from tests.support.net.clients import RawClient
from tests.support.persistence.recordings import RecordingServer, open_recording, play_to_end
from tests.support.servers import serving

COUNTER = {"think_every": 0.5, "vars": {"count": 0}, "rules": [{"do": "count += 1"}]}


def thinks_in(arena, seconds):
    """By each mob."""
    before = arena.tables.variables[0].copy()
    arena.run(seconds)
    return [arena.tables.variables[0, mob.row] - before[mob.row] for mob in arena.mobs()]


@pytest.mark.parametrize(
    ("level", "thinks"),
    [(0, [16, 16, 16, 16]), (1, [16, 16, 16, 4]), (2, [16, 16, 2, 2]), (3, [16, 1, 1, 1])],
)
def test_each_level_slows_mobs_that_are_nearer_and_slows_them_more(level, thinks):
    arena = Arena(brain=COUNTER, wolves=[(15, 20), (28, 20), (45, 20), (150, 20)])
    arena.join(10, 20)
    arena.step(LoadShedding(level))
    arena.run(1)
    assert thinks_in(arena, 8) == thinks
    assert bool(arena.counters.thoughts_eased) == bool(level)
    arena.step(LoadShedding(0))
    arena.run(0.5)
    assert thinks_in(arena, 2) == [4] * 4


def test_a_mob_at_low_ai_lod_says_so_and_recovers_as_a_player_comes_near():
    arena = Arena(brain=COUNTER, wolves=[(150, 20)])
    hero = arena.join(10, 20)
    arena.step(LoadShedding(3))
    assert "every 8 s" in describe_status(arena.zone.tracer, arena.wolf.row)["eased"]
    arena.run(1)
    hero.put(148, 20)
    assert thinks_in(arena, 1) == [2]
    assert "eased" not in describe_status(arena.zone.tracer, arena.wolf.row)


def test_events_and_always_awake_mobs_are_not_delayed():
    timed = {
        "enter": "start_timer(bell, 1, repeat=true)",
        "rules": [{"event": "timer(bell)", "do": "count += 1"}],
        "vars": {"count": 0},
    }
    for world, count in (
        ({"brain": timed}, 8),
        ({"brain": COUNTER, "wolf": {"always_awake": True}}, 16),
    ):
        arena = Arena(**world)
        arena.step(LoadShedding(3))
        arena.run(1)
        assert thinks_in(arena, 8) == [count]


def levels(governor, seconds, cost):
    """After each second. `cost` gives a tick's milliseconds at a level."""
    seen = []
    for _ in range(seconds):
        for _ in range(20):
            governor.on_tick(cost(governor.level) / 1000, cost(governor.level) > 50)
        seen.append(governor.level)
    return seen


def test_the_level_rises_until_the_ticks_fit_and_falls_when_the_load_does():
    governor = LoadShedder(20)
    assert levels(governor, 6, lambda level: 105 - 30 * level) == [1, 2, 2, 2, 2, 2]
    assert levels(governor, 7, lambda level: 10) == [2, 2, 1, 1, 1, 0, 0]


def test_a_hiccup_changes_nothing():
    governor = LoadShedder(20)
    for tick in range(200):
        governor.on_tick(2 if tick % 20 == 0 else 0.01, tick % 20 < 4)
    assert governor.level == 0


def test_a_level_that_is_too_low_is_retried_less_and_less_often():
    seen = levels(LoadShedder(20), 200, lambda level: 20 if level else 100)
    tries = [second for second, level in enumerate(seen) if not level]
    assert tries == [3, 10, 23, 48, 97, 146, 195]


async def test_a_recording_has_the_levels_and_replays_exactly(tmp_path):
    run = RecordingServer(tmp_path / "eased.rec")
    await run.join("ann")
    for level in (1, 3, 0):
        run.server.tick_loop.lod_level = level
        run.tick(40)
    shed_thinks = int(run.zone.tables.counters.thoughts_eased)
    await run.finish()
    playback = play_to_end(open_recording((tmp_path / "eased.rec").read_bytes()))
    assert playback.mismatches == [] and playback.hashes_checked > 5
    assert playback.zones[0].tables.counters.thoughts_eased == shed_thinks > 0


async def test_an_overloaded_server_reports_load_shedding_in_its_metrics_unless_it_is_off():
    async with (
        serving(brain=COUNTER) as server,
        serving(settings=ServerSettings(sheds_load=False)) as stubborn,
        Bot.connect(server.url, "ada") as bot,
    ):
        server.tick_loop.ticked.connect(lambda reports: time.sleep(0.06))
        await bot.until(lambda: server.realm.total("thoughts_eased"), 60)
        for each, is_shedding in (server, True), (stubborn, False):
            level = await asyncio.to_thread(metric, each.port, "teem_ease_level")
            assert (level > 0) == is_shedding


async def test_a_server_whose_every_tick_is_late_lets_in_many_clients_between_two(monkeypatch):
    monkeypatch.setattr(
        game_server, "LOGIN_SHARE", 100
    )  # so that a slow machine has time enough too
    async with serving() as server:
        tick = server.tick_loop.tick
        monkeypatch.setattr(server.tick_loop, "tick", lambda: (tick(), time.sleep(0.06)))
        clients = await asyncio.gather(*(RawClient.join(server, f"p{n}") for n in range(100)))
        ticks = server.realm.tick
        monkeypatch.undo()
        assert {each.outcome for each in clients} == {"welcome"} and ticks < 30
