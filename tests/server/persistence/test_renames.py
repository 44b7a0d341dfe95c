"""`was` carries everything that is saved by name, however the patch arrives."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

from server.replay.recorder import Recorder
from server.sim.queries.private_state import get_abilities, get_doors
from tests.support.paths import STORED
from tests.support.persistence.manual_server import ManualServer, world
from tests.support.persistence.patches import (
    DECLARED,
    UNDECLARED,
    WAYS,
    after,
    before,
    log_in_again,
    patch,
    set_aside,
)
from tests.support.persistence.recordings import open_recording, play_to_end
from tests.support.persistence.sql import execute
from tests.support.yaml_worlds import baked_yaml
from world.core.values import string_id

NEW = (DECLARED | UNDECLARED).__getitem__


async def played(start, **options):
    run = await start(before(), **options)
    if recorder := options.get("recorder"):
        recorder.begin(run.realm)
    account = run.store.add_account("ann", "ann", "-", "-")
    await run.join("ann")
    run.leave("ann")
    saved = run.server.autosave.unsaved[account.character]
    run.server.autosave.unsaved[account.character] = saved._replace(
        character=replace(saved.character, class_name="mage")
    )
    await run.join("ann")
    for command in ("earn", "stir", "hit"):
        run.do("ann", command)
    run.tick(15)
    return run


def check_ann(run, name):
    ann = run.has("ann")
    assert ann.variables == {
        **{name("gold"): 501, name("quest"): name("taken"), "wish": [name("pelt"), 0]},
        **{"rung": 0, "gifts": 1, name("might"): 15},
    }
    assert (ann.items, ann.class_name) == ({name("pelt"): 7}, name("mage"))
    assert [(each["item"], each["slot"], each["properties"]) for each in ann.singles] == [
        (name("sword"), name("hand"), {name("edge"): 7})
    ]
    assert [each["name"] for each in ann.effects] == [string_id(name("blessed"))]
    assert (list(ann.cooldowns), list(ann.lockouts)) == ([name("smash")], [name("crypt")])
    assert get_abilities(run.zone, run.row("ann")) == [name("smash"), name("zap")]
    (imp,) = ann.summons
    assert (imp["mob"], imp["has"]["items"]) == (name("imp"), {name("pelt"): 1})
    assert imp["has"]["variables"][name("mood")] >= 4


def check_zone(run, name):
    assert (run.zone.key, run.zone_variables()) == (name("town"), {name("tolls"): 103})
    wolf = run.has(name("wolf"))
    assert (wolf.variables, wolf.items) == ({name("howls"): 1}, {name("pelt"): 3})
    state = run.zone.tables.brain_states[run.row(name("wolf"))].state
    assert run.zone.template.listing.state_sources[state].name == name("alert")
    assert [each.items for each in run.piles(name("pelt")).values()] == [{name("pelt"): 2}]
    assert get_doors(run.zone) == {name("gate"): True}
    assert np.asarray(run.zone.tables.influence).any()
    ledgers = np.asarray(run.zone.tables.item_ledgers)
    assert (ledgers["made"] - ledgers["gone"]).tolist() == [1, 13]


@pytest.mark.parametrize("how", WAYS)
async def test_everything_carries_over_to_its_new_name(start, caplog, how):
    run = await patch(start, await played(start), how, after())
    run.tick(15)
    check_ann(run, NEW)
    check_zone(run, NEW)
    await log_in_again(run)
    run.do("ann", "work")  # it is still cooling down
    check_ann(run, NEW)
    run.tick(5 * 20)
    assert run.has("ann").variables["rung"] == 1
    assert not await set_aside(run)
    assert [each for each in caplog.records if each.levelname != "INFO"] == []
    assert run.resumed.losses == []


@pytest.mark.parametrize("how", WAYS)
async def test_a_patch_that_is_rolled_back_gives_everything_its_old_name_again(start, how):
    run = await patch(start, await played(start), how, after())
    run = await patch(start, run, how, before())
    await log_in_again(run)
    run.do("ann", "earn")
    run.tick(15)
    check_ann(run, str)
    check_zone(run, str)
    assert not await set_aside(run)


@pytest.mark.parametrize("how", WAYS)
async def test_a_player_stays_in_its_copy_of_a_renamed_zone_and_leaves_by_its_entrance(start, how):
    run = await start(before())
    await run.join("ann")
    run.do("ann", "move_to", x=7, y=7)
    run.tick(30)
    run.do("ann", "down")
    run.tick(5)
    run = await patch(start, run, how, after())
    assert run.realm.zones[-1].key == "tomb#1" and len(run.realm.zones[-1].players) == 1
    await run.save()
    assert set(run.store.zones()) == {"city", "tomb", "tomb#1"}
    run.do("ann", "up")
    run.tick(5)
    assert len(run.zone.players) == 1 and run.has("ann").at == (7, 7)


async def test_a_recording_replays_renames(start, tmp_path):
    run = await played(start, recorder=(recorder := Recorder(tmp_path / "r.rec", 10**8)))
    await run.join("bob")
    run.do("bob", "earn")
    run.leave("bob")
    run.server.reload(after())
    await run.join("bob")
    run.tick(30)
    recorder.finish(run.realm)
    recorder.close()
    playback = play_to_end(open_recording((tmp_path / "r.rec").read_bytes(), None))
    assert (playback.mismatches, playback.state_hash()) == ([], run.realm.state_hash())


PURSE = """
slots: [hand]
player: {vars: {gold: {default: 0}}}
items: {pelt: {}, sword: {slot: hand, properties: {edge: 1}}}
commands:
  earn: {do: "gold += 500; exchange(create(pelt, 7), create(sword)); newest(sword).edge = 9"}
