"""Mobs far from any player, in a zone with `far_mobs`.

A sleeper's time stands still: its task is set aside, and its timers are put back by as long as it
slept. One that fights, goes home, bears an effect or is due to vanish does not rest.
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
    """By the cells of the grid, so one may stay awake a little further out."""
    settings, cells, is_near = zone.catalog.settings, zone.grid.cells, zone.scratch.near_players
    if zone.clock.tick % max(settings.tick_rate // CHECKS_PER_SECOND, 1):
        return
    mark_cells_near_players(zone, settings.far_beyond)
    for row in range(zone.clock.rows_used):
        # A freed row's berth may be one that a reload has since taken away.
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
    for place in range(zone.list_lengths[PLAYERS]):
        body = zone.bodies[zone.lists[PLAYERS, place]]
        window = window_around(zone.grid.cells, body.x, body.y, reach)
        for line in range(window.top, window.bottom, window.stride):
            for cell in range(line + window.first, line + window.stop):
                is_near[cell] = True


@compiled
def is_dormant(zone: AiZone, row: int) -> bool:
    """A blow rouses it at once, before the next round has found that out."""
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
    if not is_dormant(zone, row):
        return False
    doze, ticks = zone.dormancies[0, row], zone.catalog.settings.far_think_ticks
    if zone.clock.tick - doze.since >= ticks:
        doze.since = zone.clock.tick
        return False
    zone.think_at[row] = min(doze.since + ticks, NEVER)
    return True


@kernel
def end_dormancy(zone: AiZone, row: int) -> None:
    doze = zone.dormancies[0, row]
    if doze.is_far and zone.entities[row].handle:
        if zone.catalog.settings.far_think_ticks == NEVER:
            for slot in range(zone.memories[row].timer_count):
                zone.timers[slot, row].due_at += zone.clock.tick - doze.since
            zone.alarm_at[row], zone.act_at[row] = float(zone.clock.tick), 0.0
        wake_brain(zone, row)
    doze.is_far = False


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
    doze, ticks = zone.dormancies[0, row], zone.catalog.settings.far_think_ticks
    doze.is_far, doze.since = True, zone.clock.tick
    if ticks == NEVER:
        suspend_task(zone, row)
        zone.alarm_at[row] = NEVER
    else:
        doze.since -= row % ticks  # so that they take turns
