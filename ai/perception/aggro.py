"""Aggro: spotting enemies, and forgetting them.

A mob scans only when its state's rules listen for enemies. A scan first tests a bit mask in each
grid cell within sight, so it touches no entity when no enemy is near, and its cost grows with
encounters rather than with population.
"""

from ai.core.zone import AiZone
from ai.lod.dormancy import is_asleep
from ai.queries.line_of_sight import can_see
from ai.queries.nearest_enemy import find_nearest_enemy
from ai.queries.reach import can_reach
from world.core.constants import NONE
from world.entities.handles import kind_of, row_of
from world.events.event_queue import listens_for, raise_event
from world.events.event_types import ANY, ENEMY_LOST, ENEMY_SPOTTED
from world.gameplay.threat import (
    add_threat,
    choose_target,
    drop_threat,
    lose_sight,
    set_last_seen,
    threat_slot,
    ticks_since_seen,
)
from world.jit import compiled, kernel

SCANS_PER_SECOND = 5


@kernel
def scan_for_enemies(zone: AiZone) -> None:
    """Run the scans that are due, for mobs that listen for spotting or losing an enemy.

    Mobs take turns across ticks, and each scan spots at most one new enemy.
    """
    period = scan_period(zone)
    for row in range(zone.clock.tick % period, zone.clock.rows_used, period):
        if listens_for(zone, row, ENEMY_SPOTTED | ENEMY_LOST) and not zone.entities[row].evading:
            if is_asleep(zone, row):
                continue
            update_threats(zone, row)
            enemy = find_nearest_enemy(zone, row, True)
            if enemy != NONE:
                _aggro(zone, row, zone.entities[enemy].handle)
        elif zone.brain_states[row].threat_count and zone.brain_states[row].state == NONE:
            update_threats(zone, row)  # it has no brain, so no think does this


@compiled
def scan_period(zone: AiZone) -> int:
    return max(zone.catalog.settings.tick_rate // SCANS_PER_SECOND, 1)


@kernel
def update_threats(zone: AiZone, row: int) -> None:
    """Update each threat list entry, and drop those lost for longer than the mob's `memory`."""
    if not zone.brain_states[row].threat_count:
        return
    kind = kind_of(zone, row)
    for slot in range(zone.brain_states[row].threat_count - 1, -1, -1):
        threat = zone.threats[slot, row]
        other = row_of(zone, threat.handle)
        if other == NONE:
            continue
        threat.unreachable = threat.unreachable and not can_reach(zone, row, other)
        if can_see(zone, row, other):
            set_last_seen(zone, row, slot, zone.bodies[other].x, zone.bodies[other].y)
            threat.seen = True
        else:
            lose_sight(zone, row, slot)
            if ticks_since_seen(zone, row, slot) > kind.memory_ticks:
                drop_threat(zone, row, slot)
    choose_target(zone, row)


@compiled
def _aggro(zone: AiZone, row: int, handle: int) -> None:
    add_threat(zone, row, handle, 0.0)
    slot = threat_slot(zone, row, handle)
    if slot != NONE:
        zone.threats[slot, row].spotted = zone.threats[slot, row].seen = True
        raise_event(zone, row, ENEMY_SPOTTED, ANY, handle, 0.0)
