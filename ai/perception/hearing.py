"""Hearing footsteps and fights. Walls do not block sound, and hearing an enemy adds no threat."""

from ai.core.zone import AiZone
from ai.expressions.interpreter import formula_or_zero
from ai.lod.dormancy import is_asleep
from ai.perception.aggro import scan_period
from ai.queries.line_of_sight import can_see
from world.core.constants import NONE
from world.entities.handles import NOBODY, distance_between, extras_of, is_creature, kind_of
from world.events.event_queue import raise_event
from world.events.event_types import ANY, NOISE
from world.gameplay.factions import is_enemy
from world.gameplay.threat import set_last_seen, threat_slot
from world.jit import compiled, kernel
from world.movement.legs import velocity_of
from world.movement.spatial_grid import ANY_MARK, query_radius, release_results


@kernel
def listen_for_enemies(zone: AiZone) -> None:
    """Let each mob whose turn it is hear the nearest audible enemy that it cannot see."""
    grid, period = zone.grid, scan_period(zone)
    for row in range(zone.clock.tick % period, zone.clock.rows_used, period):
        body, kind, hearing = zone.bodies[row], kind_of(zone, row), extras_of(zone, row).hearing
        if not (hearing and zone.entities[row].handle and (kind.enemies or kind.hostility != NONE)):
            continue
        if zone.entities[row].evading or is_asleep(zone, row):
            continue
        first = query_radius(
            zone, body.x, body.y, hearing, kind.enemies if kind.hostility == NONE else ANY_MARK
        )
        nearest, least = NONE, hearing
        for index in range(first, grid.result_count.count):
            other = grid.gathered[index]
            distance = distance_between(zone, row, other)
            if distance <= least and _can_hear(zone, row, other, distance / hearing):
                nearest, least = other, distance
        release_results(zone, first)
        if nearest != NONE:
            hear_noise(zone, row, nearest, zone.bodies[nearest].x, zone.bodies[nearest].y, False)


@kernel
def hear_noise(zone: AiZone, row: int, maker: int, x: float, y: float, is_sudden: bool) -> None:
    """Record a noise and raise `noise`. A continuing noise raises the event only once a second."""
    senses, handle, tick = zone.senses[0, row], zone.entities[maker].handle, zone.clock.tick
    senses.noise_from, senses.noise_x, senses.noise_y, senses.noise_at = handle, x, y, tick
    if threat_slot(zone, row, handle) != NONE:
        set_last_seen(zone, row, threat_slot(zone, row, handle), x, y)
    if (
        is_sudden
        or not senses.alerted_at
        or tick - senses.alerted_at >= zone.catalog.settings.tick_rate
    ):
        senses.alerted_at = tick
        raise_event(zone, row, NOISE, ANY, handle, 0.0)


@compiled
def _can_hear(zone: AiZone, row: int, other: int, share: float) -> bool:
    if not (is_creature(zone, other) and is_enemy(zone, row, other)):
        return False
    vx, vy = velocity_of(zone, other)
    has_struck = zone.clock.tick - zone.fighters[other].struck_at <= scan_period(zone)
    if not (vx or vy or has_struck) or can_see(zone, row, other):
        return False
    extras = extras_of(zone, other)
    return share <= formula_or_zero(zone, other, extras.noise_formula, extras.noise, NOBODY)
