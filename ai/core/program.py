"""All of a zone's brains as flat tables, which one compiled interpreter runs.

An *address* is an index into `code`; NONE stands for an expression that was left out.
"""

from enum import IntEnum, auto
from typing import Any

from world.core.constants import NONE
from world.jit import Int32, Row, Table, Tables, compiled

SPARE_INSTRUCTIONS = 4096  # at the end of `code`, for an expression from a scenario or from Python
OPENING_PAGE = -2  # in place of a page: the one that its dialogue would open with now


class Op(IntEnum):
    """Expressions run on a stack of floats. See `world.core.values` for what a float stands for."""

    RETURN = 0
    PUSH = auto()
    TERM = auto()  # takes `arity` arguments, and calls the term numbered `value`
    TERM_OF = auto()  # likewise, but asks it of the entity beneath them
    CALL = auto()  # as TERM_OF, but calls the Python routine numbered `value`
    SCAN = auto()  # takes an entity, a group and a reach. Its filter follows, and ends at `value`.
    PICK = auto()  # takes `arity` pairs of a value and a weight
    STASH = auto()  # moves `arity` values to `Scratch.extras`, and leaves how many
    DEGREE = auto()  # takes a number and a trapezoid's corners; `arity` has `fuzzy.sets.Hedge`s
    IT = auto()
    AND = auto()  # jumps to `value` if the top is false, and else drops it
    OR = auto()
    JUMP = auto()
    JUMP_UNLESS = auto()
    NOT = auto()
    CHECK = auto()  # fails unless the top is in the `RangeCheck` `arity`, whose limit is `value`
    ADD = auto()
    SUBTRACT = auto()
    MULTIPLY = auto()
    DIVIDE = auto()
    REMAINDER = auto()
    LESS = auto()
    AT_MOST = auto()
    GREATER = auto()
    AT_LEAST = auto()
    EQUAL = auto()
    UNEQUAL = auto()


class RangeCheck(IntEnum):
    """What a number is for, and so what an `Op.CHECK` does with one that is out of range.

    Use         Negative  Past the limit  Infinite  Unknown
    AMOUNT      0         clamped         fails     fails
    COUNT       0         fails           fails     fails
    WEIGHT      0         clamped         clamped   fails
    ESTIMATE              clamped         clamped   0, with a warning
    ARGUMENT              clamped         fails     fails
    EXACT                 fails           fails     fails
    HANDED_ON             fails           kept, with a warning
    """

    AMOUNT = 0  # such as seconds or damage, where the limit is as good as any more
    COUNT = auto()
    WEIGHT = auto()  # or a reach
    ESTIMATE = auto()  # a search's score, or a belief
    ARGUMENT = auto()
    EXACT = auto()
    PASS_THROUGH = auto()  # what takes it has its own answer to an unknown one, as `=` has
    TEXT = auto()  # the id of one that has been filled in, which is unknown if it is too long


class ScanOp(IntEnum):
    """What is made of the members that pass the filter."""

    ANY = 0
    COUNT = auto()
    NEAREST = auto()
    FURTHEST = auto()
    WEAKEST = auto()
    RANDOM = auto()
    EACH = auto()  # leaves them gathered, and gives where they begin


class Instruction(Row):
    op: Int32
    arity: Int32  # of a SCAN, which `ScanOp` it is
    value: float
    if_nobody: float  # the result, if the entity asked was never there
    if_dead: float  # and if it has gone


class SubjectHint(IntEnum):
    """What can be told of a step's subject before its arguments are worked out."""

    OTHER = 0
    TARGET = auto()
    SOURCE = auto()


class StepRow(Row):
    """One action of a sequence. Each argument is an address."""

    action: Int32
    sequence: Int32
    instant: bool
    for_each: bool  # `subject` gathers several
    about: Int32
    subject: Int32
    amount: Int32
    x: Int32
    y: Int32
    choice: Int32


class SequenceRow(Row):
    first_step: int
    step_count: int
    weight: int  # an address
    name: int  # the id of its text, if it is a choice that is learnt


class EventPatternRow(Row):
    event: int
    which: int


class RuleRow(Row):
    events: int  # their bits; 0 if it needs none
    condition: Int32  # with its `while`
    while_condition: Int32
    position: Int32  # among its state's rules, after those of the parents
    rank: Int32  # its own index; or, where one is picked at random, that of the first of them
    pick_count: Int32  # how many are picked among; 1 in the usual case
    insertion: Int32
    interrupts: bool
    once: bool
    continues: bool
    is_command: bool  # a command, so the client is told if its tasks fail
    only_goto: Int32  # the state, if it does nothing else and stands in a parent of that; or NONE
    cooldown: Int32
    weight: Int32
    first_sequence: Int32
    sequence_count: Int32
    first_pattern: Int32
    pattern_count: Int32
    learner: Int32  # or NONE
    timer: int  # the name of its cooldown's


