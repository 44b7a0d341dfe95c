"""Whom a body can get at, and when a mob gives up, so that none can be killed from safety."""

from ai.navigation.locating import OFF_MESH, locate
from ai.navigation.rays import raycast
from ai.zone import AiZone, has_line_of_sight, island_of, nearest_nav_point
from world.catalog import NONE, AbilityDef, DoorDef
from world.compiled import compiled, kernel
from world.entities import kind_of, row_of
from world.threat import choose_target, threat_slot
from world.vectors import length

DOOR_SLACK = 0.01  # more than a shut door is grown by, or a place is rounded by


@compiled
def get_ability(zone: AiZone, row: int, slot: int) -> AbilityDef:
    return zone.catalog.abilities[kind_of(zone, row).first_ability + slot]


@compiled
def find_ability_slot(zone: AiZone, row: int, name: int) -> int:
    for slot in range(kind_of(zone, row).ability_count):
        if get_ability(zone, row, slot).name == name:
            return slot
    return NONE


@compiled
def longest_range(zone: AiZone, row: int, abilities: int) -> float:
    """Of those of the body's abilities whose bits are set."""
    longest = 0.0
    for slot in range(kind_of(zone, row).ability_count):
        if abilities >> slot & 1:
            longest = max(longest, get_ability(zone, row, slot).range)
    return longest


@compiled
def can_reach_from(zone: AiZone, row: int, x: float, y: float, other: int, reach: float) -> bool:
    body, radii = zone.bodies[other], kind_of(zone, row).radius + kind_of(zone, other).radius
    in_range = length(body.x - x, body.y - y) - radii <= reach
    return in_range and has_line_of_sight(zone, x, y, body.x, body.y)


@compiled
def is_in_talk_range(zone: AiZone, row: int, other: int) -> bool:
    """Near enough for a conversation or a trade, with no wall between. NONE is not."""
    body, reach = zone.bodies[row], 2 * zone.catalog.settings.talk_range
    return other != NONE and can_reach_from(zone, row, body.x, body.y, other, reach)


@kernel
def has_line_to_point(zone: AiZone, x: float, y: float, to_x: float, to_y: float) -> bool:
    """To a place. For one in a shut door, the line need only reach that door. No line reaches one
    in an obstacle, so none is asked for."""
    start = locate(zone.sight, x, y)
    if start.triangle == OFF_MESH or locate(zone.sight, to_x, to_y).triangle != OFF_MESH:
        return has_line_of_sight(zone, x, y, to_x, to_y)
    share, is_in_door = raycast(zone.sight, start, to_x - x, to_y - y), False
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


@compiled
def is_near_point(zone: AiZone, row: int, x: float, y: float, within: float) -> bool:
    """From its centre, by a clear line."""
    body = zone.bodies[row]
    return length(body.x - x, body.y - y) <= within and has_line_to_point(
        zone, body.x, body.y, x, y
    )


@kernel
def can_reach(zone: AiZone, row: int, enemy: int) -> bool:
    """Whether it could strike from where it stands, or from as near as it can walk."""
    body, reach = zone.bodies[row], longest_range(zone, row, kind_of(zone, row).weapons)
    if can_reach_from(zone, row, body.x, body.y, enemy, reach):
        return True
    if kind_of(zone, row).speed == 0:
        return False
    part = island_of(zone, row)
    spot = nearest_nav_point(zone, row, zone.bodies[enemy].x, zone.bodies[enemy].y, part)
    return can_reach_from(zone, row, spot.x, spot.y, enemy, reach)


@compiled
def tick_patience(zone: AiZone, row: int) -> bool:
    """Note that it is thwarted now. The time is the mob's, so it outlasts a task pushed aside."""
    fighter, tick = zone.fighters[row], zone.clock.tick
    patience = kind_of(zone, row).patience_ticks
    if fighter.unreachable_at == 0 or tick - fighter.unreachable_at > max(patience, 1):
        fighter.unreachable_since = tick
    has_lost = tick - fighter.unreachable_since >= patience
    fighter.unreachable_at = 0 if has_lost else tick
    return has_lost


@compiled
def switch_to_reachable_target(zone: AiZone, row: int, victim: int) -> bool:
    """Mark the foes that are out of reach. Returns whether another is worth staying for."""
    choose_target(zone, row)  # which drops the dead
    given_up = threat_slot(zone, row, zone.entities[victim].handle)
    if given_up != NONE and zone.threats[given_up, row].unreachable:
        return False  # its brain has sent it back to the same one
    stays = False
    for slot in range(zone.brain_states[row].threat_count):
        threat = zone.threats[slot, row]
        threat.unreachable = slot == given_up or not can_reach(
            zone, row, row_of(zone, threat.handle)
        )
        stays |= not threat.unreachable
    choose_target(zone, row)
    return stays
