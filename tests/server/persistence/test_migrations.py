"""A migration runs once for each older character, wholly or not at all."""

import shutil

import pytest

from server.replay.recorder import Recorder
from tests.support.paths import STORED
from tests.support.persistence.manual_server import ManualServer, world
from tests.support.persistence.patches import WAYS, log_in_again, patch, set_aside
from tests.support.persistence.recordings import open_recording, play_to_end
from tests.support.yaml_worlds import baked_yaml

OLD = """
slots: [hand]
player: {respawn: 600, vars: {copper: 0, seen: 0}}
items: {pelt: {}, mail: {slot: hand, adds: {max_health: 50}, properties: {dents: 0}}}
commands:
  earn:
    do:
      - copper += 250; exchange(create(pelt, 7), create(mail)); equip(mail)
      - worn(hand).dents = 3; heal(50)
  perish: {do: hurt(1000)}
zones: {town: {map: {size: [9, 9]}}, cave: {map: {size: [9, 9]}}}
"""
NEW = """
slots: [hand]
player:
  respawn: 600
  vars: {silver: 0, seen: 0, finds: 0}
  rules:
    - {event: joined, do: seen = silver}
    - {event: got_item, do: finds += 1}
items: {rug: {}, mail: {slot: hand, adds: {max_health: 50}, properties: {dents: 0}}}
commands:
  down: {do: send_to_zone(cave)}
  look: {do: seen = silver}
zones: {town: {map: {size: [9, 9]}}, cave: {map: {size: [9, 9]}}}
migrations:
  1:
    old_vars: {copper: 0}
    do: silver += floor(old.copper / 100); old.copper %= 100
  2:
    old_items: [pelt]
    do: exchange(create(rug, floor(old.pelt / 2))); old.pelt %= 2
  3: {do: silver *= 10}
"""
BROKEN = (
    "old.pelt %= 2",
    "old.pelt %= 2; silver += 5; exchange(destroy(mail)); exchange(destroy(rug, 99))",
)


async def earned(start, **options):
    run = await start(baked_yaml(OLD), **options)
    if recorder := options.get("recorder"):
        recorder.begin(run.realm)
    await run.join("ann")
    run.do("ann", "earn")
    return run


def holdings(character):
    return character.variables["silver"], character.items, character.migration


@pytest.mark.parametrize("how", WAYS)
async def test_migrations_run_once_in_order_and_leave_the_rest_aside(start, how):
    run = await patch(start, await earned(start), how, baked_yaml(NEW))
    assert holdings(run.has("ann")) == (20, {"rug": 3}, 3)
    assert (run.has("ann").variables["finds"], run.has("ann").health) == (0, 150)
    for again in WAYS:
        run = await patch(start, run, again, baked_yaml(NEW))
    run.do("ann", "down")
    run.tick(3)
    assert holdings(await log_in_again(run)) == (20, {"rug": 3}, 3)
    aside = await set_aside(run)
    assert (aside.variables, aside.items) == ({"copper": 50}, {"pelt": 1})


async def test_migrations_run_before_joined(start):
    run = await patch(start, await earned(start), "leave", baked_yaml(NEW))
    assert run.has("ann").variables["seen"] == 20


async def test_migrations_run_before_a_command_that_waited_through_the_reload(start):
    run = await earned(start)
    run.server.reload(baked_yaml(NEW))
    run.do("ann", "look")
    assert run.has("ann").variables["seen"] == 20


async def test_a_new_character_runs_none(start):
    run = await start(baked_yaml(NEW, ("silver *= 10", "silver += 10")))
    await run.join("ann")
    assert holdings(await log_in_again(run)) == (0, {}, 3)


async def test_a_player_with_nothing_aside_is_migrated_at_a_reload(start):
    run = await start(baked_yaml(NEW))
    await run.join("ann")
    run = await patch(start, run, "reload", baked_yaml(NEW + "  4: {do: silver += 1}"))
    assert holdings(run.has("ann")) == (1, {}, 4)


@pytest.mark.parametrize("how", WAYS)
async def test_a_dead_player_is_migrated_too(start, how):
    (run := await earned(start)).do("ann", "perish")
    ann = (await patch(start, run, how, baked_yaml(NEW))).has("ann")
    assert holdings(ann) == (20, {"rug": 3}, 3) and ann.revives_in


async def test_a_player_who_is_between_zones_at_the_reload_is_migrated_on_arrival(start):
    run = await start(baked_yaml(OLD, ("  perish:", "  down: {do: send_to_zone(cave)}\n  perish:")))
    await run.join("ann")
    run.do("ann", "earn")
    run.do("ann", "down")
    assert not any(each.players for each in run.realm.zones)
    run = await patch(start, run, "reload", baked_yaml(NEW))
    assert holdings(run.has("ann")) == (20, {"rug": 3}, 3)


@pytest.mark.parametrize("how", WAYS)
async def test_a_migration_that_fails_loses_nothing_and_runs_once_it_is_fixed(start, caplog, how):
    run = await earned(start)
    mail = run.has("ann").singles
    run = await patch(start, run, how, baked_yaml(NEW, BROKEN))
    assert "migration 2 failed, and was undone: `exchange(destroy(rug, 99))` failed" in caplog.text
    for ann in (run.has("ann"), await log_in_again(run)):
        assert (*holdings(ann), ann.singles, ann.health) == (2, {}, 1, mail, 150)
    run = await patch(start, run, how, baked_yaml(NEW))
    assert holdings(run.has("ann")) == (20, {"rug": 3}, 3)


@pytest.mark.parametrize("ticks", [0, 1])
async def test_a_crash_just_after_a_reload_neither_repeats_nor_skips_a_migration(start, ticks):
    run = await earned(start)
    run.server.reload(baked_yaml(NEW))
    run.tick(ticks)
    run = await patch(start, run, "crash", baked_yaml(NEW))
    assert holdings(run.has("ann")) == (20, {"rug": 3}, 3)
    assert (await set_aside(run)).items == {"pelt": 1}


@pytest.mark.parametrize("how", WAYS)
async def test_a_world_without_the_migration_remembers_that_it_was_done(start, how):
    run = await earned(start)
    for text in (NEW, OLD, NEW):
        run = await patch(start, run, how, baked_yaml(text))
    assert holdings(run.has("ann")) == (20, {"rug": 3}, 3)


async def test_a_recording_replays_migrations(start, tmp_path):
    run = await earned(start, recorder=(recorder := Recorder(tmp_path / "r.rec", 10**8)))
    await run.join("bob")
    run.do("bob", "earn")
    run.leave("bob")
    run.server.reload(baked_yaml(NEW, BROKEN))
    run.tick(3)
    run.server.reload(baked_yaml(NEW))
    assert holdings(await run.join("bob")) == (20, {"rug": 3}, 3)
    run.tick(30)
    recorder.finish(run.realm)
    recorder.close()
    playback = play_to_end(open_recording((tmp_path / "r.rec").read_bytes(), None))
    assert (playback.mismatches, playback.state_hash()) == ([], run.realm.state_hash())


@pytest.mark.parametrize("name", ["v1", "v2-crash", "v5"])
async def test_characters_of_earlier_formats_get_every_migration(name, tmp_path):
    edit = "\nzones:", "\nmigrations: {1: {do: 'exchange(create(coin, 100))'}}\nzones:"
    run = ManualServer(str(shutil.copy(STORED / f"{name}.db", tmp_path)), world(edit))
    assert [(await run.join(each)).items["coin"] for each in ("ann", "bob")] == [110, 105]
    await run.stop()
