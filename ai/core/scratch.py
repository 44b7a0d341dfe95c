"""Working memory for the current think, and the debug trace of watched mobs.

Nothing here is state: it is never saved.
"""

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
from world.state.records.clock import Count

STACK_DEPTH = 2048  # more than the deepest expression with the longest lists of arguments
MAX_CANDIDATES = 32  # nearby bodies, or candidate velocities
MAX_UNITS = 64  # per network layer; at least as many as a mood's sets or a brain's beliefs
COSTLY_CALL_WORK = 20  # the work charged for calling Python, or for gathering a group
MAX_TRACE_ENTRIES = 65_536  # per step
TRACE_ENTRIES_PER_ROW = 64  # which makes that limit lower in a small zone
MAX_PROBLEMS = 64  # distinct problems per step


class ThinkContext(Row):
    """The context that the expressions being evaluated share."""

    source: int  # these four describe the event being handled
    which: int
    detail: float
    queued: int  # its index in the event pool
    it: int
    top: int  # the first free index of the stack
    nearest_for: int  # the row whose nearest enemy is known, or NONE
    nearest_enemy: int
    failed: int  # the `Outcome` with which a script or an `Op.CHECK` failed, or 0
    tracing: bool
    is_command_fresh: bool  # `Scratch.arguments` belong to a command that has just arrived
    work: int  # members gathered by nested group queries; see `ai.queries.groups`
    steer_target: int  # the row of the entity that the steering body is heading for
    subtask: int  # a sequence; see `Outcome.SUBTASK`
    python: int  # the address of `ai.scripting.bridge.ScriptBridge`'s callback
    game_callback: int  # the address of `ai.scripting.game_adapter.GameAdapter`'s callback
    extra_work: int  # a running total of work other than instructions; see `ai.core.work_budget`
    # These describe the sequence that is being started:
    origin: int
    step: int
    slot: int  # where its next task goes
    eager: bool  # none of its actions has had to wait yet
    acted: bool  # one of its actions has been done
    payer: int  # the entity that has paid it in marked items; see `world.gameplay.item_exchange`


class TraceType(IntEnum):
    THINK = 0
    VALUE = auto()  # number: an address
    VERDICT = auto()  # number: a rule; value: an `ai.brains.rule_checks.Verdict`
    FIRED = auto()  # number: a rule; value: the sequence
    ENDED = auto()  # number: a rule whose `while` is no longer true
    STATE_TRIED = auto()  # number: a state; value: whether its condition held
    SELECTED = auto()  # number: a state
    INFERRED = auto()  # number: an inference that changed the facts; value: `it`
    FAILED = auto()  # number: an action; value: the outcome
    SCORED = auto()  # number: an option of the decision that is traced next; value: its score
    BOUNDED = auto()  # like SCORED, but the value is only an upper bound
    SEARCHED = auto()  # number: the move
    CONSULTED = auto()  # number: an output; value: its network
    INPUT = auto()  # number: a network input or a belief; value: its value
    PLANNED = auto()  # number: a goal; value: the cost. Its steps come first, as SCORED.
    PLAN_FAILED = auto()  # number: an operator's name; value: a `PlanFailure`
    LEARNT = auto()  # number: a lesson; value: the outcome


class TraceEntry(Row):
    row: int
    what: int
    number: int
    value: float


class ProblemEntry(Row):
    """A recorded run-time error. See `ai.core.problems`."""

    problem: int
    site: int
    index: int
    value: float
    kind: int
    kind_of_it: int


class BrainCost(Row):
    """What one kind's brain has cost so far, for metrics. Its totals never affect a step."""

    thoughts: int
    instructions: int
    route_work: int


class NearbyBody(Row):
    """A neighbour, with its position relative to the body that is steering."""

    row: int
    dx: float
    dy: float
    square: float  # the squared distance
    vx: float
    vy: float
    radii: float


class BodyHeading(Row):
    """The fields that steering reads from a neighbour.

    They are copied here because a crowd's whole rows would not stay in the CPU cache.
    """

    kind: Int32  # NONE unless it is a living player or mob
    dx: Float32  # its walking direction: a unit vector, or zero
    dy: Float32


class Force(IntEnum):
    WISH = 0
    SEPARATION = auto()
    ALIGNMENT = auto()
    COHESION = auto()
    OBSTACLES = auto()
    ATTRACTORS = auto()


class Scratch(Tables):
    context: ThinkContext
    stack: Table[float]
    instant_task: Task  # an action that runs at once, without being queued
    external_task: Task  # an action from a command or a script
    arguments: Table[float]
    extras: Table[float]  # the arguments of an action that has more than a task has fields for
    parts: Table[ExchangeRow]
    costs: Table[float]  # the costs of the ability that is being paid for
    beliefs: Table[float]  # the beliefs that an operator or a goal is being tested against
    work_rows: Slots[float]  # two rows: a network's alternate layers, or other short lists
    is_door_shut: Table[bool]  # by door, as the meshes currently have it; see `ai.movement.doors`
    spread: Table[float]  # by influence cell; all 0 except while a layer is being spread
    flooded: Table[int]  # for `ai.navigation.graphs.grid`
    headings: Table[BodyHeading]  # by row; empty unless some kind steers or gives way
    nearest: Table[NearbyBody]
    penalties: Table[float]  # by candidate velocity; see `ai.steering.avoidance`
    forces: Table[Waypoint]  # by `Force`
    last_forces: Slots[Waypoint]  # [force, row], kept only for watched mobs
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
        context=new_row(ThinkContext),
        stack=new_table(float, STACK_DEPTH),
        instant_task=new_row(Task),
        external_task=new_row(Task),
        arguments=new_table(float, MAX_ARGUMENTS),
        extras=new_table(float, 4 * MAX_PARTS),
        parts=new_table(ExchangeRow, MAX_PARTS),
        costs=new_table(float, MAX_COSTS),
        beliefs=new_table(float, MAX_UNITS),
        work_rows=new_slots(float, 2, MAX_UNITS),
        is_door_shut=new_table(bool, doors),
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
        trace_entries=new_table(TraceEntry, min(MAX_TRACE_ENTRIES, TRACE_ENTRIES_PER_ROW * rows)),
        trace_count=new_row(Count),
        problems=new_table(ProblemEntry, MAX_PROBLEMS),
        problem_count=new_row(Count),
    )


@compiled
def begin_think(scratch: Scratch, row: int) -> None:
    context = scratch.context
    context.source, context.detail, context.nearest_for, context.work = 0, 0.0, -1, 0
    context.which = context.payer = 0
    context.tracing, context.failed, context.is_command_fresh = scratch.watched[row], 0, False


@compiled
def trace(scratch: Scratch, row: int, what: TraceType, number: int, value: float) -> None:
    """Record a trace entry. For a mob that is not watched, this costs one test of a flag."""
    if scratch.context.tracing and scratch.trace_count.count < len(scratch.trace_entries):
        entry = scratch.trace_entries[scratch.trace_count.count]
        entry.row, entry.what, entry.number, entry.value = (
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
    """Record a trace entry for a watched mob, even while tracing is off for a long search."""
    tracing, scratch.context.tracing = scratch.context.tracing, scratch.watched[row]
    trace(scratch, row, what, number, value)
    scratch.context.tracing = tracing
