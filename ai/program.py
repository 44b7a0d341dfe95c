"""All of a world's brains as flat tables, which one compiled interpreter runs."""

from enum import IntEnum, auto

from world.compiled import Row, Table, Tables

STACK_DEPTH = 64


class Op(IntEnum):
    """Expressions run on a stack of floats. Truths are 0 and 1; entities are handles."""

    RETURN = 0
    PUSH = auto()
    TERM = auto()  # takes two arguments, and calls the term numbered `value`
    AND = auto()  # jumps to `value` if the top is false, and else drops it
    OR = auto()
    NOT = auto()
    ADD = auto()
    SUBTRACT = auto()
    MULTIPLY = auto()
    DIVIDE = auto()
    LESS = auto()
    AT_MOST = auto()
    GREATER = auto()
    AT_LEAST = auto()
    EQUAL = auto()
    UNEQUAL = auto()


class Instruction(Row):
    op: int
    value: float


class Step(Row):
    """One action of a sequence. Each argument is the address of an expression, or NONE."""

    action: int
    subject: int
    amount: int
    x: int
    y: int
    choice: int


class Sequence(Row):
    first_step: int
    step_count: int
    opens_with_goto: int  # the state, or NONE


class Rule(Row):
    events: int  # their bits; 0 if it needs none
    condition: int  # an address, or NONE
    sequence: int
    insertion: int
    interrupts: bool


class State(Row):
    first_rule: int
    rule_count: int
    entry: int  # a sequence
    listens: int
    think_ticks: int
    recovers: bool  # some rule can fire after a failure with no outside event


class Thought(Row):
    """Scratch: what the expressions now being evaluated share."""

    source: int
    nearest_enemy: int  # NONE until some expression asks


class Program(Tables):
    starting_states: Table[int]  # by brain
    states: Table[State]
    rules: Table[Rule]
    sequences: Table[Sequence]
    steps: Table[Step]
    code: Table[Instruction]
    thought: Thought
    stack: Table[float]
