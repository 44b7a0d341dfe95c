"""A snapshot whose tables have another layout, and whose indexes another order."""

import zlib

import msgpack
import numpy as np
import pytest
from numpy.lib.recfunctions import repack_fields

from server.sim.hot_reload.migration import migrate_zone
from server.sim.saves.snapshots import restore_snapshot, take_snapshot
from server.sim.serialization.arrays import pack_array, unpack_array
from server.sim.serialization.stored_names import spec_for
from server.sim.serialization.upgrades import NewerFormatError
from tests.support.melee import MeleeGame

pytestmark = pytest.mark.slow

INDEXES = {
    "kinds": [("entities", "kind")],
    "actions": [("tasks", "action")],
    "states": [
        ("minds", "state"),
        ("came_from", None),
        ("switches", "before"),
        ("switches", "after"),
    ],
    "rules": [("tasks", "rule"), ("switches", "cause"), ("events", "rule")],
    "steps": [("tasks", "step"), ("events", "step")],
}


@pytest.fixture(scope="module")
def zone():
    game = MeleeGame(3)
    game.play(150)
    assert np.asarray(game.host.zone.tables.deaths).any()
    return game.host.zone


def opened(zone):
    """With the slots that a snapshot leaves out, for being all 0."""
    saved, tables = msgpack.unpackb(take_snapshot(zone)), {}
    for name, (form, shape, data) in saved["tables"].items():
        table = tables[name] = unpack_array([form, shape, zlib.decompress(data)]).copy()
        if table.ndim == 2:
            tables[name] = np.zeros((len(spec_for(name).of(zone.tables)), shape[1]), table.dtype)
            tables[name][: len(table)] = table
    return saved, tables


def restored(zone, saved, tables):
    packed = {name: pack_array(table) for name, table in tables.items()}
    packed = {name: [*each[:2], zlib.compress(each[2])] for name, each in packed.items()}
    snapshot = msgpack.packb(saved | {"fingerprint": "another", "tables": packed})
    with pytest.raises(ValueError, match="other content"):
        restore_snapshot(zone.template, snapshot)
    return restore_snapshot(zone.template, snapshot, is_same_content=True)


def differing(one, other):
    """By value, since the padding between fields is not carried over."""
    ours, theirs = opened(one)[1], opened(other)[1]
    return [name for name in ours if repr(ours[name].tolist()) != repr(theirs[name].tolist())]


def test_fields_are_found_by_name(zone):
    saved, tables = opened(zone)
    for name, table in tables.items():
        if names := table.dtype.names:
            fields = [(each, table.dtype[each]) for each in names[::-1]]
            tables[name] = repack_fields(np.ones(table.shape, fields))
            for each in names:
                tables[name][each] = table[each]
        elif table.dtype == np.int32:
            tables[name] = table.astype(np.int64)
    assert differing(restored(zone, saved, tables), zone) == []


def test_a_stored_table_or_field_that_has_no_place_is_an_error(zone):
    saved, tables = opened(zone)
    with pytest.raises(NewerFormatError, match="'moods'"):
        restored(zone, saved, tables | {"moods": np.ones(3)})
    with pytest.raises(NewerFormatError, match="'mana'"):
        restored(zone, saved, tables | {"ledgers": np.ones(3, [("mana", "i8")])})


def test_indexes_are_matched_by_the_index_map(zone):
    saved, tables = opened(zone)
    for sort, columns in INDEXES.items():
        saved["legend"][sort].reverse()
        for name, field in columns:
            column = tables[name][field] if field else tables[name]
            column[column >= 0] = len(saved["legend"][sort]) - 1 - column[column >= 0]
    tables["deaths"] = tables["deaths"][::-1]
    saved["legend"]["events"].insert(0, 1)
    for name in ("events", "tidings"):
        tables[name]["event"] <<= 1
    assert differing(restored(zone, saved, tables), zone) == []


def test_tasks_whose_actions_this_engine_lacks_are_dropped_and_the_zone_plays_on(zone):
    saved, tables = opened(zone)
    for sort in ("actions", "states", "rules", "steps", "events"):
        saved["legend"][sort] = list(range(len(saved["legend"][sort])))
    assert zone.tables.task_queues["task_count"].any()
    other = migrate_zone(restored(zone, saved, tables), zone.template)[0]
    before = other.tables.bodies["x"].copy()
    for _ in range(60):
        other.step()
    assert (other.tables.bodies["x"] != before).any()
