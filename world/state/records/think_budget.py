"""TODO."""

from enum import IntEnum, auto

from world.jit import Row
from world.state.fields import Ticks


class ThinkResource(IntEnum):
    """What a thinker can queue for."""

    WORK = 0
    GAME_SLOT = auto()
    PLAN_SLOT = auto()


class BudgetQueue(Row):
    """Those who have been refused one `ThinkResource`. See `ai.core.work_budget`."""

    tick: Ticks
    oldest: Ticks  # the tick since which the first in line have waited
    owed: int  # to them
    next_oldest: Ticks  # these two are gathered for the next tick
    next_owed: int


class BudgetWait(Row):
    since: Ticks
    refused_at: Ticks


class ThinkBudget(Row):
    tick: Ticks
    left: int  # of the world's `thought_budget`
