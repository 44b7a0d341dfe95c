"""The `patrol` action, which walks one of the zone's routes."""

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
    """Walk a patrol route without end. The default is the route of the mob's spawn.

    The mob joins a different route at the nearest waypoint, and resumes the same route where it
    left off. Its `home` moves along with it.
    """
    entity, brain_state, outcome = zone.entities[row], zone.brain_states[row], Outcome.RUNNING
    if not task.started:
        _join_patrol(zone, row, task.choice)
    index = find_by_name(zone.catalog.patrols, zone.patrol_states[row].route)
    if index == NONE:
        return Outcome.NO_PATROL
    route = zone.catalog.patrols[index]
    brain_state.waypoint %= route.stop_count
    arrived = task.started and follow_route(zone, row) == Outcome.DONE
    if arrived and (route.stop_count > 1 or not task.amount):
        raise_event(
            zone, row, WAYPOINT, brain_state.waypoint + 1, NOBODY, brain_state.waypoint + 1.0
        )
        zone.scratch.context.subtask = zone.catalog.stops[
            route.first_stop + brain_state.waypoint
        ].subtask
        outcome = Outcome.RUNNING if zone.scratch.context.subtask == NONE else Outcome.SUBTASK
        task.amount = 1  # a route of one point is reached only once
        brain_state.waypoint = _next_stop(zone, row, route)
    if not task.started or (arrived and route.stop_count > 1):
        stop = zone.catalog.stops[route.first_stop + brain_state.waypoint]
        set_destination(zone, row, stop.x, stop.y)
    entity.home_x, entity.home_y = position_at(zone.bodies[row], float(zone.clock.tick))
    zone.act_at[row] = entity_time(zone, row)  # run every tick, to keep home up to date
    return outcome


@compiled
def _join_patrol(zone: AiZone, row: int, name: int) -> None:
    state, spawn_slot, body = (
        zone.patrol_states[row],
        zone.entities[row].spawn_slot,
        zone.bodies[row],
    )
    if not state.own and spawn_slot != NONE:
        spawn = zone.catalog.spawns[zone.spawn_slots[spawn_slot].spawn]
        picked = int(roll(zone, row) * spawn.route_count) if spawn.route_count > 1 else 0
        state.own = (
            zone.catalog.spawn_routes[spawn.first_route + picked].name if spawn.route_count else 0
        )
    before, state.route = state.route or state.own, name if name > 0 else state.own
    index, least = find_by_name(zone.catalog.patrols, state.route), math.inf
    if state.route == before or index == NONE:
        return
    route, state.backwards = zone.catalog.patrols[index], False
    for number in range(route.stop_count):
        stop = zone.catalog.stops[route.first_stop + number]
        if length(stop.x - body.x, stop.y - body.y) < least:
            zone.brain_states[row].waypoint, least = (
                number,
                length(stop.x - body.x, stop.y - body.y),
            )


@compiled
def _next_stop(zone: AiZone, row: int, route: PatrolDef) -> int:
    state, at, count = zone.patrol_states[row], zone.brain_states[row].waypoint, route.stop_count
    if route.order == PatrolOrder.LOOP or count < 3:
        return (at + 1) % count
    if route.order == PatrolOrder.RANDOM:
        return (at + 1 + int(roll(zone, row) * (count - 1))) % count
    state.backwards = at == count - 1 or (state.backwards and at > 0)
    return at - 1 if state.backwards else at + 1
