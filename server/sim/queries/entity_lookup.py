"""Finds the entity that a person means by an id, a kind, or a player's or an actor's name."""

import re
from collections.abc import Sequence

import numpy as np

from ai.explain.explainer import explain
from ai.explain.reports import Explanation
from protocol.hello import fold_name
from server.sim.zone.instance import ZoneInstance
from world.core.roles import Role
from world.entities.handles import last_handle
from world.parsing.diagnostics import did_you_mean

MAX_SHOWN_CHARS = 40


def find_entity(
    zones: Sequence[ZoneInstance], who: str, after: int | None = None
) -> tuple[int, int]:
    """Return the index of the entity's zone and its row, or raise `ValueError`.

    For a kind, this finds the first entity, or the next one past the row `after`. An id may be
    written the way it is displayed: `wolf#12`.
    """
    number, known = re.fullmatch(r"(?:.+#)?([0-9]{1,19})", who), list[str]()
    for index, zone in enumerate(zones):
        entities, roster = np.asarray(zone.tables.entities), zone.template.roster
        rows = np.flatnonzero(
            ((entities["handle"] != 0) | (entities["id"] != 0)) & (entities["role"] != Role.PILE)
        )
        kinds = [kind for kind, entry in enumerate(roster) if entry.name == who]
        is_match = np.isin(entities["kind"][rows], kinds)
        if number and int(number[1]):
            is_match |= entities["id"][rows].astype(object) == int(number[1])
        named = [
            each.row for each in zone.players.values() if fold_name(each.name) == fold_name(who)
        ]
        named += [row for name, row in actor_rows(zone).items() if name == who]
        if found := [*rows[is_match].tolist(), *named]:
            return index, next(
                (row for row in found if after is not None and row > after), found[0]
            )
        known += [roster[kind].name for kind in np.unique(entities["kind"][rows])]
        known += [*actor_rows(zone), *(each.name for each in zone.players.values())]
    if number:
        raise ValueError(f"nothing has the id {number[1]} at this moment")
    shown = who if len(who) <= MAX_SHOWN_CHARS else f"{who[:MAX_SHOWN_CHARS]}…"
    hint = did_you_mean(shown, known)
    raise ValueError(f"no mob or player called {shown!r} is here at this moment{hint}")


def actor_rows(zone: ZoneInstance) -> dict[str, int]:
    """Return the rows of a scenario's mobs that are in the zone, by actor name."""
    rows = {name: zone.values.row(handle) for handle, name in zone.tracer.aliases.items()}
    return {name: row for name, row in rows.items() if row >= 0}


def entity_key(zone: ZoneInstance, row: int) -> int:
    """Return a key that identifies the entity: its id, which a player keeps through death. A zone
    controller has no id, so its key is its negated handle."""
    return int(zone.tables.entities[row].id) or -handle_at_row(zone, row)


def row_for_key(zone: ZoneInstance, key: int) -> int | None:
    if player := zone.players.get(key):
        return player.row
    row = zone.values.row(handle_for_key(key))
    return row if row >= 0 and entity_key(zone, row) == key else None


def handle_for_key(key: int) -> int:
    """Return the handle that a key stands for, whether or not the entity exists. Return 0 for a
    player, whose handle changes when it revives."""
    return -key if key < 0 else 0 if key % 2 else key // 2


def handle_at_row(zone: ZoneInstance, row: int) -> int:
    return int(last_handle(zone.tables, row))


def explain_entity(zone: ZoneInstance, handle: int) -> Explanation:
    return explain(zone.tracer, zone.template.roster, handle)


def find_zone(zones: Sequence[ZoneInstance], key: str) -> ZoneInstance | None:
    return next((each for each in zones if each.key == key), None)
