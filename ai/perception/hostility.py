"""The enemies of mobs that have `hostile_to` or `peaceful_to`.

At each scan, such a mob evaluates its condition for the entities in sight and keeps the enemies in
a list. The many friend-or-enemy tests then run no expression, and the answer is plain data.
"""

from ai.core.scratch import begin_think
from ai.core.zone import AiZone
from ai.expressions.interpreter import check_condition, formula_or_zero
from ai.perception.aggro import scan_period
from ai.queries.line_of_sight import can_see
from world.core.constants import NONE
from world.entities.handles import distance_between, is_creature, kind_of, row_of
from world.gameplay.factions import are_bonded, are_friends
from world.gameplay.threat import choose_target, drop_threat, lose_sight, threat_slot
from world.jit import compiled, kernel
from world.movement.spatial_grid import ANY_MARK, query_radius, release_results


@kernel
def update_hostility(zone: AiZone) -> None:
    """Refresh the enemy lists of the mobs whose turn it is to scan.

    This runs just before `ai.perception.aggro.scan_for_enemies`, on the same schedule.
    """
    period = scan_period(zone)
    rows = zone.clock.rows_used if zone.catalog.settings.has_hostility_rules else 0
    for row in range(zone.clock.tick % period, rows, period):
        if zone.entities[row].handle and kind_of(zone, row).hostility != NONE:
            begin_think(zone.scratch, row)
            zone.scratch.context.tracing = False
            _prune_enemies(zone, row)
            _add_visible_enemies(zone, row)


@kernel
def is_friend_now(zone: AiZone, row: int, other: int) -> bool:
    """Like `are_friends`, but evaluate hostility now and at any distance, with no scan."""
    is_left_out = _is_list_full(zone, other) and _would_be_hostile(zone, other, row)
    return are_friends(zone, row, other) and not (
        is_left_out or _would_be_hostile(zone, row, other)
    )


@compiled
def recheck_if_list_full(zone: AiZone, row: int, other: int) -> None:
    """Recheck hostility before a hit between two entities, since a full list may omit an enemy."""
    if zone.catalog.settings.has_hostility_rules:
        if _is_list_full(zone, row):
            recheck_hostility(zone, row, other)
        if _is_list_full(zone, other):
            recheck_hostility(zone, other, row)


@kernel
def recheck_hostility(zone: AiZone, row: int, other: int) -> None:
    """Add `other` to the enemy list if it counts as a friend but the condition says it is hostile.

    Call this before attacking it or adding threat. On a full list, it replaces the last entry.
    """
    if are_friends(zone, row, other) and _would_be_hostile(zone, row, other):
        relations = zone.relations[row]
        relations.enemy_count = min(relations.enemy_count + 1, len(zone.enemies))
        zone.enemies[relations.enemy_count - 1, row] = zone.entities[other].handle


@compiled
def _is_list_full(zone: AiZone, row: int) -> bool:
    return 0 < len(zone.enemies) <= zone.relations[row].enemy_count


@compiled
def _would_be_hostile(zone: AiZone, row: int, other: int) -> bool:
    hostility, handle = kind_of(zone, row).hostility, zone.entities[other].handle
    if hostility == NONE or other == row or are_bonded(zone, row, other):
        return False
    return formula_or_zero(zone, row, hostility, 0.0, handle) != 0


@compiled
def _is_hostile(zone: AiZone, row: int, other: int) -> bool:
    zone.scratch.context.it = zone.entities[other].handle
    return check_condition(zone, row, kind_of(zone, row).hostility)


@compiled
def _prune_enemies(zone: AiZone, row: int) -> None:
    """Keep the listed enemies that are on the threat list and still hostile.

    Those that are no longer hostile are dropped from the threat list too.
    """
    kept = 0
    for slot in range(zone.relations[row].enemy_count):
        handle = zone.enemies[slot, row]
        other, threat = row_of(zone, handle), threat_slot(zone, row, handle)
        if other == NONE or threat == NONE:
            continue
        if _is_hostile(zone, row, other):
            zone.enemies[kept, row] = handle
            kept += 1
        else:
            lose_sight(zone, row, threat)
            drop_threat(zone, row, threat)
    zone.relations[row].enemy_count = kept


@compiled
def _add_visible_enemies(zone: AiZone, row: int) -> None:
    """Add the hostile entities in sight to the enemy list. If they do not all fit, keep the
    nearest.
    """
    grid, body, relations = zone.grid, zone.bodies[row], zone.relations[row]
    first, reserved = (
        query_radius(zone, body.x, body.y, kind_of(zone, row).sight, ANY_MARK),
        relations.enemy_count,
    )
    for index in range(first, grid.result_count.count):
        other = grid.gathered[index]
        slot = _find_list_slot(zone, row, other, reserved)
        if slot != NONE and _is_hostile(zone, row, other) and can_see(zone, row, other):
            zone.enemies[slot, row] = zone.entities[other].handle
            relations.enemy_count = max(relations.enemy_count, slot + 1)
    release_results(zone, first)
    if zone.brain_states[row].threat_count:
        choose_target(zone, row)


@compiled
def _find_list_slot(zone: AiZone, row: int, other: int, reserved: int) -> int:
    """Return the slot for `other` in the enemy list, or NONE if it is listed or too far to fit.

    The first `reserved` entries are never replaced.
    """
    if other == row or not is_creature(zone, other):
        return NONE
    for slot in range(reserved):
        if zone.enemies[slot, row] == zone.entities[other].handle:
            return NONE
    if zone.relations[row].enemy_count < len(zone.enemies):
        return zone.relations[row].enemy_count
    place, furthest = NONE, distance_between(zone, row, other)
    for slot in range(reserved, len(zone.enemies)):
        distance = distance_between(zone, row, row_of(zone, zone.enemies[slot, row]))
        if distance > furthest:
            place, furthest = slot, distance
    return place
