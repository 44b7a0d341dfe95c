"""Making mobs far from players think less often while the server is overloaded.

The zone's `lod_level` is an input of the step, so a recording includes it. Each level shortens the
distance and lengthens the interval between thinks. No mob misses an event, and none is slowed in a
fight.
"""

from ai.core.zone import AiZone
from ai.lod.dormancy import CHECKS_PER_SECOND, mark_cells_near_players
from world.core.cell_grid import cell_at
from world.core.constants import PLAYER_KIND
from world.core.roles import Role
from world.entities.handles import extras_of
from world.events.event_queue import has_waiting_event
from world.jit import compiled

MAX_LOD_LEVEL = 3


@compiled
def lod_distance(zone: AiZone) -> float:
    """Return the range of full detail: a player's sight at level 1, halved at each later level."""
    return float(zone.catalog.kinds[PLAYER_KIND].sight / (1 << (zone.clock.lod_level - 1)))


@compiled
def lod_think_seconds(zone: AiZone) -> int:
    return 1 << zone.clock.lod_level


@compiled
def mark_full_detail_cells(zone: AiZone) -> None:
    """Mark the cells that `is_low_detail` reads. They are scratch, so call this in every tick."""
    mark_cells_near_players(zone, lod_distance(zone))


@compiled
def is_low_detail(zone: AiZone, row: int) -> bool:
    body, entity, brain_state = zone.bodies[row], zone.entities[row], zone.brain_states[row]
    if zone.scratch.near_players[cell_at(zone.grid.cells, body.x, body.y)]:
        return False
    is_busy = brain_state.threat_count or has_waiting_event(zone, row) or entity.evading
    is_mob = entity.role == Role.MOB and entity.handle != 0
    return is_mob and not (is_busy or extras_of(zone, row).always_awake)


@compiled
def defer_low_detail_think(zone: AiZone, row: int) -> bool:
    """Postpone a low-detail mob's due think, and return whether it was postponed.

    The mob is checked again twice a second, in case a player has come near.
    """
    rate, tick = zone.catalog.settings.tick_rate, zone.clock.tick
    check_ticks, period = max(rate // CHECKS_PER_SECOND, 1), lod_think_seconds(zone) * rate
    into_period = (tick + row) % period
    if not into_period or not is_low_detail(zone, row):
        return False
    zone.think_at[row] = tick + min(check_ticks, period - into_period)
    zone.counters.thoughts_eased += 1
    return True
