"""TODO."""

from enum import IntEnum, auto
from typing import Annotated

from world.jit import Byte, Int32, Row
from world.state.fields import StoredAs, Ticks

MAX_PLAN_STEPS = 32
QUICK_STATES = 256  # that a plan may reach before it needs the long desk
LONG_STATES = 4096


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
    """A search for a plan. See `ai.goap.planner`."""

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
