"""The entity that a person means: by its id, its kind, or a player's or an actor's name."""

from collections.abc import Sequence

import numpy as np

from ai.explaining.explaining import explain
from ai.explaining.reports import Explanation
from protocol.hello import folded
from server.step.zone import RunningZone
from world.entities import last_handle
from world.faults import unknown
from world.roles import Role


def find_entity(
    zones: Sequence[RunningZone], who: str, after: int | None = None
) -> tuple[int, int]:
    """Its zone's index and its row; of a kind, the first, or the next after that row. Raises
    `ValueError`."""
    known: list[str] = []
    for index, zone in enumerate(zones):
        entities, roster = np.asarray(zone.tables.entities), zone.blueprint.roster
        rows = np.flatnonzero(
            ((entities["handle"] != 0) | (entities["id"] != 0)) & (entities["role"] != Role.PILE)
        )
        kinds = [kind for kind, entry in enumerate(roster) if entry.name == who]
        is_meant = np.isin(entities["kind"][rows], kinds)
        if who.isascii() and who.isdigit() and int(who[:19]):
            is_meant |= entities["id"][rows].astype(object) == int(who[:19])
        named = [each.row for each in zone.players.values() if folded(each.name) == folded(who)]
        named += [
            row
            for handle, alias in zone.watcher.aliases.items()
            if alias == who and (row := zone.values.row(handle)) >= 0
        ]
        if found := [*rows[is_meant].tolist(), *named]:
            return index, next(
                (row for row in found if after is not None and row > after), found[0]
            )
        known += [roster[kind].name for kind in np.unique(entities["kind"][rows])]
    raise ValueError(unknown("spawned mob", who, dict.fromkeys(known)))


def key_of(zone: RunningZone, row: int) -> int:
    """Its id, which a player keeps through death. A director has none, and its key is negative."""
    return int(zone.tables.entities[row].id) or -handle_in(zone, row)


def row_with_key(zone: RunningZone, key: int) -> int | None:
    if player := zone.players.get(key):
        return player.row
    row = zone.values.row(key // 2 if key > 0 else -key)
    return row if row >= 0 and key_of(zone, row) == key else None


def handle_in(zone: RunningZone, row: int) -> int:
    return int(last_handle(zone.tables, row))


def explanation_of(zone: RunningZone, handle: int) -> Explanation:
    return explain(zone.watcher, zone.blueprint.roster, handle)
