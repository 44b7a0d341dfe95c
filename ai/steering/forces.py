"""What bends a body's course. Each force is a vector, in which a length of 1 is full speed."""

from ai.core.scratch import Force
from ai.core.zone import AiZone, nav_data_of
from ai.expressions.interpreter import formula_or_zero
from ai.navigation.mesh.point_queries import NavPoint
from ai.navigation.mesh.raycast import raycast_wall
from ai.steering.attractors import attractor_force
from ai.steering.locomotion import apply_velocity
from ai.steering.neighbours import find_neighbours
from world.core.vectors import clamp_length, length, normalized, turned_towards
from world.entities.handles import NOBODY, extras_of, kind_of
from world.entities.random_rolls import roll_in_disc
from world.gameplay.factions import are_allies
from world.jit import compiled, kernel

FLOCK_NEIGHBOURS = 7  # as starlings do: Ballerini and others, PNAS 105 (2008)
REPULSION = 2.0  # between two that touch
FEELER_SECONDS = 1.0


@kernel
def steer_by_forces(
    zone: AiZone, row: int, start: NavPoint, seconds: float, reach: float, flocks: bool
) -> None:
    """The caller has put its own wish in `space.forces`. No leg or feeler goes beyond `reach`."""
    drive, forces, speed = (
        zone.steering_states[0, row],
        zone.scratch.forces,
        zone.entities[row].speed,
    )
    if flocks and length(drive.vx, drive.vy) < 0.01 * speed:
        drive.vx, drive.vy = roll_in_disc(zone, row, speed)
    _add_flocking_forces(zone, row, flocks)
    _add_wall_force(zone, row, start, reach)
    pull_x, pull_y = attractor_force(zone, row, start.x, start.y)
    _set_force(zone, Force.ATTRACTORS.value, pull_x, pull_y, 1.0)
    x, y = normalized(drive.vx, drive.vy) if flocks else (0.0, 0.0)
    for index in range(len(forces)):
        x, y = x + forces[index].x, y + forces[index].y
        if zone.scratch.watched[row]:
            zone.scratch.last_forces[index, row] = forces[index]
    x, y = normalized(x, y) if flocks else clamp_length(x, y, 1.0)
    _accelerate(zone, row, x * speed, y * speed, seconds)
    apply_velocity(zone, row, start, seconds, reach)


@compiled
def _add_flocking_forces(zone: AiZone, row: int, flocks: bool) -> None:
    nature, kind, own = extras_of(zone, row), kind_of(zone, row), zone.entities[row].kind
    radius = kind.radius
    trusts_its_kind = not (zone.catalog.settings.has_hostility_rules or kind.faction & kind.enemies)
    apart_x = apart_y = along_x = along_y = middle_x = middle_y = allies = 0.0
    separation = formula_or_zero(zone, row, nature.separation_formula, nature.separation, NOBODY)
    alignment = formula_or_zero(zone, row, nature.alignment_formula, nature.alignment, NOBODY)
    cohesion = formula_or_zero(zone, row, nature.cohesion_formula, nature.cohesion, NOBODY)
    for index in range(find_neighbours(zone, row, nature.neighbours, FLOCK_NEIGHBOURS)):
        near = zone.scratch.nearest[index]
        other = zone.scratch.headings[near.row]
        gap = length(near.dx, near.dy) - radius - zone.catalog.kinds[other.kind].radius
        if gap < nature.spacing and near.row != zone.scratch.thought.steer_target:
            dx, dy = (
                normalized(near.dx, near.dy)
                if near.square > 1e-12
                else roll_in_disc(zone, row, 1.0)
            )
            push = REPULSION * (1 - max(gap, 0.0) / nature.spacing) ** 2
            apart_x, apart_y = apart_x - dx * push, apart_y - dy * push
        if flocks and ((trusts_its_kind and other.kind == own) or are_allies(zone, row, near.row)):
            along_x, along_y, allies = along_x + other.dx, along_y + other.dy, allies + 1
            middle_x, middle_y = middle_x + near.dx, middle_y + near.dy
    apart_x, apart_y = clamp_length(apart_x, apart_y, REPULSION)
    share = 1 / max(allies, 1.0)
    _set_force(zone, Force.SEPARATION.value, apart_x, apart_y, separation)
    _set_force(zone, Force.ALIGNMENT.value, along_x, along_y, alignment * share)
    # One that is near enough is left in peace, or else it would be for ever jostling.
    astray = max(length(middle_x, middle_y) * share - radius - nature.spacing / 2, 0.0)
    middle_x, middle_y = normalized(middle_x, middle_y)
    _set_force(
        zone, Force.COHESION.value, middle_x, middle_y, 3 * cohesion * astray / nature.neighbours
    )


@compiled
def _add_wall_force(zone: AiZone, row: int, start: NavPoint, reach: float) -> None:
    """It is pushed off the wall, and along it to the side that it already leans to."""
    drive, nature = zone.steering_states[0, row], extras_of(zone, row)
    (dx, dy), feeler = normalized(drive.vx, drive.vy), length(drive.vx, drive.vy) * FEELER_SECONDS
    feeler, weight, x, y = min(feeler, reach), 0.0, 0.0, 0.0
    if feeler > 0.01:
        share, along_x, along_y = raycast_wall(
            nav_data_of(zone, row).mesh, start, dx * feeler, dy * feeler
        )
        if share < 1:
            side = 1.0 if along_x * dx + along_y * dy >= 0 else -1.0
            x, y = side * along_x - along_y, side * along_y + along_x
            weight = formula_or_zero(zone, row, nature.obstacles_formula, nature.obstacles, NOBODY)
            weight *= 2 * (1 - share)
    _set_force(zone, Force.OBSTACLES.value, x, y, weight)


@compiled
def _set_force(zone: AiZone, force: int, x: float, y: float, weight: float) -> None:
    zone.scratch.forces[force].x, zone.scratch.forces[force].y = x * weight, y * weight


@compiled
def _accelerate(zone: AiZone, row: int, vx: float, vy: float, seconds: float) -> None:
    """Within its agility, and no faster round than its `turn_rate`."""
    drive, nature = zone.steering_states[0, row], extras_of(zone, row)
    dx, dy = clamp_length(
        vx - drive.vx, vy - drive.vy, nature.agility * zone.entities[row].speed * seconds
    )
    vx, vy = drive.vx + dx, drive.vy + dy
    (x, y), (goal_x, goal_y) = normalized(drive.vx, drive.vy), normalized(vx, vy)
    if nature.turn_cos != -1 and (x or y) and (goal_x or goal_y):
        for _ in range(round(seconds * zone.catalog.settings.tick_rate)):
            x, y = turned_towards(x, y, goal_x, goal_y, nature.turn_cos, nature.turn_sin)
        vx, vy = x * length(vx, vy), y * length(vx, vy)
    drive.vx, drive.vy = vx, vy
