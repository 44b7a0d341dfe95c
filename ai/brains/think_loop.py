"""When mobs think, and the stages of one think.

Mobs that get an event about a death think before the dead are removed, while their rules can still
read the victim.
"""

from ai.brains.learning import score_finished_trials
from ai.brains.leash import check_leash, check_patience
from ai.brains.postponed_actions import resume_postponed
from ai.brains.rules import EVERY_RULE, PassResult, try_rules
from ai.brains.state_machine import MAX_TRANSITIONS, enter_state, root_state, select_state
from ai.brains.upkeep import check_health_thresholds, run_upkeep
from ai.core.scratch import TraceType, begin_think, trace
from ai.core.zone import AiZone
from ai.lod.dormancy import defer_dormant_think
from ai.lod.think_rate import defer_low_detail_think, mark_full_detail_cells
from ai.perception.aggro import update_threats
from world.agents.task_queue import BIRTH
from world.core.constants import NEVER, NONE
from world.core.roles import Role
from world.entities.handles import (
    NOBODY,
    is_player,
    kind_of,
    prefetch_row,
    row_even_if_dead,
    row_of,
)
from world.events.event_queue import (
    EventStatus,
    clear_events,
    has_waiting_event,
    listens_for,
    raise_event,
)
from world.events.event_types import ANY, CALLED, DEATH, KILL, SPAWN
from world.jit import compiled, inlined, kernel
from world.state.records.spawning import PendingDeath
from world.state.zone import PREFETCH_ROWS

LEASH_CHECKS_PER_SECOND = 4


@kernel
def run_brains(zone: AiZone) -> None:
    tick, is_shedding_load = zone.clock.tick, zone.clock.lod_level > 0
    if is_shedding_load:
        mark_full_detail_cells(zone)
    for row in range(zone.clock.rows_used):
        if (
            row + PREFETCH_ROWS < zone.clock.rows_used
            and zone.think_at[row + PREFETCH_ROWS] <= tick
        ):
            prefetch_row(zone, row + PREFETCH_ROWS)
        if zone.think_at[row] > tick or (is_shedding_load and defer_low_detail_think(zone, row)):
            continue
        if not defer_dormant_think(zone, row):
            think_now(zone, row)


@kernel
def think_now(zone: AiZone, row: int) -> None:
    entity, brain_state, tick = zone.entities[row], zone.brain_states[row], zone.clock.tick
    if _cannot_think(zone, row):  # the end of a stun wakes the brain
        zone.think_at[row] = NEVER
        return
    zone.counters.thoughts += entity.role == Role.MOB
    zone.scratch.brain_costs[entity.kind].thoughts += 1
    begin_think(zone.scratch, row)
    trace(zone.scratch, row, TraceType.THINK, brain_state.state, 0.0)
    if brain_state.threat_count:
        update_threats(zone, row)
    if zone.program.states[brain_state.state].needs_upkeep:
        run_upkeep(zone, row)
    zone.think_at[row] = NEVER
    result, ready_at = _decide(zone, row), NEVER
    if brain_state.event_count and not _cannot_think(zone, row):
        ready_at = resume_postponed(zone, row)
    if zone.program.states[brain_state.state].needs_upkeep and entity.handle:
        check_health_thresholds(zone, row)  # its own actions may have changed its health
    is_leashed = brain_state.engaged_at != 0 and kind_of(zone, row).has_leash
    if is_leashed and entity.handle:
        check_leash(zone, row)
    if brain_state.threat_count and zone.fighters[row].unreachable_at and entity.handle:
        check_patience(zone, row)
    has_more = result == PassResult.MORE or (
        result != PassResult.QUIET and has_waiting_event(zone, row)
    )
    if not entity.handle:
        zone.think_at[row] = NEVER
    elif has_more or zone.think_at[row] <= tick:
        zone.think_at[row] = tick + 1
    else:
        schedule_think(zone, row, is_leashed)
        zone.think_at[row] = min(zone.think_at[row], ready_at)


@compiled
def _cannot_think(zone: AiZone, row: int) -> bool:
    """Return whether the entity is dead or stunned.

    A player's rules are game logic, not the player's own decisions, so a stun does not stop them.
    """
    entity = zone.entities[row]
    return not entity.handle or (entity.stunned and entity.role != Role.PLAYER)


