"""Records of queued events."""

from typing import Annotated

from world.jit import Byte, Int32, Row
from world.state.fields import EventBit, RuleIndex, StepIndex, StoredAs, Value


class QueuedEvent(Row):
    """An event that waits in a mob's queue."""

    event: EventBit
    status: Annotated[Byte, StoredAs("standing")]  # a `world.events.event_queue.EventStatus`
    next_rule: Byte  # the rules before this one have seen it, and passed it on
    was_taken: bool  # a rule has handled it, though it is still queued
    is_late: bool  # it has been parked or postponed
    repeats: Int32  # the number of further identical events that were merged into it
    which: int  # the timer, signal or other value that a rule can filter on
    source: int  # a handle
    detail: Value
    owner: Int32  # a row; NONE in a free entry
    later: Int32  # a link to the owner's next event, or to the next free entry
    earlier: Int32  # the index of the previous event; the first event points to the last
    rule: RuleIndex  # if it is postponed, this and `step` say where to resume
    step: StepIndex


class PlayerEvent(Row):
    """An event about a player that no rule has seen yet. See `world.events.player_events`."""

    event: EventBit
    which: int
    player: int  # a handle
    detail: float
