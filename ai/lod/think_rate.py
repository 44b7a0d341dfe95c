"""Thinking less often far from players, while the server is overloaded.

The zone's `lod_level` is an input, so a recording has it. Each level brings the distance nearer and
makes the pause longer. No mob misses an event, and none is eased in a fight.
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
    """A player's view at the first level, and half as far at each one after."""
    return float(zone.catalog.kinds[PLAYER_KIND].sight / (1 << (zone.clock.lod_level - 1)))


@compiled
def lod_think_seconds(zone: AiZone) -> int:
    return 1 << zone.clock.lod_level


@compiled
def mark_full_detail_cells(zone: AiZone) -> None:
    """For `is_low_detail`, in each tick, since the cells are scratch."""
    mark_cells_near_players(zone, lod_distance(zone))


@compiled
def is_low_detail(zone: AiZone, row: int) -> bool:
    body, entity, mind = zone.bodies[row], zone.entities[row], zone.brain_states[row]
    if zone.scratch.near_players[cell_at(zone.grid.cells, body.x, body.y)]:
        return False
    is_busy = mind.threat_count or has_waiting_event(zone, row) or entity.evading
    is_mob = entity.role == Role.MOB and entity.handle != 0
    return is_mob and not (is_busy or extras_of(zone, row).always_awake)


@compiled
def defer_low_detail_think(zone: AiZone, row: int) -> bool:
    """Of one whose think is due. It comes up again twice a second, in case a player is near."""
    rate, tick = zone.catalog.settings.tick_rate, zone.clock.tick
    round_ticks, period = max(rate // CHECKS_PER_SECOND, 1), lod_think_seconds(zone) * rate
    into_period = (tick + row) % period
    if not into_period or not is_low_detail(zone, row):
        return False
    zone.think_at[row] = tick + min(round_ticks, period - into_period)
    zone.counters.thoughts_eased += 1
    return True
