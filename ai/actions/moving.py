"""Actions that walk somewhere."""

import math

from ai.navigation.locating import part_at
from ai.navigation.rays import free_share
from ai.subjects import subject_place
from ai.vocabulary import Type, action
from ai.walking import head_for, random_point_near, walk
from ai.zone import ThinkingZone, chart_of, spot_of
from world.chance import draw_in_disc
from world.combat import heal
from world.compiled import compiled
from world.events import forget_foes
from world.legs import Stage, now, place, position_at
from world.outcomes import Outcome
from world.threat import clear_threat
from world.vectors import length
from world.zone import Task

# Straight away first, then further and further to each side.
FLIGHT_TURNS = tuple(
    (math.cos(math.radians(degrees)), math.sin(math.radians(degrees)))
    for degrees in (0, 30, -30, 60, -60, 90, -90, 135, -135)
)
SHORTEST_FLIGHT = 0.25


@compiled
def can_move(zone: ThinkingZone, row: int, task: Task) -> Outcome:
    return Outcome.RUNNING if zone.entities[row].speed > 0 else Outcome.IMMOBILE


@action(can_move, x=Type.NUMBER, y=Type.NUMBER)
def move_to(zone: ThinkingZone, row: int, task: Task) -> Outcome:
    """Walk to the point, or to the nearest that can be reached."""
    if not task.started:
        head_for(zone, row, task.x, task.y)
    return walk(zone, row)


@action(can_move, radius=Type.NUMBER)
def wander(zone: ThinkingZone, row: int, task: Task) -> Outcome:
    """Walk to a random point within the radius of home."""
    if not task.started:
        mesh, entity = chart_of(zone, row).mesh, zone.entities[row]
        part = part_at(mesh, spot_of(zone, row))
        x, y = random_point_near(zone, row, mesh, part, entity.home_x, entity.home_y, task.amount)
        head_for(zone, row, x, y)
    return walk(zone, row)


@action(can_move, danger=Type.PLACE, distance=(Type.NUMBER, "10"))
def flee(zone: ThinkingZone, row: int, task: Task) -> Outcome:
    """Run up to that far in the straight line that ends furthest from the danger."""
    if not task.started:
        danger_x, danger_y = subject_place(zone, row, task.subject)
        if math.isinf(danger_x):
            return Outcome.NO_TARGET
        if not _take_flight(zone, row, danger_x, danger_y, task.amount):
            return Outcome.CORNERED
    return walk(zone, row)


@compiled
def _take_flight(
    zone: ThinkingZone, row: int, danger_x: float, danger_y: float, run: float
) -> bool:
    mesh, body = chart_of(zone, row).mesh, zone.bodies[row]
    start = spot_of(zone, row)
    away_x, away_y = body.x - danger_x, body.y - danger_y
    if length(away_x, away_y) < 1e-6:
        away_x, away_y = draw_in_disc(zone, row, 1.0)
    scale, furthest = run / max(length(away_x, away_y), 1e-9), -1.0
    for cos, sin in FLIGHT_TURNS:
        dx, dy = (away_x * cos - away_y * sin) * scale, (away_x * sin + away_y * cos) * scale
        share = free_share(mesh, start, dx, dy)
        x, y = start.x + dx * share, start.y + dy * share
        if (
            run * share >= min(SHORTEST_FLIGHT, run)
            and length(x - danger_x, y - danger_y) > furthest
        ):
            furthest = length(x - danger_x, y - danger_y)
            head_for(zone, row, x, y)
            if share == 1:
                break  # a wider turn cannot end further away
    return furthest >= 0


@action(can_move)
def patrol(zone: ThinkingZone, row: int, task: Task) -> Outcome:
    """Walk the spawn's route, round and round. Home moves with the mob."""
    entity, mind = zone.entities[row], zone.minds[row]
    spawn = zone.catalog.spawns[zone.berths[entity.berth].spawn]
    if not spawn.waypoint_count:
        return Outcome.NO_PATROL
    arrived = task.started and walk(zone, row) == Outcome.DONE
    if arrived:
        mind.waypoint = (mind.waypoint + 1) % spawn.waypoint_count
    if not task.started or (arrived and spawn.waypoint_count > 1):
        waypoint = zone.catalog.waypoints[spawn.first_waypoint + mind.waypoint]
        head_for(zone, row, waypoint.x, waypoint.y)
    entity.home_x, entity.home_y = position_at(zone.bodies[row], float(zone.clock.tick))
    zone.act_at[row] = now(zone, row)  # every tick, to bring home along
    return Outcome.RUNNING


@action()
def go_home(zone: ThinkingZone, row: int, task: Task) -> Outcome:
    """Forget all threat, ignore attacks, and arrive healed: by teleport if it cannot walk there."""
    entity, route = zone.entities[row], zone.routes[row]
    if not task.started:
        clear_threat(zone, row)
        forget_foes(zone, row)
        entity.evading = True
        if entity.speed > 0:
            head_for(zone, row, entity.home_x, entity.home_y)
    if (route.wanted or route.stage != Stage.IDLE) and walk(zone, row) == Outcome.RUNNING:
        return Outcome.RUNNING
    body = zone.bodies[row]
    if length(body.to_x - entity.home_x, body.to_y - entity.home_y) > 1e-3:
        place(zone, row, entity.home_x, entity.home_y)
    heal(zone, row, entity.max_health)
    return Outcome.DONE
