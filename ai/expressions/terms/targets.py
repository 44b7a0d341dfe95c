"""Terms that pick out an entity, such as a mob's target or the source of an event."""

import math

from ai.core.program import ScanOp
from ai.core.subjects import LEADER, subject_handle
from ai.core.vocabulary import WordFlag, term
from ai.core.zone import AiZone
from ai.queries.groups import Group, gather_group, reduce_group
from ai.queries.nearest_enemy import find_nearest_enemy
from world.core.constants import NONE
from world.core.values import ValueType
from world.entities.handles import NOBODY, last_handle, row_of
from world.entities.role_lists import CONTROLLERS
from world.gameplay.inventory import count_items
from world.gameplay.threat import threat_slot
from world.jit import compiled
from world.movement.spatial_grid import push_result


@compiled
def _select_from_group(zone: AiZone, row: int, group: Group, scan: ScanOp) -> float:
    return reduce_group(zone, row, gather_group(zone, row, group.value, math.inf), scan.value)


@term(ValueType.ENTITY)
def self_(zone: AiZone, row: int, _: float, __: float) -> float:
    """The mob itself."""
    return last_handle(zone, row)


@term(ValueType.ENTITY)
def nobody(zone: AiZone, row: int, _: float, __: float) -> float:
    """The value that means no entity."""
    return NOBODY


@term(ValueType.ENTITY)
def zone_(zone: AiZone, row: int, _: float, __: float) -> float:
    """The zone itself, for its variables and facts: `zone.wave`. The zone sees everything."""
    return zone.entities[zone.lists[CONTROLLERS, 0]].handle


@term(ValueType.ENTITY, WordFlag.NEEDS_BODY)
def target(zone: AiZone, row: int, _: float, __: float) -> float:
    """The entity at the top of this mob's threat list.

    For a player, it is the entity that the player is attacking, or has cast at in the last 5
    seconds. A running task that was given `target` switches when the target changes.
    """
    return zone.brain_states[row].target


@term(ValueType.ENTITY, WordFlag.NEEDS_BODY)
def second_threat(zone: AiZone, row: int, _: float, __: float) -> float:
    """The entity with the most threat on this mob's threat list, apart from `target`."""
    second, greatest = NOBODY, -1.0
    for slot in range(zone.brain_states[row].threat_count):
        rival = zone.threats[slot, row]
        is_other = (
            rival.handle != zone.brain_states[row].target and row_of(zone, rival.handle) != NONE
        )
        if is_other and rival.amount > greatest:
            second, greatest = rival.handle, rival.amount
    return second


@term(ValueType.ENTITY, WordFlag.NEEDS_BODY)
def random_threat(zone: AiZone, row: int, _: float, __: float) -> float:
    """A random entity on this mob's threat list. It is picked again each time it is read."""
    return _select_from_group(zone, row, Group.THREATS, ScanOp.RANDOM)


@term(ValueType.NUMBER, WordFlag.NEEDS_BODY, foe=ValueType.ENTITY)
def threat(zone: AiZone, row: int, enemy: float, _: float) -> float:
    """The threat that `foe` has on this mob's threat list, or 0 if it is not on the table."""
    slot = threat_slot(zone, row, int(enemy))
    return 0.0 if slot == NONE else zone.threats[slot, row].amount


@term(ValueType.ENTITY, WordFlag.NEEDS_BODY)
def nearest_enemy(zone: AiZone, row: int, _: float, __: float) -> float:
    """The nearest living enemy in sight."""
    context = zone.scratch.context
    if context.nearest_for != row:
        enemy = find_nearest_enemy(zone, row, False)
        context.nearest_enemy = NOBODY if enemy == NONE else zone.entities[enemy].handle
        context.nearest_for = row
    return context.nearest_enemy


@term(ValueType.ENTITY, WordFlag.NEEDS_BODY)
def weakest_enemy(zone: AiZone, row: int, _: float, __: float) -> float:
    """The enemy in sight with the lowest `health_pct`."""
    return _select_from_group(zone, row, Group.ENEMIES, ScanOp.WEAKEST)


@term(ValueType.ENTITY, WordFlag.NEEDS_BODY)
def nearest_ally(zone: AiZone, row: int, _: float, __: float) -> float:
    """The nearest ally in sight."""
    return _select_from_group(zone, row, Group.ALLIES, ScanOp.NEAREST)


@term(ValueType.ENTITY, WordFlag.NEEDS_BODY)
def weakest_ally(zone: AiZone, row: int, _: float, __: float) -> float:
    """The ally in sight with the lowest `health_pct`. It is never the mob itself."""
    return _select_from_group(zone, row, Group.ALLIES, ScanOp.WEAKEST)


@term(ValueType.ENTITY, item=ValueType.ITEM)
def nearest_item(zone: AiZone, row: int, item: float, _: float) -> float:
    """The nearest pile of that item in sight."""
    grid, first = zone.grid, gather_group(zone, row, Group.ITEMS.value, math.inf)
    stop, grid.result_count.count = grid.result_count.count, first
    for index in range(first, stop):
        if count_items(zone, grid.gathered[index], int(item)):
            push_result(zone, grid.gathered[index])
    return reduce_group(zone, row, first, ScanOp.NEAREST.value)


@term(ValueType.ENTITY, WordFlag.NEEDS_BODY)
def leader(zone: AiZone, row: int, _: float, __: float) -> float:
    """The leader of this entity's party or squad, if that is someone else and is in this zone.

    A running task that was given `leader` switches when the leader changes.
    """
    return subject_handle(zone, row, LEADER)


@term(ValueType.ENTITY, WordFlag.NEEDS_BODY)
def summoner(zone: AiZone, row: int, _: float, __: float) -> float:
    """The entity that summoned this mob."""
    return zone.relations[row].summoner


@term(ValueType.ENTITY)
def source(zone: AiZone, row: int, _: float, __: float) -> float:
    """The entity that the rule's event is about."""
    return zone.scratch.context.source


@term(ValueType.ENTITY)
def attacker(zone: AiZone, row: int, _: float, __: float) -> float:
    """The entity that hit `source`, for events that have an attacker."""
    return zone.scratch.context.detail


@term(ValueType.ENTITY)
def victim(zone: AiZone, row: int, _: float, __: float) -> float:
    """The entity that was killed, for events that have a victim.

    A dead mob is removed, so it can no longer be read after a wait.
    """
    return zone.scratch.context.detail
