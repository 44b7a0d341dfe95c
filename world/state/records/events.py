"""TODO."""

from typing import Annotated

from world.jit import Byte, Int32, Row
from world.state.fields import EventBit, RuleIndex, StepIndex, StoredAs, Value


class QueuedEvent(Row):
    """An event that waits in a mob's queue."""

    event: EventBit
    status: Annotated[Byte, StoredAs("standing")]  # a `world.events.event_queue.EventStatus`
    next_rule: Byte  # those before this one have had it, and let it go on
    was_taken: bool  # by a rule, though it is still here
    is_late: bool  # it has been parked or postponed
    repeats: Int32  # further events, all alike, that it stands for
    which: int  # the timer, signal or other thing that a rule can ask for
    source: int  # a handle
    detail: Value
    owner: Int32  # a row; NONE in a free place
    later: Int32  # a link to the owner's next, or to the next free place
    earlier: Int32  # an index; the first has the last's
    rule: RuleIndex  # these two if it is postponed: where to go on from
    step: StepIndex


class PlayerEvent(Row):
    """Something about a player that rules have yet to hear of. See `world.events.player_events`."""

    event: EventBit
    which: int
    player: int  # a handle
    detail: float
