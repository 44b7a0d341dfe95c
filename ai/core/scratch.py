"""Scratch for the thought in progress, and the trace of those who are watched. None is state."""

from enum import IntEnum, auto

from ai.navigation.graphs.grid import MAX_FLOODED
from world.catalog.defs.places import Waypoint
from world.core.values import MAX_ARGUMENTS, MAX_COSTS
from world.gameplay.item_exchange import MAX_PARTS, ExchangeRow
from world.jit import (
    Float32,
    Int32,
    Row,
    Slots,
    Table,
    Tables,
    compiled,
    new_row,
    new_slots,
    new_table,
)
from world.state.records.brains import Task
from world.state.zone import Count

STACK_DEPTH = 2048  # more than the deepest expression with the longest lists of arguments
MAX_CANDIDATES = 32  # neighbours, or velocities
MAX_UNITS = 64  # of a layer of a network; and no fewer than a mood's sets or a brain's beliefs
COSTLY_CALL_WORK = 20  # of calling Python, or of gathering a group
MAX_TRACE_ENTRIES = 65_536  # in one step; see `TraceEntry`
MAX_PROBLEMS = 64  # different ones, in one step


class ThinkContext(Row):
    """What the expressions now being evaluated share."""

    source: int  # of the event in hand
    which: int
    detail: float
    queued: int  # its index in the pool
    it: int
    top: int  # where the stack is free
    nearest_for: int  # the row whose nearest enemy is known, or NONE
    nearest_enemy: int
    failed: int  # why a script or an `Op.CHECK` has, as an `Outcome`; or 0
    tracing: bool
    is_command_fresh: bool  # `arguments` are those of a command that has just come
    work: int  # members gathered within another gathering; see `ai.queries.groups`
    steer_target: int  # the row of whom the body that is steering makes for
    subtask: int  # a sequence; see `Outcome.ERRAND`
    python: int  # the address of `ai.scripting.bridge.ScriptBridge`'s callback
    game_callback: int  # and of `ai.scripting.game_adapter.GameAdapter`'s
    extra_work: (
        int  # the work of all that is more than instructions, ever; see `ai.core.work_budget`
    )
    # Of the sequence that is being begun:
    origin: int
    step: int
    slot: int  # where its next task goes
    eager: bool  # nothing of it has had to wait yet
    acted: bool  # something of it has been done
    payer: int  # who has paid it in marked items; see `world.gameplay.item_exchange`


class TraceType(IntEnum):
    THINK = 0
    VALUE = auto()  # number: an address
    VERDICT = auto()  # number: a rule; value: an `ai.brains.rule_checks.Verdict`
    FIRED = auto()  # number: a rule; value: the sequence
    ENDED = auto()  # number: a rule, whose `while` has stopped holding
    STATE_TRIED = auto()  # number: a state; value: whether its condition held
    SELECTED = auto()  # number: a state
    INFERRED = auto()  # number: an inference that changed the facts; value: `it`
    FAILED = auto()  # number: an action; value: the outcome
    SCORED = auto()  # number: an option of the next of the two below; value: its worth
    BOUNDED = auto()  # likewise, but it is worth at most that
    SEARCHED = auto()  # number: the move
    CONSULTED = auto()  # number: an output; value: its network
    INPUT = auto()  # number: a sense or a belief; value: what it is
    PLANNED = auto()  # number: a goal; value: the cost. Its steps have come as WEIGHED.
    PLAN_FAILED = (
        auto()
    )  # number: an operator's name; value: a `world.state.records.goap.PlanFailure`
    LEARNT = auto()  # number: a lesson; value: the outcome


class TraceEntry(Row):
    row: int
    what: int
    number: int
    value: float


class ProblemEntry(Row):
    """See `ai.core.problems`."""

    problem: int
    site: int
    index: int
    value: float
    kind: int
    kind_of_it: int


class BrainCost(Row):
    """What one kind's brain has cost so far, for metrics. No step reads it."""

    thoughts: int
    instructions: int
    route_work: int


class NearbyBody(Row):
    """A body, as it is from another."""

    row: int
    dx: float
    dy: float
    square: float  # of its distance
    vx: float
    vy: float
    radii: float


class BodyHeading(Row):
    """What steering asks of a neighbour. In a crowd, its whole rows would not stay in the cache."""

    kind: Int32  # NONE unless it is a living player or mob
    dx: Float32  # the way that it walks: of length 1, or 0
    dy: Float32


