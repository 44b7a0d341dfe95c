"""Actions on a brain's own data: its state, task list, timers, variables and facts."""

import math

from ai.core.program import PERFORM_REQUEST
from ai.core.subjects import subject_handle
from ai.core.vocabulary import WordFlag, action
from ai.core.zone import AiZone
from world.agents.facts import add_fact, fact_slot, remove_fact
from world.agents.task_queue import ENGINE, remove_task, spend_time
from world.agents.timers import cancel_timer, set_timer
from world.agents.variables import variable_slot
from world.core.constants import NONE
from world.core.outcomes import Outcome
from world.core.roles import Role
from world.core.values import ValueType
from world.entities.dirty_flags import mark_dirty
from world.entities.handles import row_even_if_dead, row_of
from world.events.event_queue import wake_brain
from world.gameplay.item_instances import instance_index
from world.gameplay.stats import clamp_number, is_built_in_stat, set_base_stat, set_variable
from world.jit import call_python, compiled
from world.state.records.brains import Task

_ASSIGNMENT: dict[str, ValueType] = {
    "of": ValueType.ENTITY,
    "name": ValueType.VARIABLE,
    "value": ValueType.NUMBER,
}
_FACT: dict[str, ValueType] = {
    "of": ValueType.ENTITY,
    "name": ValueType.FACT,
    "about": ValueType.NUMBER,
}


@action(WordFlag.NONE, seconds=ValueType.AMOUNT)
def wait(zone: AiZone, row: int, task: Task) -> Outcome:
    """Stand still for `seconds`. An interrupted wait resumes with the time that was left."""
    done = spend_time(zone, row, task, task.amount * zone.catalog.settings.tick_rate)
    return Outcome.DONE if done else Outcome.RUNNING


@action(WordFlag.INSTANT | WordFlag.TRANSIENT)
def stop(zone: AiZone, row: int, task: Task) -> Outcome:
    """Clear the task list, except for the rest of this sequence.

    It cannot stop a mob that its leash is sending home.
    """
    steps = zone.program.steps
    for slot in range(zone.task_queues[row].task_count - 1, -1, -1):
        other = zone.tasks[slot, row]
        is_own = (
            NONE < task.step < other.step
            and steps[other.step].sequence == steps[task.step].sequence
        )
        if not is_own and zone.tasks[0, row].rule != ENGINE:
            remove_task(zone, row, slot)
    return Outcome.DONE


@action(WordFlag.NONE, state=ValueType.STATE)
def goto(zone: AiZone, row: int, task: Task) -> Outcome:
    """Change to a state of this brain, or to `previous`. It must come last in its sequence."""
    return Outcome.SWITCHED


@action(
    WordFlag.INSTANT,
    name=ValueType.TIMER,
    seconds=ValueType.AMOUNT,
    repeat=(ValueType.TRUTH, "false"),
    keep=(ValueType.TRUTH, "false"),
)
def start_timer(zone: AiZone, row: int, task: Task) -> Outcome:
    """Start a timer, or restart it if it is running.

    The timer keeps running through changes of state. With `repeat`, it starts again each time it
    runs out. With `keep`, it also survives a reset or a player's death.
    """
    ticks, repeats, keep = max(task.amount * zone.catalog.settings.tick_rate, 1.0), task.x, task.y
    slot = set_timer(zone, row, task.choice, ticks)
    if slot == NONE:
        return Outcome.NO_ROOM
    zone.timers[slot, row].period, zone.timers[slot, row].keep = ticks if repeats else 0, keep != 0
    return Outcome.DONE


@action(WordFlag.INSTANT, name=ValueType.TIMER)
def stop_timer(zone: AiZone, row: int, task: Task) -> Outcome:
    """Stop a timer, if it is running."""
    cancel_timer(zone, row, task.choice)
    return Outcome.DONE


@action(WordFlag.INSTANT, kind=ValueType.KIND)
def forget_kills(zone: AiZone, row: int, task: Task) -> Outcome:
    """Reset the zone's `kills` count for that kind to 0."""
    for index in range(len(zone.deaths)):
        if zone.catalog.kinds[index].name == task.choice:
            zone.deaths[index] = 0
    return Outcome.DONE


