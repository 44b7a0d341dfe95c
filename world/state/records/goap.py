"""Records of goal-oriented action planning (GOAP): plans, and the searches that find them."""

from enum import IntEnum, auto
from typing import Annotated

from world.jit import Byte, Int32, Row
from world.state.fields import StoredAs, Ticks

MAX_PLAN_STEPS = 32
QUICK_STATES = 256  # the states that a search may reach before it needs the long search slot
LONG_STATES = 4096


class PlanFailure(IntEnum):
    """Why a plan was abandoned."""

    NONE = 0
    FAILED = auto()
    NO_EFFECT = auto()  # a step ended without having any of its effects
    OUTDATED = auto()
    NO_MEMBER = auto()


class Plan(Row):
    goal: int  # a name
    serial: int
    step_count: int
    cost: float
    states: int  # the number of states that the search reached
    last_failure: Annotated[int, StoredAs("setback")]  # the previous plan's `PlanFailure`
    failed_operator: Annotated[int, StoredAs("culprit")]  # the name of the operator that failed


class StepProgress(IntEnum):
    WAITING = 0
    BEGUN = auto()
    ENDED = auto()  # this and FAILED have not been processed yet
    FAILED = auto()
    DONE = auto()


class PlanStep(Row):
    operator: Byte
    progress: Byte


class PlanAssignment(Row):
    """The step of a squad's plan that one member has been assigned."""

    serial: int  # the plan's serial number; 0 for none
    step: int
    obeyed_at: Ticks  # when its task was last `obey`


class PlanSearch(Row):
    """A search for a plan. See `ai.goap.planner`."""

    owner: int
    used_at: Ticks
    first: int  # this and `room` give its range of `plan_nodes`
    room: int
    count: int
    open_count: int
    best: int  # the node that meets the goal, or NONE


class PlanNode(Row):
    cost: float
    parent: Int32
    operator: Byte
    depth: Byte
    is_beaten: bool  # a cheaper path to the same beliefs has been found
