"""Finding the nearest enemy that a mob or a squad can see."""

from ai.core.zone import AiZone
from ai.queries.line_of_sight import can_see_directly, can_squad_see
from world.core.cell_grid import window_around
from world.core.constants import NONE
from world.core.roles import Role
from world.core.vectors import length
from world.entities.handles import distance_between, kind_of, row_of
from world.gameplay.factions import is_enemy
from world.gameplay.threat import threat_slot
from world.jit import compiled, kernel


@kernel
def find_nearest_enemy(zone: AiZone, row: int, unspotted_only: bool) -> int:
    """Return the row of the nearest visible enemy, or NONE.

    With `unspotted_only`, enemies that the threat list marks as spotted are skipped.
    """
    grid, body, kind = zone.grid, zone.bodies[row], kind_of(zone, row)
    nearest, reach = NONE, kind.sight
    if kind.hostility != NONE:
        return _nearest_listed_enemy(zone, row, unspotted_only)
    window = window_around(grid.cells, body.x, body.y, reach)
    for line in range(window.top, window.bottom, window.stride):
        for cell in range(line + window.first, line + window.stop):
            if not grid.marks[cell] & kind.enemies:
                continue
            for index in range(grid.starts[cell], grid.starts[cell + 1]):
                member = grid.members[index]
                if member.marks & kind.enemies and member.row != row:
                    distance = length(member.x - body.x, member.y - body.y)
                    if distance <= reach and _can_notice(zone, row, member.row, unspotted_only):
                        nearest, reach = member.row, distance
    return nearest


@compiled
def _nearest_listed_enemy(zone: AiZone, row: int, unspotted_only: bool) -> int:
    nearest, reach = NONE, kind_of(zone, row).sight
    for slot in range(zone.relations[row].enemy_count):
        other = row_of(zone, zone.enemies[slot, row])
        is_nearer = other != NONE and distance_between(zone, row, other) <= reach
        if is_nearer and _can_notice(zone, row, other, unspotted_only):
            nearest, reach = other, distance_between(zone, row, other)
    return nearest


@compiled
def _can_notice(zone: AiZone, row: int, other: int, unspotted_only: bool) -> bool:
    handle = zone.entities[other].handle
    # Since the grid was sorted, the row may have been reused for a new entity somewhere else.
    is_squad = len(zone.member_states) > 0 and zone.entities[row].role == Role.SQUAD
    if not handle or not (is_squad or is_enemy(zone, row, other)):
        return False
    if unspotted_only:
        slot = threat_slot(zone, row, handle)
        if slot != NONE and zone.threats[slot, row].spotted:
            return False
    return can_squad_see(zone, row, other, True) if is_squad else can_see_directly(zone, row, other)
