"""A dry run says what a patch would do to a database, and leaves the database as it is."""

import shutil
from pathlib import Path

import pytest

from server.persistence.read_only_store import open_read_only
from server.persistence.store import StoreError
from teem.tools.dry_run import report
from teem.tools.dry_run.report import Fate
from teem.tools.dry_run.survey import survey_patch
from tests.support.paths import STORED
from tests.support.persistence.manual_server import ManualServer, world
from tests.support.persistence.patches import after, before
from tests.support.persistence.sql import execute, outside
from tests.support.yaml_worlds import baked_yaml

BARE = """
name: Patch
slots: [hand]
player: {vars: {silver: 0, gifts: 0, rung: 0}}
items: {rug: {}}
zones: {town: {map: {size: [30, 10]}}}
"""
MIGRATIONS = """
migrations:
  1: {help: Gold becomes silver, old_vars: {gold: 0}, do: silver = old.gold; old.gold = 0}
  2: {old_items: pelt, when: old.pelt > 0, do: "exchange(destroy(rug))"}
"""


@pytest.fixture
async def run(db):
    """A running server. Ann has earned and left, Bob has earned and plays, and Cy is idle."""
    run = ManualServer(db, before())
    for name in ("ann", "bob", "cy"):
        await run.join(name)
    run.leave("bob")  # so that his row is older than the checkpoint
    await run.join("bob")
    run.do("ann", "earn")
    run.do("bob", "earn")
    run.leave("ann")
    await run.save(every_zone=True)
    yield run
    await run.crash()


def survey(db, templates):
    with open_read_only(db) as store:
        return survey_patch(store, templates)


def counts(found, fate):
    return {what: (each.characters, each.amount) for what, each in found.of(fate)}


async def test_the_same_world_changes_nothing(run, db):
    found = survey(db, before())
    assert list(found.lines()) == ["0 of 3 characters would lose something, or have it set aside"]


async def test_renames_are_counted_and_lose_nothing(run, db):
    found = survey(db, after())
    renamed = counts(found, Fate.RENAMED)
    for what in (
        "item 'sword' to 'blade'",
        "effect 'blessed' to 'holy'",
        "fact 'hero' to 'champion'",
    ):
        assert renamed[what] == (2, 0)
    assert renamed["variable 'gold' to 'crowns'"] == (3, 0)
    assert {fate for fate, _ in found.totals} == {Fate.RENAMED} and not found.affected
    assert sorted(found.zones) == [
        "the zone 'crypt' is now 'tomb'",
        "the zone 'town' is now 'city'",
    ]


async def test_what_would_be_set_aside_or_lost_is_counted_by_character(run, db):
    found = survey(db, baked_yaml(BARE))
    assert counts(found, Fate.SET_ASIDE) == {
        "variable 'gold'": (3, 0),
        **{f"variable {name!r}": (2, 0) for name in ("might", "quest", "wish")},
        **{"item 'pelt'": (2, 14), "item 'sword'": (2, 2), "summon 'imp'": (2, 2)},
    }
    lost = counts(found, Fate.LOST)
    for what in ("effect 'blessed'", "timer 'egg'", "lockout from 'crypt'", "learnt ability 'zap'"):
        assert lost[what] == (2, 0)
    assert lost["`once` or cooldown of the rule 'welcome'"] == lost["class 'fighter'"] == (3, 0)
    assert "zone 'town': 1 of 'wolf' vanished, with their kind or their spawn" in found.zones
    assert "  item 'pelt': 2 characters, 14 in all (ann, bob)" in found.lines()
    assert (found.affected, found.has_failures) == (3, False)


async def test_migrations_are_tried_on_every_character(run, db):
    found = survey(db, baked_yaml(BARE + MIGRATIONS))
    assert counts(found, Fate.MIGRATED) == {"1 (Gold becomes silver)": (3, 0), "2": (3, 0)}
    assert "variable 'gold'" not in counts(found, Fate.SET_ASIDE)
    ((error, total),) = found.of(Fate.FAILED)
    assert "migration 2 failed" in error and total.examples == ["ann", "bob"]


async def test_what_is_aside_already_is_told_apart(run, db):
    run.server.reload(baked_yaml(BARE))
    run.tick()
    await run.save(every_zone=True)
    found = survey(db, baked_yaml(BARE, ("rug: {}", "hide: {was: pelt}")))
    assert counts(found, Fate.RESTORED) == {"item 'pelt'": (1, 7)}
    assert counts(found, Fate.STILL_ASIDE)["item 'sword'"] == (1, 1)
    assert counts(found, Fate.SET_ASIDE)["item 'sword'"] == (1, 1)  # Ann has been away


async def test_the_server_keeps_saving_meanwhile_and_nothing_can_be_written(run, db):
    with open_read_only(db) as store:
        rows = store.all_characters()
        next(rows)
        run.leave("bob")
        await run.save()
        assert len(list(rows)) == 2
    with pytest.raises(StoreError, match=r"read-?only"), open_read_only(db) as store:
        store._connection.exec_driver_sql("DELETE FROM characters")
    await run.save()


async def test_a_damaged_character_is_reported_and_the_rest_are_read(run, db):
    execute(db, f"UPDATE characters SET saved = '[' WHERE account = {run.store.account('ann').id}")
    found = survey(db, before())
    assert [(what, each.examples) for what, each in found.of(Fate.FAILED)] == [
        ("loading a damaged character", ["ann"])
    ]
    assert found.characters == 3


async def test_the_report_has_a_limit(run, db, monkeypatch):
    monkeypatch.setattr(report, "MAX_FINDINGS", 0)
    assert counts(survey(db, baked_yaml(BARE)), Fate.LOST) == {"other things": (3, 0)}


async def test_a_database_of_another_world_or_a_newer_teem_is_refused(run, db):
    with pytest.raises(StoreError, match="it is of the world 'Patch'"):
        survey(db, world())
    with outside(db) as connection:
        connection.exec_driver_sql("UPDATE teem_version SET version_num = '99'")
    with pytest.raises(StoreError, match="schema 99, from a newer Teem"):
        survey(db, before())


async def test_the_files_that_a_crash_left_stay_as_they_are(tmp_path):
    run = ManualServer(str(tmp_path / "game.db"), before())
    await run.join("ann")
    await run.save()
    (left := tmp_path / "left").mkdir()
    files = [Path(shutil.copy(tmp_path / each, left)) for each in ("game.db", "game.db-wal")]
    await run.crash()
    contents = [each.read_bytes() for each in files]
    assert survey(str(files[0]), after()).characters == 1
    assert [each.read_bytes() for each in files] == contents


@pytest.mark.parametrize("name", ["v1", "v2", "v2-crash", "v4", "v5"])
def test_every_stored_schema_is_read_and_left_as_it_is(name, tmp_path):
    file = Path(shutil.copy(STORED / f"{name}.db", tmp_path))
    found = survey(str(file), world(("coin", "ducat")))
    assert counts(found, Fate.SET_ASIDE) == {"item 'coin'": (2, 15)}
    assert list(tmp_path.iterdir()) == [file]
    assert file.read_bytes() == (STORED / file.name).read_bytes()


def test_a_missing_file_is_not_created(tmp_path):
    with pytest.raises(StoreError, match="no such file"):
        survey(str(tmp_path / "game.db"), world())
    assert not list(tmp_path.iterdir())