@inlined
def _decide(zone: AiZone, row: int) -> int:
    """Try the rules, and after each change of state try the new state's. Return a `PassResult`."""
    for switches in range(MAX_TRANSITIONS):
        if (
            zone.program.states[zone.brain_states[row].state].needs_upkeep
            and zone.entities[row].handle
        ):
            select_state(zone, row)
        if _cannot_think(zone, row):
            return PassResult.QUIET.value
        result = try_rules(zone, row, EVERY_RULE)
        if result != PassResult.SWITCHED:
            return max(result, PassResult.FIRED.value) if switches else result
    zone.counters.switches_capped += 1
    return PassResult.QUIET.value


@compiled
def schedule_think(zone: AiZone, row: int, is_leashed: bool) -> None:
    """Set the next think's tick. Rows are staggered over the period to spread a crowd's work."""
    period, tick = zone.program.states[zone.brain_states[row].state].think_ticks, zone.clock.tick
    if is_leashed:
        period = min(period, max(zone.catalog.settings.tick_rate // LEASH_CHECKS_PER_SECOND, 1))
    zone.think_at[row] = tick + period - (tick + row) % period
    if tick < zone.brain_states[row].rest_until:
        zone.think_at[row] = min(zone.think_at[row], zone.brain_states[row].rest_until)


@kernel
def start_new_brains(zone: AiZone) -> None:
    """Start the brains of new entities. Any that those summon in turn wait for the next call."""
    clock, count = zone.clock, zone.clock.newborn_count
    for index in range(count):
        row = zone.newborn[index]
        has_brain = kind_of(zone, row).brain != NONE
        if zone.entities[row].handle and has_brain and zone.brain_states[row].state == NONE:
            _start_brain(zone, row)
    clock.newborn_count -= count
    for index in range(clock.newborn_count):
        zone.newborn[index] = zone.newborn[count + index]


@compiled
def _start_brain(zone: AiZone, row: int) -> None:
    begin_think(zone.scratch, row)
    enter_state(zone, row, root_state(zone, row), BIRTH)
    if not zone.entities[row].handle:
        return
    woken_at = zone.think_at[row]
    schedule_think(zone, row, False)
    # A mob that thinks rarely should not stand idle for its whole first period.
    soon = zone.clock.tick + 1 + row % zone.catalog.settings.tick_rate
    zone.think_at[row] = min(zone.think_at[row], soon, woken_at)
    raise_event(zone, row, SPAWN, ANY, NOBODY, 0.0)
    if zone.brain_states[row].target:  # a summon starts with its summoner's target
        raise_event(zone, row, CALLED, ANY, zone.brain_states[row].target, 0.0)
        zone.think_at[row] = zone.clock.tick


@kernel
def run_death_rules(zone: AiZone, row: int, killer: int) -> None:
    """Run the `death` rules of a mob that has died and is about to be removed."""
    if len(zone.trials) and kind_of(zone, row).brain != NONE:
        begin_think(zone.scratch, row)
        score_finished_trials(zone, row)
    if listens_for(zone, row, DEATH):
        clear_events(zone, row)
        zone.brain_states[row].rest_until = 0
        raise_event(zone, row, DEATH, ANY, killer, 0.0)
        begin_think(zone.scratch, row)
        trace(zone.scratch, row, TraceType.THINK, zone.brain_states[row].state, 0.0)
        try_rules(zone, row, DEATH)


@compiled
def killer_listens(zone: AiZone, death: PendingDeath) -> bool:
    killer = row_of(zone, death.killer)
    return killer != NONE and listens_for(zone, killer, KILL)


@kernel
def react_to_deaths(zone: AiZone) -> None:
    """Run a think for each mob that has a new event about a mob that is about to be removed.

    A think marks all of a mob's events as seen, so a mob that learns of many deaths thinks once.
    """
    for index in range(zone.clock.events_used):
        queued = zone.events[index]
        row = int(queued.owner)
        if row == NONE or queued.status != EventStatus.NEW or zone.think_at[row] > zone.clock.tick:
            continue
        if _is_pending_removal(zone, queued.source) and not defer_dormant_think(zone, row):
            think_now(zone, row)


@compiled
def _is_pending_removal(zone: AiZone, handle: int) -> bool:
    row = row_even_if_dead(zone, handle)
    return row != NONE and not zone.entities[row].handle and not is_player(zone, row)
