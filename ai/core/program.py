"""A zone's brains as flat tables, which one compiled interpreter runs.

An *address* is an index into `code`. The address NONE stands for an omitted expression.
"""

from enum import IntEnum, auto
from typing import Any

from world.core.constants import NONE
from world.jit import Int32, Row, Table, Tables, compiled

SPARE_INSTRUCTIONS = 4096  # free room at the end of `code`, for a scenario's or Python's expression
PERFORM_REQUEST = -1  # in place of a routine's number, in a call to Python
OPENING_PAGE = -2  # in place of a page: whichever page the dialogue would open with now


class Op(IntEnum):
    """The instruction set. Expressions run on a stack of floats.

    See `world.core.values` for how a float encodes each type of value.
    """

    RETURN = 0
    PUSH = auto()
    TERM = auto()  # takes `arity` arguments, and calls the term numbered `value`
    TERM_OF = auto()  # like TERM, but for the entity beneath the arguments
    CALL = auto()  # like TERM_OF, but calls the Python routine numbered `value`
    SCAN = auto()  # takes an entity, a group and a reach. Its filter follows, and ends at `value`.
    PICK = auto()  # takes `arity` pairs of a value and a weight
    STASH = auto()  # moves `arity` values to `Scratch.extras`, and pushes their count
    DEGREE = auto()  # takes a number and a trapezoid's corners; `arity` holds `Hedge`s
    UNDER = auto()  # puts `value` beneath the top `arity` values
    IT = auto()
    AND = auto()  # jumps to `value` if the top is false, and otherwise pops it
    OR = auto()
    JUMP = auto()
    JUMP_UNLESS = auto()
    NOT = auto()
    CHECK = auto()  # applies the `RangeCheck` numbered `arity` to the top; `value` is the limit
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
    """What a number is used for, which decides how `Op.CHECK` treats one that is out of range.

    Use           Negative  Past the limit  Infinite  Unknown
    AMOUNT        0         clamped         fails     fails
    COUNT         0         fails           fails     fails
    WEIGHT        0         clamped         clamped   fails
    ESTIMATE                clamped         clamped   0, with a warning
    ARGUMENT                clamped         fails     fails
    EXACT                   fails           fails     fails
    PASS_THROUGH            fails           kept, with a warning
    """

    AMOUNT = 0  # such as seconds or damage, where the limit is as good as any larger value
    COUNT = auto()
    WEIGHT = auto()  # also a search radius
    ESTIMATE = auto()  # a search's score, or a belief
    ARGUMENT = auto()
    EXACT = auto()
    PASS_THROUGH = auto()  # the receiver handles an unknown value itself, as `=` does
    TEXT = auto()  # the id of a filled-in template, which is unknown if the text is too long


class ScanOp(IntEnum):
    """How a SCAN reduces the members that pass its filter."""

    ANY = 0
    COUNT = auto()
    NEAREST = auto()
    FURTHEST = auto()
    WEAKEST = auto()
    RANDOM = auto()
    EACH = auto()  # leaves the members gathered, and returns where they begin


class Instruction(Row):
    op: Int32
    arity: Int32  # for a SCAN, its `ScanOp`
    value: float
    if_nobody: float  # the result if the entity is nobody
    if_dead: float  # the result if the entity has died or gone


class SubjectHint(IntEnum):
    """What is known about a step's subject before its arguments are evaluated."""

    OTHER = 0
    TARGET = auto()
    SOURCE = auto()


class StepRow(Row):
    """One action of a sequence. Each argument is an address."""

    action: Int32
    sequence: Int32
    instant: bool
    for_each: bool  # `subject` gathers several
    about: Int32  # a `SubjectHint`
    subject: Int32
    amount: Int32
    x: Int32
    y: Int32
    choice: Int32


class SequenceRow(Row):
    first_step: int
    step_count: int
    weight: int  # an address
    name: int  # the id of its text, if it is a choice of a rule that learns


class EventPatternRow(Row):
    event: int
    which: int


class RuleRow(Row):
    events: int  # a bit for each event that it fires on; 0 if it needs no event
    condition: Int32  # includes its `while`
    while_condition: Int32
    position: Int32  # among its state's rules, after those of the parents
    rank: Int32  # its own index; in a `pick: random` group, the index of the group's first rule
    pick_count: Int32  # how many rules are in that group; usually 1
    insertion: Int32
    interrupts: bool
    once: bool
    continues: bool
    is_command: bool  # the client is told if its tasks fail
    # The state that it goes to, if it does nothing else and is written in a parent of that state;
    # otherwise NONE.
    only_goto: Int32
    cooldown: Int32
    weight: Int32
    first_sequence: Int32
    sequence_count: Int32
    first_pattern: Int32
    pattern_count: Int32
    learner: Int32  # or NONE
    timer: int  # the name of its cooldown timer


class StateRow(Row):
    """A state. States are listed parents first, so its descendants follow it, up to `end`."""

    first_link: int  # in `Program.chain`
    rule_count: int  # including its parents' rules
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
    members: int  # the address of the expression that gathers its members, or NONE
    condition: int
    sequence: int


class BrainRow(Row):
    root: int
    first_inference: int
    inference_count: int
    first_threshold: int  # in `Program.patterns`, in the order in which they would be crossed
    threshold_count: int
    first_command: int  # a player's brain has all the world's commands, in order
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
    timer: int  # the name of its cooldown timer
    while_dead: bool


class DialogueRow(Row):
    name: int
    first_page: int
    page_count: int


class PageRow(Row):
    dialogue: int
    rule: int  # holds the page's condition and actions
    text: int  # an address
    first_reply: int
    reply_count: int


class ReplyRow(Row):
    rule: int
    text: int
    following: int  # a page, OPENING_PAGE, or NONE
    otherwise: int


class MoodRow(Row):
    name: int  # the name of its variable
    default: float
    low: float  # its sets lie between `low` and `high`
    high: float
    is_crisp: bool  # its sets are single numbers
    first_set: int
    set_count: int
    first_fuzzy_rule: int
    fuzzy_rule_count: int


class FuzzySetRow(Row):
    """A trapezoidal fuzzy set: 0 up to a, 1 from b to c, and 0 from d on."""

    a: float
    b: float
    c: float
    d: float


class FuzzyRuleRow(Row):
    """A fuzzy rule: the degree to which it applies, and the set that it concludes."""

    degree: int  # an address
    outcome: int  # an index among its mood's fuzzy sets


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
    missing: float  # used in place of a value that is unknown or infinite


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
    role: int  # a role's name; 0 for any squad member; or NONE for the planner itself
    first_change: int
    change_count: int
    reads: int  # these three have a bit for each belief
    sets: int
    adds: int  # the beliefs to which it adds a number that does not depend on beliefs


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
    """Return the index of the row with that name among `count` rows from `first`, or NONE."""
    for index in range(first, first + count):
        if table[index].name == name:
            return index
    return NONE
