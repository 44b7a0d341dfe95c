"""Line of sight: whether a wall is in the way, and what a mob or a squad can see."""

from ai.core.zone import AiZone
from ai.navigation.mesh.point_queries import OFF_MESH, locate
from ai.navigation.mesh.raycast import is_visible, raycast
from world.catalog.defs.places import DoorDef
from world.core.constants import NONE
from world.core.roles import Role
from world.entities.handles import distance_between, gap_between, kind_of
from world.entities.squad_membership import is_in_squad_range, next_squad_member
from world.gameplay.factions import is_enemy
from world.jit import compiled, kernel
from world.movement.facing import is_in_field_of_view

DOOR_SLACK = 0.01  # more than a closed door's inflation, or the rounding of a packed point


@kernel
def has_line_of_sight(zone: AiZone, x: float, y: float, other_x: float, other_y: float) -> bool:
    """Whether no wall stands between two points."""
    return is_visible(zone.sight_mesh, x, y, other_x, other_y)


@compiled
def can_see(zone: AiZone, row: int, other: int) -> bool:
    if len(zone.member_states) and zone.entities[row].role == Role.SQUAD:
        return can_squad_see(zone, row, other, False)
    return can_see_directly(zone, row, other)


@compiled
def can_see_directly(zone: AiZone, row: int, other: int) -> bool:
    if distance_between(zone, row, other) > kind_of(zone, row).sight:
        return False
    body = zone.bodies[other]
    is_noticed = (
        is_in_field_of_view(zone, row, body.x, body.y) or gap_between(zone, row, other) <= 0
    )
    return is_noticed and has_line_of_sight_to(zone, row, other)


@kernel
def can_squad_see(zone: AiZone, squad: int, other: int, as_enemy: bool) -> bool:
    """Return whether any member within the squad's range, and not evading, can see `other`."""
    row = next_squad_member(zone, squad)
    while row != NONE:
        can_report = is_in_squad_range(zone, squad, row) and not zone.entities[row].evading
        if (
            can_report
            and (not as_enemy or is_enemy(zone, row, other))
            and can_see_directly(zone, row, other)
        ):
            return True
        row = next_squad_member(zone, row)
    return False


@compiled
def has_line_of_sight_to(zone: AiZone, row: int, other: int) -> bool:
    a, b = zone.bodies[row], zone.bodies[other]
    return has_line_of_sight(zone, a.x, a.y, b.x, b.y)


@kernel
def has_line_to_point(zone: AiZone, x: float, y: float, to_x: float, to_y: float) -> bool:
    """Return whether there is a clear line to a place.

    For a place inside a closed door, the line need only reach that door. No line can reach a place
    inside an obstacle, so the result for such a place is True.
    """
    start = locate(zone.sight_mesh, x, y)
    if start.triangle == OFF_MESH or locate(zone.sight_mesh, to_x, to_y).triangle != OFF_MESH:
        return has_line_of_sight(zone, x, y, to_x, to_y)
    share, is_in_door = raycast(zone.sight_mesh, start, to_x - x, to_y - y), False
    for index in range(len(zone.doors)):
        door = zone.catalog.doors[index]
        if not zone.doors[index] and _is_in_door(door, to_x, to_y):
            if _is_in_door(door, x + (to_x - x) * share, y + (to_y - y) * share):
                return True
            is_in_door = True
    return not is_in_door


@compiled
def _is_in_door(door: DoorDef, x: float, y: float) -> bool:
    return max(door.left - x, x - door.right, door.top - y, y - door.bottom) <= DOOR_SLACK