zones: {town: {map: {size: [9, 9]}}}
"""


def purse(gold="gold", pelt="pelt", sword="sword", edge="edge", was=(), more=""):
    text = PURSE
    for old, new in {"gold": gold, "pelt": pelt, "sword": sword, "edge": edge}.items():
        text = text.replace(old, new)
    for name, former in dict(was).items():
        text = text.replace(f"{name}: {{", f"{name}: {{was: {former}, ")
    return baked_yaml(text + more)


async def earned(start):
    run = await start(purse())
    await run.join("ann")
    run.do("ann", "earn")
    return run


@pytest.mark.parametrize("how", WAYS)
async def test_what_was_set_aside_by_an_earlier_patch_comes_back_under_its_new_name(start, how):
    run = await patch(start, await earned(start), how, purse("crowns", "hide", edge="bite"))
    assert (run.has("ann").variables, run.has("ann").items) == ({"crowns": 0}, {})
    was = {"crowns": "gold", "hide": "pelt", "blade": "sword"}
    fixed = purse("crowns", "hide", "blade", "bite", was, "was: {properties: {bite: edge}}")
    run = await patch(start, run, how, fixed)
    ann = run.has("ann")
    assert (ann.variables, ann.items) == ({"crowns": 500}, {"hide": 7})
    assert ann.singles[0]["properties"] == {"bite": 9} and not await set_aside(run)


@pytest.mark.parametrize("how", WAYS)
async def test_stacks_add_up_but_a_variable_with_a_value_keeps_the_other_aside(start, how):
    run = await patch(start, await earned(start), how, purse("crowns", "hide"))
    run.do("ann", "earn")
    run.do("ann", "earn")
    run = await patch(
        start, run, how, purse("crowns", "hide", was={"crowns": "gold", "hide": "pelt"})
    )
    assert (run.has("ann").variables, run.has("ann").items) == ({"crowns": 1000}, {"hide": 21})
    assert (await set_aside(run)).variables == {"gold": 500}


async def test_a_character_that_missed_a_rename_gets_the_next(start):
    run = await earned(start)
    run.leave("ann")
    await run.stop()
    await (await start(purse("crowns", was={"crowns": "gold"}))).stop()
    run = await start(purse("ducats", was={"ducats": "[crowns, gold]"}))
    assert (await run.join("ann")).variables == {"ducats": 500}


@pytest.mark.parametrize("how", WAYS)
async def test_what_a_max_cut_off_follows_its_variable(start, how):
    run = await patch(start, await earned(start), how, baked_yaml(PURSE, ("0}}", "0, max: 100}}")))
    run = await patch(start, run, how, purse("crowns", was={"crowns": "gold"}))
    assert run.has("ann").variables == {"crowns": 500}


TWO = """
slots: [left, right]
player: {vars: {a: 0, b: 0}, stats: {might: 0}}
effects: {warm: {duration: 90, adds: {might: 1}}, hot: {duration: 90, adds: {might: 1}}}
items: {red: {}, blue: {}, axe: {slot: left}, club: {slot: right}}
commands:
  earn:
    do:
      - exchange(create(red, 2), create(blue, 3), create(axe), create(club))
      - equip(axe); equip(club); apply(warm); apply(hot); a = 1; b = 2
zones: {town: {map: {size: [9, 9]}}}
"""
ONE = """
slots: [hand]
was: {slots: {hand: [left, right]}}
player: {vars: {c: {default: 0, was: [a, b]}}, stats: {might: 0}}
effects: {hot: {duration: 90, adds: {might: 1}, was: warm}}
items: {gem: {was: [red, blue]}, axe: {slot: hand}, club: {slot: hand}}
zones: {town: {map: {size: [9, 9]}}}
"""


@pytest.mark.parametrize("how", WAYS)
async def test_two_things_can_become_one(start, how):
    run = await start(baked_yaml(TWO))
    await run.join("ann")
    run.do("ann", "earn")
    run = await patch(start, run, how, baked_yaml(ONE))
    ann = run.has("ann")
    assert (ann.items, ann.variables["c"], len(ann.effects)) == ({"gem": 5}, 1, 1)
    assert sorted(str(each["slot"]) for each in ann.singles) == ["None", "hand"]
    aside = await set_aside(run)
    assert (aside.variables, aside.items) == ({"b": 2}, {})


async def test_a_zone_whose_copy_of_the_world_is_damaged_is_salvaged_under_the_new_names(start, db):
    await (run := await played(start)).save(every_zone=True)
    await run.crash()
    execute(db, "UPDATE contents SET files = substr(files, 1, 9)")
    run = await start(after())
    assert run.zone_variables() == {"fees": 103}
    assert (run.has("warg").variables, run.has("warg").items) == ({"cries": 1}, {"hide": 3})
    assert [each.items for each in run.piles("hide").values()] == [{"hide": 2}]


@pytest.mark.parametrize("name", ["v1", "v2", "v2-crash", "v4", "v5"])
async def test_renames_reach_every_stored_format(name, tmp_path):
    renamed = world(("coin", "ducat"), ("\n  ducat: {", "\n  ducat: {was: coin, "))
    run = ManualServer(str(shutil.copy(STORED / f"{name}.db", tmp_path)), renamed)
    assert [each.items for each in run.piles("ducat").values()] == [{"ducat": 3}]
    assert run.items("pedlar")["ducat"] == 2 and run.resumed.losses == []
    assert (await run.join("bob")).items == {"ducat": 5}
    await run.stop()
