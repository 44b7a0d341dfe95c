"""Dormancy: mobs far from every player sleep or think less, in a zone with `far_mobs`.

Time stands still for a sleeping mob: its task is suspended, and its timers are delayed by as long
as it slept. A mob stays awake while it fights, goes home, has an effect or is due to despawn.
"""

from ai.core.zone import AiZone
from world.agents.task_queue import suspend_task
from world.core.cell_grid import cell_at, window_around
from world.core.constants import NEVER, NONE
from world.core.roles import Role
from world.entities.handles import extras_of
from world.entities.role_lists import PLAYERS
from world.entities.squad_membership import next_squad_member, squad_of
from world.events.event_queue import wake_brain
from world.jit import compiled, kernel

CHECKS_PER_SECOND = 2


@kernel
def update_dormancy(zone: AiZone) -> None:
    """Make far mobs dormant, and wake near ones.

    Distance is judged by grid cell, so a mob may stay awake a little beyond the limit.
    """
    settings, cells, is_near = zone.catalog.settings, zone.grid.cells, zone.scratch.near_players
    if zone.clock.tick % max(settings.tick_rate // CHECKS_PER_SECOND, 1):
        return
    mark_cells_near_players(zone, settings.far_beyond)
    for row in range(zone.clock.rows_used):
        # A freed row may refer to a spawn slot that a reload has since removed.
        squad = squad_of(zone, row) if zone.entities[row].handle else NONE
        body = zone.bodies[row if squad == NONE else squad]
        is_far = settings.far_beyond > 0 and not is_near[cell_at(cells, body.x, body.y)]
        is_far = is_far and zone.entities[row].handle != 0
        is_far = is_far and (
            _can_go_dormant(zone, row) if squad == NONE else _can_squad_go_dormant(zone, squad)
        )
        if is_far != zone.dormancies[0, row].is_far:
            _begin_dormancy(zone, row) if is_far else end_dormancy(zone, row)


@kernel
def mark_cells_near_players(zone: AiZone, reach: float) -> None:
    is_near = zone.scratch.near_players
    for cell in range(len(is_near)):
        is_near[cell] = False
    for position in range(zone.list_lengths[PLAYERS]):
        body = zone.bodies[zone.lists[PLAYERS, position]]
        window = window_around(zone.grid.cells, body.x, body.y, reach)
        for line in range(window.top, window.bottom, window.stride):
            for cell in range(line + window.first, line + window.stop):
                is_near[cell] = True


@compiled
def is_dormant(zone: AiZone, row: int) -> bool:
    """Return whether the mob is dormant. Threat wakes it at once, ahead of `update_dormancy`."""
    return (
        len(zone.dormancies) > 0
        and zone.dormancies[0, row].is_far
        and not zone.brain_states[row].threat_count
    )


@compiled
def is_asleep(zone: AiZone, row: int) -> bool:
    return is_dormant(zone, row) and zone.catalog.settings.far_think_ticks == NEVER


@kernel
def count_sleepers(zone: AiZone) -> int:
    count = 0
    for row in range(zone.clock.rows_used * len(zone.dormancies)):
        entity = zone.entities[row]
        count += entity.handle != 0 and entity.role == Role.MOB and is_asleep(zone, row)
    return count


@compiled
def defer_dormant_think(zone: AiZone, row: int) -> bool:
    """Postpone a dormant mob's think until its next turn. Returns whether it was postponed."""
    if not is_dormant(zone, row):
        return False
    dormancy, ticks = zone.dormancies[0, row], zone.catalog.settings.far_think_ticks
    if zone.clock.tick - dormancy.since >= ticks:
        dormancy.since = zone.clock.tick
        return False
    zone.think_at[row] = min(dormancy.since + ticks, NEVER)
    return True


@kernel
def end_dormancy(zone: AiZone, row: int) -> None:
    dormancy = zone.dormancies[0, row]
    if dormancy.is_far and zone.entities[row].handle:
        if zone.catalog.settings.far_think_ticks == NEVER:
            for slot in range(zone.memories[row].timer_count):
                zone.timers[slot, row].due_at += zone.clock.tick - dormancy.since
            zone.alarm_at[row], zone.act_at[row] = float(zone.clock.tick), 0.0
        wake_brain(zone, row)
    dormancy.is_far = False


@compiled
def _can_go_dormant(zone: AiZone, row: int) -> bool:
    entity = zone.entities[row]
    if not entity.handle or (entity.role != Role.MOB and entity.role != Role.SQUAD):
        return False
    is_busy = (
        entity.evading or zone.brain_states[row].threat_count or zone.fighters[row].effect_count
    )
    return not (is_busy or extras_of(zone, row).always_awake or zone.relations[row].due_at != NEVER)


@compiled
def _can_squad_go_dormant(zone: AiZone, squad: int) -> bool:
    row = squad
    while row != NONE and _can_go_dormant(zone, row):
        row = next_squad_member(zone, row)
    return row == NONE


@compiled
def _begin_dormancy(zone: AiZone, row: int) -> None:
    dormancy, ticks = zone.dormancies[0, row], zone.catalog.settings.far_think_ticks
    dormancy.is_far, dormancy.since = True, zone.clock.tick
    if ticks == NEVER:
        suspend_task(zone, row)
        zone.alarm_at[row] = NEVER
    else:
        dormancy.since -= row % ticks  # stagger the mobs' thinks
