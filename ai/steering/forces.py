"""Steering forces. Each is a vector, in which a length of 1 means full speed."""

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
REPULSION = 2.0  # the separation force between two bodies that touch
FEELER_SECONDS = 1.0


@kernel
def steer_by_forces(
    zone: AiZone, row: int, start: NavPoint, seconds: float, reach: float, flocks: bool
) -> None:
    """Add flocking, wall and attractor forces to the caller's own, and move the body by their sum.

    The caller has set `Force.WISH` in `Scratch.forces`. No leg or feeler is longer than `reach`.
    """
    steering, forces, speed = (
        zone.steering_states[0, row],
        zone.scratch.forces,
        zone.entities[row].speed,
    )
    if flocks and length(steering.vx, steering.vy) < 0.01 * speed:
        steering.vx, steering.vy = roll_in_disc(zone, row, speed)
    _add_flocking_forces(zone, row, flocks)
    _add_wall_force(zone, row, start, reach)
    pull_x, pull_y = attractor_force(zone, row, start.x, start.y)
    _set_force(zone, Force.ATTRACTORS.value, pull_x, pull_y, 1.0)
    x, y = normalized(steering.vx, steering.vy) if flocks else (0.0, 0.0)
    for index in range(len(forces)):
        x, y = x + forces[index].x, y + forces[index].y
        if zone.scratch.watched[row]:
            zone.scratch.last_forces[index, row] = forces[index]
    x, y = normalized(x, y) if flocks else clamp_length(x, y, 1.0)
    _accelerate(zone, row, x * speed, y * speed, seconds)
    apply_velocity(zone, row, start, seconds, reach)


@compiled
def _add_flocking_forces(zone: AiZone, row: int, flocks: bool) -> None:
    extras, kind, own = extras_of(zone, row), kind_of(zone, row), zone.entities[row].kind
    radius = kind.radius
    own_kind_is_ally = not (
        zone.catalog.settings.has_hostility_rules or kind.faction & kind.enemies
    )
    apart_x = apart_y = along_x = along_y = middle_x = middle_y = allies = 0.0
    separation = formula_or_zero(zone, row, extras.separation_formula, extras.separation, NOBODY)
    alignment = formula_or_zero(zone, row, extras.alignment_formula, extras.alignment, NOBODY)
    cohesion = formula_or_zero(zone, row, extras.cohesion_formula, extras.cohesion, NOBODY)
    for index in range(find_neighbours(zone, row, extras.neighbours, FLOCK_NEIGHBOURS)):
        near = zone.scratch.nearest[index]
        other = zone.scratch.headings[near.row]
        gap = length(near.dx, near.dy) - radius - zone.catalog.kinds[other.kind].radius
        if gap < extras.spacing and near.row != zone.scratch.context.steer_target:
            dx, dy = (
                normalized(near.dx, near.dy)
                if near.square > 1e-12
                else roll_in_disc(zone, row, 1.0)
            )
            push = REPULSION * (1 - max(gap, 0.0) / extras.spacing) ** 2
            apart_x, apart_y = apart_x - dx * push, apart_y - dy * push
        if flocks and ((own_kind_is_ally and other.kind == own) or are_allies(zone, row, near.row)):
            along_x, along_y, allies = along_x + other.dx, along_y + other.dy, allies + 1
            middle_x, middle_y = middle_x + near.dx, middle_y + near.dy
    apart_x, apart_y = clamp_length(apart_x, apart_y, REPULSION)
    share = 1 / max(allies, 1.0)
    _set_force(zone, Force.SEPARATION.value, apart_x, apart_y, separation)
    _set_force(zone, Force.ALIGNMENT.value, along_x, along_y, alignment * share)
    # Cohesion ignores a body that is already near enough, or it would never stop jostling.
    astray = max(length(middle_x, middle_y) * share - radius - extras.spacing / 2, 0.0)
    middle_x, middle_y = normalized(middle_x, middle_y)
    _set_force(
        zone, Force.COHESION.value, middle_x, middle_y, 3 * cohesion * astray / extras.neighbours
    )


@compiled
def _add_wall_force(zone: AiZone, row: int, start: NavPoint, reach: float) -> None:
    """Push the body away from a wall ahead, and along it to the side that it is already heading."""
    steering, extras = zone.steering_states[0, row], extras_of(zone, row)
    (dx, dy), feeler = (
        normalized(steering.vx, steering.vy),
        length(steering.vx, steering.vy) * FEELER_SECONDS,
    )
    feeler, weight, x, y = min(feeler, reach), 0.0, 0.0, 0.0
    if feeler > 0.01:
        share, along_x, along_y = raycast_wall(
            nav_data_of(zone, row).mesh, start, dx * feeler, dy * feeler
        )
        if share < 1:
            side = 1.0 if along_x * dx + along_y * dy >= 0 else -1.0
            x, y = side * along_x - along_y, side * along_y + along_x
            weight = formula_or_zero(zone, row, extras.obstacles_formula, extras.obstacles, NOBODY)
            weight *= 2 * (1 - share)
    _set_force(zone, Force.OBSTACLES.value, x, y, weight)


@compiled
def _set_force(zone: AiZone, force: int, x: float, y: float, weight: float) -> None:
    zone.scratch.forces[force].x, zone.scratch.forces[force].y = x * weight, y * weight


@compiled
def _accelerate(zone: AiZone, row: int, vx: float, vy: float, seconds: float) -> None:
    """Change the velocity towards vx, vy, within the kind's `agility` and `turn_rate`."""
    steering, extras = zone.steering_states[0, row], extras_of(zone, row)
    dx, dy = clamp_length(
        vx - steering.vx, vy - steering.vy, extras.agility * zone.entities[row].speed * seconds
    )
    vx, vy = steering.vx + dx, steering.vy + dy
    (x, y), (goal_x, goal_y) = normalized(steering.vx, steering.vy), normalized(vx, vy)
    if extras.turn_cos != -1 and (x or y) and (goal_x or goal_y):
        for _ in range(round(seconds * zone.catalog.settings.tick_rate)):
            x, y = turned_towards(x, y, goal_x, goal_y, extras.turn_cos, extras.turn_sin)
        vx, vy = x * length(vx, vy), y * length(vx, vy)
    steering.vx, steering.vy = vx, vy
