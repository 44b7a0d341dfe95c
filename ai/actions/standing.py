"""Actions that are done on the spot."""

from ai.brains.interpreter import begin_thought
from ai.brains.states import enter_state
from ai.vocabulary import Type, action
from ai.zone import ThinkingZone
from world.combat import heal
from world.compiled import compiled
from world.events import wake_brain
from world.items import count_of, use_up
from world.journal import What, record
from world.outcomes import Outcome
from world.tasks import has_lasted, postpone_task
from world.zone import Task


@action(seconds=Type.NUMBER)
def wait(zone: ThinkingZone, row: int, task: Task) -> Outcome:
    """Stand still. If it is pushed aside, it resumes with the time that was left."""
    done = has_lasted(zone, row, task, task.amount * zone.catalog.settings.tick_rate)
    return Outcome.DONE if done else Outcome.RUNNING


@compiled
def can_eat(zone: ThinkingZone, row: int, task: Task) -> Outcome:
    if count_of(zone, row, task.choice) == 0:
        return Outcome.NO_ITEM
    if not zone.catalog.items[task.choice].edible:
        return Outcome.NOT_EDIBLE
    return Outcome.COOLDOWN if zone.clock.tick < zone.entities[row].can_eat_at else Outcome.RUNNING


@action(can_eat, item=Type.ITEM)
def eat(zone: ThinkingZone, row: int, task: Task) -> Outcome:
    """Spend the item's duration, then use one up and be healed."""
    item = zone.catalog.items[task.choice]
    if not has_lasted(zone, row, task, item.duration_ticks):
        return Outcome.RUNNING
    use_up(zone, row, task.choice)
    heal(zone, row, item.heals)
    zone.entities[row].can_eat_at = zone.clock.tick + item.cooldown_ticks
    return Outcome.DONE


@action(text=Type.TEXT)
def say(zone: ThinkingZone, row: int, task: Task) -> Outcome:
    """Speak to the players who have the mob in view."""
    record(zone, What.SAID, row, 0, task.choice, 0.0)
    return Outcome.DONE


@action(state=Type.STATE)
def goto(zone: ThinkingZone, row: int, task: Task) -> Outcome:
    """Enter a state of this brain. It comes last in its sequence."""
    for slot in range(1, zone.agendas[row].task_count):
        if 0 <= zone.tasks[slot, row].rule < task.rule:  # an earlier rule's tasks must not be lost
            postpone_task(zone, row)
            return Outcome.SWITCHED
    begin_thought(zone)
    enter_state(zone, row, task.choice)
    wake_brain(zone, row)
    return Outcome.SWITCHED
