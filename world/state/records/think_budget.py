"""Records of the queues for each tick's budget of AI work."""

from enum import IntEnum, auto

from world.jit import Row
from world.state.fields import Ticks


class ThinkResource(IntEnum):
    """A limited resource that a brain can queue for."""

    WORK = 0
    GAME_SLOT = auto()
    PLAN_SLOT = auto()


class BudgetQueue(Row):
    """The brains that have been refused one `ThinkResource`. See `ai.core.work_budget`."""

    tick: Ticks
    oldest: Ticks  # the tick since which the brains at the front have waited
    owed: int  # the amount reserved for those brains
    next_oldest: Ticks  # these two accumulate for the next tick
    next_owed: int


class BudgetWait(Row):
    since: Ticks
    refused_at: Ticks


class ThinkBudget(Row):
    tick: Ticks
    left: int  # what remains of the world's `thought_budget`
