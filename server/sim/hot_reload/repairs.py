"""Fixes up each entity before and after a reload renumbers the tables."""

from ai.actions.dispatch import ACHIEVE, ACTION_NUMBERS
from ai.brains.state_machine import ancestor_at, enter_state, is_returning_home, root_state
from ai.core.scratch import begin_think
from ai.core.zone import AiZone
from ai.goap.execution import drop_plan
from ai.lod.dormancy import end_dormancy
from ai.movement.placement import teleport_near
from world.agents.task_queue import ENGINE, ENTRY, RELOAD, remove_task, suspend_task
from world.agents.timers import cancel_timer, timer_slot
from world.core.constants import NEVER, NONE
from world.core.roles import Role
from world.entities.dirty_flags import mark_dirty_by_kind
from world.entities.handles import kind_of
from world.events.event_queue import (
    EventStatus,
    clear_events,
    first_event,
    next_event,
    remove_event,
    unpark_events,
)
from world.gameplay.effects import effect_slot, remove_effect
from world.gameplay.inventory import item_def
from world.gameplay.lifecycle import expire_at
from world.gameplay.stats import effect_def, refresh_stats, stack_count
from world.jit import Table, compiled, kernel
from world.movement.legs import set_position
from world.state.fields import GONE

ATTACK = ACTION_NUMBERS["attack"]


@kernel
def restart_first_task(zone: AiZone, row: int) -> None:
    """Make the entity's first task be checked and started again."""
    suspend_task(zone, row)
    zone.act_at[row] = 0.0


@kernel
def wake_all(zone: AiZone) -> None:
    for row in range(zone.clock.rows_used * len(zone.dormancies)):
        end_dormancy(zone, row)


@kernel
def drop_plans(zone: AiZone) -> None:
    """Drop every GOAP plan, since plans hold operator indexes. Each mob then plans again."""
    for row in range(zone.clock.rows_used * len(zone.plans)):
        if zone.entities[row].handle:
            drop_plan(zone, row)
            for slot in range(zone.task_queues[row].task_count):
                if zone.tasks[slot, row].action == ACHIEVE:
                    zone.tasks[slot, row].y = zone.act_at[row] = 0.0


@kernel
def remove_effect_from_all(zone: AiZone, effect: int) -> int:
    """Remove an effect from every entity, and return how many had it."""
    total = 0
    for row in range(zone.clock.rows_used):
        if effect_slot(zone, row, effect) != NONE:
            total += 1
            remove_effect(zone, row, effect_slot(zone, row, effect))
    return total


@kernel
def reset_ability_choices(zone: AiZone, rows: Table[int]) -> None:
    """Reset which abilities each attack may use, since the choice is a mask of changed slots."""
    for row in rows:
        for slot in range(zone.task_queues[row].task_count):
            task = zone.tasks[slot, row]
            if task.action == ATTACK:
                task.choice = -1
                task.bound = task.step < 0 or zone.program.steps[task.step].action != ATTACK


@kernel
def repair_bodies(zone: AiZone, ground_changed: bool) -> None:
    """Bring every entity's position, stats and timers into line with the new content. No brain may
    run until this and then `update_positions` have finished."""
    for row in range(zone.clock.rows_used):
        entity, body, brain_state = zone.entities[row], zone.bodies[row], zone.brain_states[row]
        if entity.role == Role.PROJECTILE:
            set_position(zone, row, body.x, body.y)
        elif ground_changed and entity.id:
            restart_first_task(zone, row)
            x, y = body.x, body.y
            teleport_near(zone, row, entity.home_x, entity.home_y)
            entity.home_x, entity.home_y = body.x, body.y
            teleport_near(zone, row, x, y)
        brain_state.listens = (
            0 if brain_state.state == NONE else zone.program.states[brain_state.state].listens
        )
        if entity.id or entity.handle:
            mark_dirty_by_kind(zone, row)
            _limit_stacks(zone, row)
            refresh_stats(zone, row)
        if kind_of(zone, row).hostility == NONE:
            zone.relations[row].enemy_count = 0
        while timer_slot(zone, row, 0) != NONE:
            cancel_timer(zone, row, 0)
        if entity.handle:
            if zone.routes[row].wanted:
                zone.act_at[row] = 0.0
            if entity.role == Role.CONTROLLER:
                set_position(zone, row, kind_of(zone, row).x, kind_of(zone, row).y)
            _limit_lifetime(zone, row)


@compiled
def _limit_stacks(zone: AiZone, row: int) -> None:
    for slot in range(zone.fighters[row].effect_count):
        most = effect_def(zone, row, slot).max_stacks
        zone.active_effects[slot, row].extra_stacks = min(stack_count(zone, row, slot), most) - 1


@compiled
def _limit_lifetime(zone: AiZone, row: int) -> None:
    """Apply a shortened item lifetime to a pile that is already on the ground."""
    if zone.entities[row].role == Role.PILE and zone.entities[row].spawn_slot == NONE:
        latest = zone.clock.tick + item_def(zone, kind_of(zone, row).name).lasts_ticks
        expire_at(zone, row, min(zone.relations[row].due_at, latest))


@kernel
def repair_brains(zone: AiZone) -> None:
    for row in range(zone.clock.rows_used):
        if zone.entities[row].handle:
            _repair_brain(zone, row)


@compiled
def _repair_brain(zone: AiZone, row: int) -> None:
    brain_state, lost_depth = zone.brain_states[row], _drop_lost_tasks(zone, row)
    cause = ENGINE if is_returning_home(zone, row) else RELOAD
    begin_think(zone.scratch, row)
    if kind_of(zone, row).brain == NONE:
        clear_events(zone, row)
        zone.think_at[row] = NEVER
        return
    unpark_events(zone, row)
    _drop_lost_events(zone, row)
    if (
        brain_state.state == NONE and zone.entities[row].role == Role.PLAYER
    ):  # a player keeps its tasks
        brain_state.state = root_state(zone, row)
        brain_state.listens = zone.program.states[brain_state.state].listens
    elif brain_state.state == NONE:
        enter_state(zone, row, root_state(zone, row), cause)
    elif lost_depth != NEVER or zone.program.states[brain_state.state].start != NONE:
        enter_state(zone, row, ancestor_at(zone, int(brain_state.state), lost_depth), cause)
    if zone.entities[row].handle:  # think soon, but not all in the same tick
        soon = zone.clock.tick + 1 + row % max(zone.catalog.settings.tick_rate // 4, 1)
        zone.think_at[row] = min(zone.think_at[row], soon)


@compiled
def _drop_lost_events(zone: AiZone, row: int) -> None:
    """Drop the postponed events whose rule, step or state no longer exists."""
    index = first_event(zone, row)
    while index != NONE:
        queued = zone.events[index]
        has_gone = (
            queued.rule == GONE or queued.step == GONE or zone.brain_states[row].state == NONE
        )
        is_lost = queued.status == EventStatus.POSTPONED and has_gone
        index = remove_event(zone, row, index) if is_lost else next_event(zone, index)


@compiled
def _drop_lost_tasks(zone: AiZone, row: int) -> int:
    """Drop the tasks whose rule or step no longer exists. Return the depth of the outermost state
    that lost an entry task, or NEVER."""
    depth = NEVER
    for slot in range(zone.task_queues[row].task_count - 1, -1, -1):
        task = zone.tasks[slot, row]
        if task.rule == GONE or task.step <= GONE:
            if task.rule == ENTRY:
                depth = min(depth, GONE - task.step)
            remove_task(zone, row, slot)
    return depth