class Force(IntEnum):
    WISH = 0
    SEPARATION = auto()
    ALIGNMENT = auto()
    COHESION = auto()
    OBSTACLES = auto()
    ATTRACTORS = auto()


class Scratch(Tables):
    thought: ThinkContext
    stack: Table[float]
    draft: Task  # an action that is done at once
    order: Task  # one from a command or a script
    arguments: Table[float]
    extras: Table[float]  # of an action with more arguments than a task has fields
    parts: Table[ExchangeRow]
    costs: Table[float]  # of the ability that is being paid for
    beliefs: Table[float]  # the beliefs that an operator or a goal is being asked about
    units: Slots[float]  # [0 or 1, unit]: a network's layers in turn; or other short lists
    is_shut: Table[bool]  # by door, as the meshes have it; see `ai.movement.doors`
    spread: Table[float]  # by cell of influence; all 0 between spreadings
    flooded: Table[int]  # for `ai.navigation.graphs.grid`
    headings: Table[BodyHeading]  # by row, in a zone where any steers or gives way
    nearest: Table[NearbyBody]
    penalties: Table[float]  # of the velocities that a body might give way by
    forces: Table[Waypoint]  # by `Force`
    last_forces: Slots[Waypoint]  # [force, row], of those who are watched
    near_players: Table[bool]  # by cell of the grid
    brain_costs: Table[BrainCost]  # by kind
    watched: Table[bool]  # by row
    trace_entries: Table[TraceEntry]
    trace_count: Count
    problems: Table[ProblemEntry]
    problem_count: Count


def new_scratch(
    rows: int, doors: int, cells: int, kinds: int, grid_cells: int, steers: bool
) -> Scratch:
    return Scratch(
        thought=new_row(ThinkContext),
        stack=new_table(float, STACK_DEPTH),
        draft=new_row(Task),
        order=new_row(Task),
        arguments=new_table(float, MAX_ARGUMENTS),
        extras=new_table(float, 4 * MAX_PARTS),
        parts=new_table(ExchangeRow, MAX_PARTS),
        costs=new_table(float, MAX_COSTS),
        beliefs=new_table(float, MAX_UNITS),
        units=new_slots(float, 2, MAX_UNITS),
        is_shut=new_table(bool, doors),
        spread=new_table(float, cells),
        flooded=new_table(int, MAX_FLOODED if cells else 0),
        headings=new_table(BodyHeading, rows * steers),
        nearest=new_table(NearbyBody, MAX_CANDIDATES),
        penalties=new_table(float, MAX_CANDIDATES),
        forces=new_table(Waypoint, len(Force)),
        last_forces=new_slots(Waypoint, len(Force), rows),
        near_players=new_table(bool, grid_cells),
        brain_costs=new_table(BrainCost, kinds),
        watched=new_table(bool, rows),
        trace_entries=new_table(TraceEntry, MAX_TRACE_ENTRIES),
        trace_count=new_row(Count),
        problems=new_table(ProblemEntry, MAX_PROBLEMS),
        problem_count=new_row(Count),
    )


@compiled
def begin_think(scratch: Scratch, row: int) -> None:
    thought = scratch.thought
    thought.source, thought.detail, thought.nearest_for, thought.work = 0, 0.0, -1, 0
    thought.which = thought.payer = 0
    thought.tracing, thought.failed, thought.is_command_fresh = scratch.watched[row], 0, False


@compiled
def trace(scratch: Scratch, row: int, what: TraceType, number: int, value: float) -> None:
    """For a mob that nobody watches, this is one test of a flag."""
    if scratch.thought.tracing and scratch.trace_count.count < len(scratch.trace_entries):
        trace_count = scratch.trace_entries[scratch.trace_count.count]
        trace_count.row, trace_count.what, trace_count.number, trace_count.value = (
            row,
            what,
            number,
            value,
        )
        scratch.trace_count.count += 1


@compiled
def trace_if_watched(
    scratch: Scratch, row: int, what: TraceType, number: int, value: float
) -> None:
    """Even in the middle of work that is too long to trace."""
    tracing, scratch.thought.tracing = scratch.thought.tracing, scratch.watched[row]
    trace(scratch, row, what, number, value)
    scratch.thought.tracing = tracing
