"""Records of brain state, timers, facts and tasks."""

from typing import Annotated

from world.jit import Byte, Int32, Row
from world.state.fields import (
    ActionIndex,
    CauseIndex,
    FloatTicks,
    NameOf,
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
    state: StateIndex  # the innermost active state; NONE without a brain
    event_count: Int32
    threat_count: Int32
    first_event: Int32  # a link; see `world.events.event_queue`
    listens: int  # a bit for each event that the state's rules listen for
    target: int  # a handle
    engaged_at: Ticks  # the earliest start of `leash_time`; 0 if no fight since the last reset
    rest_until: Ticks
    # These two have a bit for each rule of the state, with its parents' rules first.
    resting_rules: int  # rules whose tasks have just failed
    spent_rules: int  # once-only rules that have fired
    waypoint: int  # the next waypoint of its patrol


class BrainMemory(Row):
    health_seen: float  # its health percentage at its last think
    timer_count: int
    fact_count: int
    switch_count: Int32  # state changes; this and `events_lost` count the current life
    events_lost: Int32


class Timer(Row):
    name: Annotated[Text, NameOf("timers")]
    due_at: FloatTicks
    period: FloatTicks  # 0 unless it repeats
    keep: bool
    silent: bool  # it is a rule's cooldown, and raises no event


class Fact(Row):
    name: Annotated[Text, NameOf("facts")]
    about: int  # a handle, or NOBODY


class StateChange(Row):
    """A past state change, kept so that any mob can explain how it reached its current state."""

    tick: Ticks
    before: StateIndex
    after: StateIndex
    cause: CauseIndex  # a rule, or an origin named in `world.agents.task_queue`
    source: int  # the client id of the source of that rule's event


class TaskQueue(Row):
    task_count: Int32
    casting: bool  # the current task is casting
    now: FloatTicks  # the time that its tasks have reached; see `world.movement.legs.entity_time`


class Task(Row):
    action: ActionIndex
    rule: RuleIndex  # the rule that it came from, or an origin named in `world.agents.task_queue`
    step: StepIndex  # a step of the program; NONE for a command
    bound: bool  # its arguments have been evaluated
    started: bool
    subtask: Annotated[Byte, StoredAs("errand")]  # see `world.agents.task_queue.SubtaskStatus`
    paid_marked: bool  # its sequence has spent marked items; see `world.gameplay.item_binding`
    since: FloatTicks  # when it last started
    elapsed: FloatTicks  # ticks spent on it before it was suspended
    source: int  # these three come from the event that fired its rule
    which: int
    detail: Value
    # The action's arguments:
    subject: Text
    amount: float
    x: float
    y: float
    choice: Text
