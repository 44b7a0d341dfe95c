"""Walking one of the zone's routes."""

import math

from ai.actions.movement.basic_moves import can_move
from ai.core.vocabulary import WordFlag, action
from ai.core.zone import AiZone
from ai.movement.path_following import follow_route, set_destination
from world.catalog.defs.spawns import PatrolDef, PatrolOrder
from world.catalog.tables import find_by_name
from world.core.constants import NONE
from world.core.outcomes import Outcome
from world.core.values import ValueType
from world.core.vectors import length
from world.entities.handles import NOBODY
from world.entities.random_rolls import roll
from world.events.event_queue import raise_event
from world.events.event_types import WAYPOINT
from world.jit import compiled
from world.movement.legs import entity_time, position_at
from world.state.records.brains import Task


@action(
    WordFlag.NEEDS_BODY | WordFlag.ENDLESS | WordFlag.SQUADS_TOO,
    can_move,
    route=(ValueType.ROUTE, "own"),
)
def patrol(zone: AiZone, row: int, task: Task) -> Outcome:
    """Walk a route, on and on: by default its spawn's. It takes up another at the nearest waypoint,
    and the same one where it left off. Home moves with the mob."""
    entity, mind, outcome = zone.entities[row], zone.brain_states[row], Outcome.RUNNING
    if not task.started:
        _join_patrol(zone, row, task.choice)
    index = find_by_name(zone.catalog.patrols, zone.patrol_states[row].route)
    if index == NONE:
        return Outcome.NO_PATROL
    route = zone.catalog.patrols[index]
    mind.waypoint %= route.stop_count
    arrived = task.started and follow_route(zone, row) == Outcome.DONE
    if arrived and (route.stop_count > 1 or not task.amount):
        raise_event(zone, row, WAYPOINT, mind.waypoint + 1, NOBODY, mind.waypoint + 1.0)
        zone.scratch.thought.subtask = zone.catalog.stops[route.first_stop + mind.waypoint].subtask
        outcome = Outcome.RUNNING if zone.scratch.thought.subtask == NONE else Outcome.ERRAND
        task.amount = 1  # a route of one point is reached only once
        mind.waypoint = _next_stop(zone, row, route)
    if not task.started or (arrived and route.stop_count > 1):
        stop = zone.catalog.stops[route.first_stop + mind.waypoint]
        set_destination(zone, row, stop.x, stop.y)
    entity.home_x, entity.home_y = position_at(zone.bodies[row], float(zone.clock.tick))
    zone.act_at[row] = entity_time(zone, row)  # every tick, to bring home along
    return outcome


@compiled
def _join_patrol(zone: AiZone, row: int, name: int) -> None:
    beat, spawn_slot, body = (
        zone.patrol_states[row],
        zone.entities[row].spawn_slot,
        zone.bodies[row],
    )
    if not beat.own and spawn_slot != NONE:
        spawn = zone.catalog.spawns[zone.spawn_slots[spawn_slot].spawn]
        drawn = int(roll(zone, row) * spawn.route_count) if spawn.route_count > 1 else 0
        beat.own = (
            zone.catalog.spawn_routes[spawn.first_route + drawn].name if spawn.route_count else 0
        )
    before, beat.route = beat.route or beat.own, name if name > 0 else beat.own
    index, least = find_by_name(zone.catalog.patrols, beat.route), math.inf
    if beat.route == before or index == NONE:
        return
    route, beat.backwards = zone.catalog.patrols[index], False
    for number in range(route.stop_count):
        stop = zone.catalog.stops[route.first_stop + number]
        if length(stop.x - body.x, stop.y - body.y) < least:
            zone.brain_states[row].waypoint, least = (
                number,
                length(stop.x - body.x, stop.y - body.y),
            )


@compiled
def _next_stop(zone: AiZone, row: int, route: PatrolDef) -> int:
    beat, at, count = zone.patrol_states[row], zone.brain_states[row].waypoint, route.stop_count
    if route.order == PatrolOrder.LOOP or count < 3:
        return (at + 1) % count
    if route.order == PatrolOrder.RANDOM:
        return (at + 1 + int(roll(zone, row) * (count - 1))) % count
    beat.backwards = at == count - 1 or (beat.backwards and at > 0)
    return at - 1 if beat.backwards else at + 1
