"""Resolves the ids and names in a client's command to entities and items."""

from collections.abc import Mapping

from ai.core.zone import AiZone
from ai.queries.reach import is_out_of_view
from protocol.hello import fold_name
from server.sim.data.inputs import ZonePlayer
from world.core.constants import NONE
from world.core.values import string_id
from world.entities.handles import last_handle, row_of
from world.gameplay.inventory import count_items, resolve_instance
from world.gameplay.item_instances import first_instance, instance_handle, next_instance
from world.jit import kernel

INVALID_HANDLE = 1  # no entity has this handle, and it differs from NOBODY


def resolve_entity(zone: AiZone, players: Mapping[int, ZonePlayer], target: int | str) -> int:
    """Return the handle of an entity given by id, or of a player given by name."""
    if isinstance(target, str):
        wanted = fold_name(target)
        target = next((c for c, each in players.items() if fold_name(each.name) == wanted), 0)
    player = players.get(target)
    return _find_handle(zone, target, player.row if player else NONE)


def resolve_item(zone: AiZone, row: int, item: int | str) -> int:
    """Return an item given by name, or by the id of an item instance that the body holds."""
    return string_id(item) if isinstance(item, str) else _find_own_instance(zone, row, item)


@kernel
def is_in_view(zone: AiZone, row: int, handle: int) -> bool:
    """Return whether the entity is alive and within view of the body at `row`."""
    other = row_of(zone, handle)
    return other != NONE and zone.entities[other].id != 0 and not is_out_of_view(zone, row, other)


@kernel
def held_item(zone: AiZone, row: int, item: int) -> int:
    """Return the item if the body holds it, or else `INVALID_HANDLE`. The name of an instanced item
    resolves to one particular instance."""
    return resolve_instance(zone, row, item) if count_items(zone, row, item) else INVALID_HANDLE


@kernel
def _find_handle(zone: AiZone, entity_id: int, player_row: int) -> int:
    row = row_of(zone, entity_id // 2) if player_row == NONE else player_row
    is_there = row != NONE and zone.entities[row].id == entity_id
    return last_handle(zone, row) if is_there else INVALID_HANDLE


@kernel
def _find_own_instance(zone: AiZone, row: int, serial: int) -> int:
    index = first_instance(zone, row)
    while index != NONE and zone.item_instances[index].serial != serial:
        index = next_instance(zone, index)
    return INVALID_HANDLE if index == NONE else instance_handle(zone, index)
