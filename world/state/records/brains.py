"""TODO."""

from typing import Annotated

from world.jit import Byte, Int32, Row
from world.state.fields import (
    ActionIndex,
    CauseIndex,
    FloatTicks,
    RuleIndex,
    StateIndex,
    StepIndex,
    StoredAs,
    Text,
    Ticks,
    Value,
)

TASK_ARGUMENTS = "subject", "amount", "x", "y", "choice"


class BrainState(Row):
    state: StateIndex  # the innermost; NONE without a brain
    event_count: Int32
    threat_count: Int32
    first_event: Int32  # a link; see `world.events.event_types`
    listens: int  # a bit for each event that the state's rules name
    target: int  # a handle
    engaged_at: Ticks  # `leash_time` runs from no earlier; 0 if it has had no fight since a reset
    rest_until: Ticks
    # These have a bit for each rule of the state, its parents' first.
    resting_rules: int  # their tasks have just failed
    spent_rules: int  # they fire once, and have
    waypoint: int  # the next one of its patrol


class BrainMemory(Row):
    health_seen: float  # the percentage at its last think
    timer_count: int
    fact_count: int
    switch_count: Int32  # these two in this life
    events_lost: Int32


class Timer(Row):
    name: Text
    due_at: FloatTicks
    period: FloatTicks  # 0 unless it repeats
    keep: bool
    silent: bool  # it is a rule's cooldown


class Fact(Row):
    name: Text
    about: int  # a handle, or nobody


class StateChange(Row):
    """A change of state, kept so that any mob can say how it came to be where it is."""

    tick: Ticks
    before: StateIndex
    after: StateIndex
    cause: CauseIndex  # a rule, or an origin named in `world.agents.task_queue`
    source: int  # the id of whom that rule's event was about


class TaskQueue(Row):
    task_count: Int32
    casting: bool  # the first task is
    now: FloatTicks  # how far into the step its tasks have got; see `world.movement.legs.entity_time`


class Task(Row):
    action: ActionIndex
    rule: RuleIndex  # the rule that it came from, or an origin named in `world.agents.task_queue`
    step: StepIndex  # of the program; NONE for a command
    bound: bool  # its arguments have been worked out
    started: bool
    subtask: Annotated[Byte, StoredAs("errand")]  # see `world.agents.task_queue.SubtaskStatus`
    paid_marked: bool  # its sequence has taken marked items; see `world.gameplay.item_binding`
    since: FloatTicks  # when it last started
    elapsed: FloatTicks  # ticks spent on it before it was pushed aside
    source: int  # these three are of the event that its rule fired on
    which: int
    detail: Value
    # The action's arguments:
    subject: Text
    amount: float
    x: float
    y: float
    choice: Text
