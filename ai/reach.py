"""Whom a body can get at, and when a mob gives up, so that none can be killed from safety."""

from ai.navigation.locating import nearest_spot, part_at
from ai.navigation.rays import in_sight
from ai.zone import ThinkingZone, chart_of, spot_of
from world.catalog import NONE
from world.combat import longest_range
from world.compiled import compiled
from world.entities import kind_of, row_of
from world.threat import choose_target, threat_slot
from world.vectors import length


@compiled
def could_strike_from(zone: ThinkingZone, row: int, x: float, y: float, foe: int) -> bool:
    body, radii = zone.bodies[foe], kind_of(zone, row).radius + kind_of(zone, foe).radius
    in_range = length(body.x - x, body.y - y) - radii <= longest_range(zone, row)
    return in_range and in_sight(zone.sight, x, y, body.x, body.y)


@compiled
def can_reach(zone: ThinkingZone, row: int, foe: int) -> bool:
    """Whether it could strike from where it stands, or from as near as it can walk."""
    mesh, body = chart_of(zone, row).mesh, zone.bodies[row]
    if could_strike_from(zone, row, body.x, body.y, foe):
        return True
    if zone.entities[row].speed == 0:
        return False
    part = part_at(mesh, spot_of(zone, row))
    spot = nearest_spot(mesh, zone.bodies[foe].x, zone.bodies[foe].y, part)
    return could_strike_from(zone, row, spot.x, spot.y, foe)


@compiled
def loses_patience(zone: ThinkingZone, row: int) -> bool:
    """Note that it is thwarted now. The time is the mob's, so it outlasts a task pushed aside."""
    mind, tick, patience = zone.minds[row], zone.clock.tick, kind_of(zone, row).patience_ticks
    if mind.thwarted_at == 0 or tick - mind.thwarted_at > max(patience, 1):
        mind.thwarted_since = tick
    has_lost = tick - mind.thwarted_since >= patience
    mind.thwarted_at = 0 if has_lost else tick
    return has_lost


@compiled
def turn_from(zone: ThinkingZone, row: int, victim: int) -> bool:
    """Mark the foes that are out of reach. Returns whether another is worth staying for."""
    choose_target(zone, row)  # which drops the dead
    given_up = threat_slot(zone, row, zone.entities[victim].handle)
    if given_up != NONE and zone.threats[given_up, row].unreachable:
        return False  # its brain has sent it back to the same one
    stays = False
    for slot in range(zone.minds[row].threat_count):
        threat = zone.threats[slot, row]
        threat.unreachable = slot == given_up or not can_reach(
            zone, row, row_of(zone, threat.handle)
        )
        stays |= not threat.unreachable
    choose_target(zone, row)
    return stays