@compiled
def _resolve_holder(zone: AiZone, row: int, task: Task) -> int:
    return row_even_if_dead(zone, subject_handle(zone, row, task.subject))


@compiled
def has_variable(zone: AiZone, row: int, task: Task) -> Outcome:
    holder = _resolve_holder(zone, row, task)
    if holder == NONE:
        return Outcome.NO_TARGET
    has_stat = is_built_in_stat(task.choice) and zone.entities[holder].role <= Role.MOB
    if not has_stat and variable_slot(zone, holder, task.choice) == NONE:
        return Outcome.NO_TARGET
    is_unknown = task.x and not math.isfinite(task.amount)  # `xp += nobody.xp` must not wipe xp
    return Outcome.UNKNOWN_NUMBER if is_unknown else Outcome.RUNNING


@action(WordFlag.INSTANT, has_variable, **_ASSIGNMENT, is_number=ValueType.TRUTH)
def _set(zone: AiZone, row: int, task: Task) -> Outcome:
    holder, value = (
        _resolve_holder(zone, row, task),
        clamp_number(task.amount) if task.x else task.amount,
    )
    slot = variable_slot(zone, holder, task.choice)
    if slot == NONE:
        set_base_stat(zone, holder, task.choice, value)
    else:
        set_variable(zone, holder, slot, value)
    if not task.x:
        _mark_referent(zone, value)
    return Outcome.DONE


@action(
    WordFlag.INSTANT,
    name=ValueType.VARIABLE,
    value=ValueType.NUMBER,
    is_number=ValueType.TRUTH,
    place=ValueType.NUMBER,
)
def _set_old(zone: AiZone, row: int, task: Task) -> Outcome:
    """Set one of a migration's `old` values."""
    if task.x and not math.isfinite(task.amount):
        return Outcome.UNKNOWN_NUMBER
    zone.scratch.arguments[int(task.y)] = clamp_number(task.amount) if task.x else task.amount
    return Outcome.DONE


@compiled
def _mark_referent(zone: AiZone, value: float) -> None:
    """Mark for saving the entity or item instance that `value` refers to.

    A variable that holds the reference can then still find it after a crash.
    """
    instance = instance_index(zone, int(value))
    mark_dirty(zone, row_of(zone, int(value)))
    mark_dirty(zone, NONE if instance == NONE else zone.item_instances[instance].holder)


@action(WordFlag.INSTANT, **_FACT)
def _assert(zone: AiZone, row: int, task: Task) -> Outcome:
    holder, about = _resolve_holder(zone, row, task), int(task.amount)
    if holder != NONE and fact_slot(zone, holder, task.choice, about) == NONE:
        if not add_fact(zone, holder, task.choice, about):
            return Outcome.NO_ROOM
        _wake_if_alive(zone, holder)
    return Outcome.DONE


@action(WordFlag.INSTANT, **_FACT)
def _retract(zone: AiZone, row: int, task: Task) -> Outcome:
    holder = _resolve_holder(zone, row, task)
    slot = NONE if holder == NONE else fact_slot(zone, holder, task.choice, int(task.amount))
    if slot != NONE:
        remove_fact(zone, holder, slot)
        _wake_if_alive(zone, holder)
    return Outcome.DONE


@compiled
def _wake_if_alive(zone: AiZone, row: int) -> None:
    """Wake a living entity's brain, so that its inferences see the changed fact at once."""
    if zone.entities[row].handle:
        wake_brain(zone, row)


@action(WordFlag.INSTANT, outcome=ValueType.NUMBER)
def _script(zone: AiZone, row: int, task: Task) -> int:
    """Return a script's outcome. The script has already run, when the argument was evaluated."""
    return int(task.amount)


@action(WordFlag.INSTANT, request=ValueType.TEXT)
def _request(zone: AiZone, row: int, task: Task) -> int:
    """Have Python do an action that is described in JSON. See `ai.data.runtime`."""
    context = zone.scratch.context
    zone.scratch.stack[context.top] = task.choice
    return int(call_python(context.python, PERFORM_REQUEST, row))