class StateRow(Row):
    """States are listed each before its children, so those within one follow it, up to `end`."""

    first_link: int  # in `Program.chain`
    rule_count: int  # with its parents'
    think_ticks: int
    needs_upkeep: bool  # see `ai.brains.upkeep`
    selects: bool  # its children's conditions decide which of them the mob is in
    recovers: bool  # some rule can fire after a failure with no outside event
    listens: int
    name: int
    brain: int
    parent: int
    depth: int
    end: int
    start: int  # a child, or NONE
    condition: int
    entry: int  # a sequence
    exit: int


class InferenceRow(Row):
    members: int  # the address of what gathers them, or NONE
    condition: int
    sequence: int


class BrainRow(Row):
    root: int
    first_inference: int
    inference_count: int
    first_threshold: int  # in `Program.patterns`, in the order in which they would be crossed
    threshold_count: int
    first_command: int  # a players' brain has all the world's, in order
    first_mood: int
    mood_count: int
    first_learner: int
    learner_count: int
    first_search: int
    search_count: int
    first_network: int
    network_count: int
    first_belief: int
    belief_count: int
    first_operator: int
    operator_count: int
    first_goal: int
    goal_count: int


class CommandRow(Row):
    first_rule: int
    rule_count: int
    cooldown: int  # an address
    timer: int  # the name of that cooldown's
    while_dead: bool


class DialogueRow(Row):
    name: int
    first_page: int
    page_count: int


class PageRow(Row):
    dialogue: int
    rule: int  # has its condition and its actions
    text: int  # an address
    first_reply: int
    reply_count: int


class ReplyRow(Row):
    rule: int
    text: int
    following: int  # a page, AFRESH, or NONE
    otherwise: int


class MoodRow(Row):
    name: int  # of its variable
    default: float
    low: float  # its sets lie between these
    high: float
    is_crisp: bool  # they are single numbers
    first_set: int
    set_count: int
    first_fuzzy_rule: int
    fuzzy_rule_count: int


class FuzzySetRow(Row):
    """A fuzzy set: 0 up to a, 1 from b to c, and 0 from d."""

    a: float
    b: float
    c: float
    d: float


class FuzzyRuleRow(Row):
    """A fuzzy rule."""

    degree: int  # an address
    outcome: int  # among its mood's shapes


class LearnerRow(Row):
    name: int
    rule: int
    opponent: int  # these three are addresses
    per: int
    score: int
    rate: float
    explore: float


class SearchRow(Row):
    name: int
    score: int  # an address
    depth: int
    deeper: int
    round_ticks: int
    foes: int
    guesses: int
    stakes: float
    budget: int


class NetworkRow(Row):
    name: int
    first_input: int
    input_count: int
    first_output: int
    output_count: int
    first_layer: int
    layer_count: int  # 0 if it is untrained
    work: int


class NetworkInputRow(Row):
    value: int  # an address
    shift: float
    scale: float
    missing: float  # what stands for a value that is unknown or infinite


class NetworkOutputRow(Row):
    name: int
    condition: int
    sequence: int


class NetworkLayerRow(Row):
    first_weight: int  # each unit's bias, and then its weights
    width: int


class BeliefRow(Row):
    value: int  # an address


class OperatorRow(Row):
    name: int
    condition: int  # these three are addresses
    cost: int
    place: int
    sequence: int
    role: int  # a name; 0 for anyone of the squad; or NONE for the planner itself
    first_change: int
    change_count: int
    reads: int  # these three have a bit for each belief
    sets: int
    adds: int  # to which it adds a number that does not depend on them


class BeliefChangeRow(Row):
    belief: int
    value: int  # an address


class GoalRow(Row):
    name: int
    condition: int


class Program(Tables):
    brains: Table[BrainRow]
    states: Table[StateRow]
    chain: Table[int]  # for each state, the rules that apply in it
    rules: Table[RuleRow]
    patterns: Table[EventPatternRow]
    inferences: Table[InferenceRow]
    commands: Table[CommandRow]
    dialogues: Table[DialogueRow]
    pages: Table[PageRow]
    replies: Table[ReplyRow]
    sequences: Table[SequenceRow]
    steps: Table[StepRow]
    code: Table[Instruction]
    moods: Table[MoodRow]
    fuzzy_sets: Table[FuzzySetRow]
    fuzzy_rules: Table[FuzzyRuleRow]
    learners: Table[LearnerRow]
    searches: Table[SearchRow]
    networks: Table[NetworkRow]
    senses: Table[NetworkInputRow]
    outputs: Table[NetworkOutputRow]
    layers: Table[NetworkLayerRow]
    weights: Table[float]
    beliefs: Table[BeliefRow]
    operators: Table[OperatorRow]
    changes: Table[BeliefChangeRow]
    goals: Table[GoalRow]


@compiled
def find_by_name(table: Table[Any], first: int, count: int, name: int) -> int:
    """The index of the row of that name in one brain's run of rows, or NONE."""
    for index in range(first, first + count):
        if table[index].name == name:
            return index
    return NONE
