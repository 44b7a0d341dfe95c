"""The records of searches, plans, lessons and lives.

A zone has each of their tables only if its content needs it. In all of them, zeros mean that
nothing has happened yet.
"""

from enum import IntEnum, auto
from typing import Annotated

from world.compiled import Byte, Int32, Row
from world.fields import StoredAs, Text, Ticks

MAX_PLIES = 64  # of one line of play, with each opponent's move and each roll of the dice
MAX_MOVES = 256  # in one position
GAME_SEARCH_SLOTS = 4  # scripts' games that a zone can be thinking about at once
MAX_PLAN_STEPS = 32
QUICK_STATES = 256  # that a plan may reach before it needs the long desk
LONG_STATES = 4096
MAX_LESSONS = 4096  # of one zone: each is of one choice against one sort of opponent


class ThinkResource(IntEnum):
    """What a thinker can queue for."""

    WORK = 0
    GAME_SLOT = auto()
    PLAN_SLOT = auto()


class BudgetQueue(Row):
    """Those who have been refused one `ThinkResource`. See `ai.budget`."""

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


class MinimaxSearch(Row):
    """A search of a game's tree, which can stop after any position. See `ai.search.tree`."""

    owner: int  # a handle
    used_at: Ticks
    game: int  # the name of a script's; 0 for a fight
    position: Text  # a text
    key: int  # for its guesses
    guesses: int
    max_depth: int
    deeper: int
    max_positions: int
    positions: int
    depth: int  # of the present pass; 0 once the search is over
    top: int  # the ply of the frame in hand
    guess: int
    total: float  # over the guesses so far, for the root's move in hand
    leader: int  # the best move of this pass
    has_horizon: bool  # this pass has scored a position that had moves left
    best: int  # these three are of the last whole pass
    value: float
    depth_done: int


class MinimaxTurn(IntEnum):
    MINE = 0
    THEIRS = auto()
    CHANCE = auto()
    OVER = auto()


class MinimaxFrame(Row):
    """One position on the line of play in hand."""

    turn: Byte
    side: Byte  # whose move led here, or to the rolls that did
    count: Int32  # of its moves
    tried: Int32
    first: Int32  # the move that is tried first: the last to cut off a search at this ply
    depth: Int32  # still to go
    alpha: float
    beta: float
    best: float


class RootMove(Row):
    """One of the root's moves. A value that is not exact is the most that it could be."""

    value: float
    is_exact: bool
    kept_value: float  # as of the last whole pass
    kept_is_exact: bool


class MinimaxResult(Row):
    """What a mob's last search came to."""

    name: int  # of the search or the game
    tick: Ticks
    is_a_game: bool
    depth: Int32
    positions: Int32
    value: float
    move: Text  # a text; or see `ai.search.moves`
    victim: int  # a handle
    after: Text  # a text: the position that a game's move leads to


class PlanFailure(IntEnum):
    """Why a plan was given up."""

    NONE = 0
    FAILED = auto()
    NO_EFFECT = auto()  # a step ended, and had none of its effects
    OUTDATED = auto()
    NO_MEMBER = auto()


class Plan(Row):
    goal: int  # a name
    serial: int
    step_count: int
    cost: float
    states: int  # that the search reached
    last_failure: Annotated[int, StoredAs("setback")]  # of the plan before it
    failed_operator: Annotated[int, StoredAs("culprit")]  # the name of the operator that had it


class StepProgress(IntEnum):
    WAITING = 0
    BEGUN = auto()
    ENDED = auto()  # these two have yet to be taken note of
    FAILED = auto()
    DONE = auto()


class PlanStep(Row):
    operator: Byte
    progress: Byte


class PlanAssignment(Row):
    """The step of its squad's plan that a member has been given."""

    serial: int  # of that plan; 0 for none
    step: int
    obeyed_at: Ticks  # when its task was last `obey`


class PlanSearch(Row):
    """A search for a plan. See `ai.planning.searching`."""

    owner: int
    used_at: Ticks
    first: int  # its share of the nodes
    room: int
    count: int
    open_count: int
    best: int  # the node that meets the goal, or NONE


class PlanNode(Row):
    cost: float
    parent: Int32
    operator: Byte
    depth: Byte
    is_beaten: bool  # by a cheaper way to the same beliefs


class Lesson(Row):
    """What one choice has come to, for one kind of mob against one sort of opponent."""

    kind: int  # these four are names or texts
    name: int
    against: Text
    choice: int
    value: float
    tries: int
    tried_at: Ticks


class LearningTrial(Row):
    """A choice whose outcome is not yet known."""

    name: int  # 0 for none
    against: Text
    choice: int
    opponent: int  # a handle
    score: float  # as it was drawn


class LifeState(Row):
    has_begun: bool
    generation: Int32
    born_at: Ticks
    dies_at: Ticks
