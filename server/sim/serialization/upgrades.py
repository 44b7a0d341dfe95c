"""Upgrades the stored tables of an older format, one format at a time.

An upgrade uses only stored names, never the current record classes, so it never needs editing. It
need not add a table or a field whose correct value is 0. It must allow for a checkpoint, which
lacks some of the tables that a snapshot has.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

StoredTables = dict[str, NDArray[Any]]

FORMAT = 6


class NewerFormatError(ValueError):
    """The save is in a format that this Teem cannot read. It is not damaged, so do not skip it."""


def check_format(version: int) -> None:
    if version != FORMAT and version not in _UPGRADES:
        raise NewerFormatError(
            f"the zone's tables have format {version}; this Teem reads {min(_UPGRADES)} to {FORMAT}"
        )


def upgrade_tables(tables: StoredTables, version: int) -> StoredTables:
    check_format(version)
    for each in range(version, FORMAT):
        tables = _UPGRADES[each](tables)
    return tables


def _from_5(tables: StoredTables) -> StoredTables:
    tables = _add_dirty_flags(tables)
    return _add_vacancies(_pool_events(tables)) if "events" in tables else tables


def _add_dirty_flags(tables: StoredTables) -> StoredTables:
    """Replace `has_dealt` with dirty flags. Any entity may differ from a newly spawned one."""
    entities, relations = tables["entities"], tables["ties"]
    is_taken = (entities["id"] != 0) | (entities["handle"] != 0)
    kept = [name for name in relations.dtype.names or () if name != "has_dealt"]
    dirty = is_taken * np.where(relations["has_dealt"], 2, 1)
    return tables | {"dirty": dirty.astype(np.uint8), "ties": relations[kept]}


def _add_vacancies(tables: StoredTables) -> StoredTables:
    entities, spawn_slots = tables["entities"], tables["berths"]
    is_empty = ~np.isin(np.arange(len(spawn_slots)), entities["berth"][entities["id"] != 0])
    top = np.array(entities["generation"].max(initial=0), np.int64)
    return tables | {
        "berths": _with(spawn_slots, is_empty=is_empty),
        "clock": _with(tables["clock"], top_generation=top),
    }


def _pool_events(tables: StoredTables) -> StoredTables:
    """Convert each entity's eight event slots to a linked list in one shared pool."""
    slots, brain_states = tables["events"], tables["minds"]
    counts = brain_states["event_count"].astype(np.int64)
    owners, firsts = np.repeat(np.arange(len(counts)), counts), np.cumsum(counts) - counts
    indexes = np.arange(len(owners))
    places, lasts = indexes - firsts[owners], (firsts + counts - 1)[owners]
    pool = _with(
        slots[places, owners],
        owner=owners,
        later=np.where(indexes == lasts, 0, indexes + 2),
        earlier=np.where(places == 0, lasts, indexes - 1),
    )
    held = np.array(len(pool))
    return tables | {
        "events": pool,
        "minds": _with(brain_states, first_event=np.where(counts > 0, firsts + 1, 0)),
        "clock": _with(tables["clock"], events_used=held, events_held=held),
    }


def _with(table: NDArray[Any], **columns: NDArray[Any]) -> NDArray[Any]:
    from numpy.lib.recfunctions import append_fields  # slow to import, and seldom needed

    flat = [each.reshape(-1) for each in columns.values()]
    grown: NDArray[Any] = append_fields(table.reshape(-1), list(columns), flat, usemask=False)
    return grown.reshape(table.shape)


_UPGRADES: dict[int, Callable[[StoredTables], StoredTables]] = {5: _from_5}
