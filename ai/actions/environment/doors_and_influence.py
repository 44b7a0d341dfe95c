"""Actions that change the map: its doors and its influence layers."""

import math

from ai.core.subjects import subject_position
from ai.core.vocabulary import WordFlag, action
from ai.core.zone import AiZone
from ai.movement.doors import set_door
from ai.movement.influence_maps import add_influence, influence_cell_at
from ai.navigation.graphs.grid import NO_SQUARE
from world.catalog.tables import find_by_name
from world.core.constants import NONE
from world.core.outcomes import Outcome
from world.core.values import ValueType
from world.jit import compiled
from world.state.records.brains import Task


@compiled
def _set_door(zone: AiZone, row: int, task: Task, is_open: bool) -> Outcome:
    door = find_by_name(zone.catalog.doors, task.choice)
    if door == NONE:
        return Outcome.NO_TARGET
    return Outcome.DONE if set_door(zone, door, is_open, row) else Outcome.NOT_ALLOWED


@action(WordFlag.INSTANT, door=ValueType.DOOR)
def open_door(zone: AiZone, row: int, task: Task) -> Outcome:
    """Open a door, from any distance. Anyone already walking switches to it if it gives a better
    route.
    """
    return _set_door(zone, row, task, True)


@action(WordFlag.INSTANT, door=ValueType.DOOR)
def close_door(zone: AiZone, row: int, task: Task) -> Outcome:
    """Close a door, from any distance.

    Anyone standing in the doorway is moved out to the nearer side. If there is no room for that,
    the action fails with `not_allowed`.
    """
    return _set_door(zone, row, task, False)


@action(
    WordFlag.INSTANT | WordFlag.TRANSIENT,
    layer=ValueType.LAYER,
    amount=(ValueType.AMOUNT, "1"),
    at=(ValueType.PLACE, "self"),
)
def mark(zone: AiZone, row: int, task: Task) -> Outcome:
    """Add `amount` to an influence layer at a place. It spreads from there, and fades."""
    layer, (x, y) = (
        find_by_name(zone.catalog.layers, task.choice),
        subject_position(zone, row, task.subject),
    )
    if math.isinf(x) or layer == NONE:
        return Outcome.NO_TARGET
    cell = influence_cell_at(zone, x, y)
    if cell != NO_SQUARE:
        add_influence(zone, layer, cell, task.amount)
    return Outcome.DONE
