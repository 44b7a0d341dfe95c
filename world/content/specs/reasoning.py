"""YAML models of a brain's fuzzy logic, learning, minimax searches, GOAP and neural networks."""

from itertools import pairwise
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from world.core.values import MAX_AMOUNT
from world.parsing.schema import Actions, Amount, Expression, Integer, Name, Number, Source, Spec

MAX_FUZZY = 32  # fuzzy values in one brain
MAX_SETS = 16
MAX_FUZZY_RULES = 64
MAX_SEARCHES = 16
MAX_SEARCH_ENEMIES = 4
MAX_SEARCH_DEPTH = 32
MAX_GUESSES = 64
MAX_BELIEFS = 16
MAX_OPERATORS = 32  # a task keeps one bit for each
MAX_GOALS = 32
MAX_NETWORKS = 8
MAX_SENSES = 32
MAX_OUTPUTS = 16
MAX_HIDDEN_LAYERS = 3
MAX_LAYER_WIDTH = 64
MAX_LEARNERS = 8  # rules with `learn` in one brain

CHOICE = "choice"  # the column of a network's training examples that holds the decision
OWN_COLUMNS = "format", "run"  # the columns that every file of examples has

Bounded = Annotated[Number, Field(ge=-MAX_AMOUNT, le=MAX_AMOUNT)]
Share = Annotated[Number, Field(ge=0, le=1)]


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _a_shape(points: list[float]) -> list[float]:
    if len(points) == 2 and points[0] == points[1]:
        raise ValueError("a ramp needs two different numbers")
    if len(points) > 2 and (any(a > b for a, b in pairwise(points)) or points[0] == points[-1]):
        raise ValueError("the corners of a triangle or a trapezoid should rise from left to right")
    return points


FuzzySet = Annotated[
    list[Bounded],
    Field(min_length=1, max_length=4),
    BeforeValidator(_as_list, json_schema_input_type=float | list[float]),
    AfterValidator(_a_shape),
]


class FuzzyRuleSpec(Spec):
    placeholder = {"when": "false", "then": "?"}

    when: Expression
    """A fuzzy condition, such as `health is low and not gap is wide`. An ordinary condition counts
    as 0 or 1.
    """
    then: Name
    """The set that the rule votes for. It must be one of this value's own `sets`."""


class FuzzySpec(Spec):
    placeholder = {"of": "0", "sets": {"?": 0}}

    of: Expression | None = None
    """The number that the sets describe. The default is the term or variable with the same name as
    this fuzzy value.
    """
    sets: Annotated[dict[Name, FuzzySet], Field(min_length=1, max_length=MAX_SETS)]
    """The fuzzy sets, by name. `[a, b]` is a ramp from 0 at a to 1 at b and beyond. `[a, b, c]` is
    a triangle, and `[a, b, c, d]` is a trapezoid. A single number is a set of just that number.
    """
    rules: Annotated[list[FuzzyRuleSpec], Field(max_length=MAX_FUZZY_RULES)] = []
    """In place of `of`, rules that make this value a mood: a variable that is recalculated at each
    think.
    """
    default: Bounded = 0
    """A mood's value while none of its rules is true to any degree."""

    @model_validator(mode="after")
    def _input_or_mood(self) -> Self:
        if self.rules and self.of is not None:
            raise ValueError("a fuzzy value has `of` or `rules`, not both")
        if self.rules and len({len(each) == 1 for each in self.sets.values()}) > 1:
            raise ValueError("a mood's sets are all shapes, or all single numbers")
        return self


class LearningSpec(Spec):
    """How a rule's choices learn. A bare name is short for `{name: ...}`."""

    placeholder = {"name": "?"}

    name: Name
    """The name of the lesson. All mobs of one kind in a zone share what is learnt."""
    opponent: Expression = "target"
    """The entity that the choice is made against. `per` and `score` refer to it as `it`."""
    per: Expression = "it.kind"
    """An expression that gives a name or a text, such as `it.worn(body)`. The mob learns separately
    for each value.
    """
    score: Expression = "-it.health"
    """A number to maximise. A choice's reward is how much this rises, from when the choice is
    picked until its tasks end.
    """
    rate: Annotated[Number, Field(gt=0, le=1)] = 0.2
    """The learning rate: how far each reward moves the expected reward of that choice."""
    explore: Share = 0.1
    """The fraction of its weight that the worst choice keeps."""

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, data: Any) -> Any:
        return {"name": data} if isinstance(data, str) else data


class SearchSpec(Spec):
    score: Expression = "health / 10 - it.health"
    """How good a predicted position is for the mob. `it` is the enemy. With several enemies, the
    score is the mean over them.
    """
    depth: Annotated[Integer, Field(ge=1, le=MAX_SEARCH_DEPTH)] = 4
    """How many moves to look ahead, counting both sides' moves. With 1, the mob scores only its own
    move.
    """
    deeper: Annotated[Integer, Field(ge=0, le=MAX_SEARCH_DEPTH)] | None = None
    """Extra moves to search while someone is casting, or is one round from death. The default is 2,
    or 0 with `depth: 1`.
    """
    round: Annotated[Number, Field(ge=0.05, le=10)] = 1
    """The length of a round in seconds. Each side makes one move in a round."""
    foes: Annotated[Integer, Field(ge=1, le=MAX_SEARCH_ENEMIES)] = 3
    """How many enemies the search considers: the mob's victim, and the nearest others on its threat
    list.
    """
    guesses: Annotated[Integer, Field(ge=0, le=MAX_GUESSES)] = 0
    """If above 0, the mob cannot see its enemies' long cooldowns. It guesses them this many times,
    and averages the results.
    """
    stakes: Amount = 1_000_000
    """The amount added to the score for a win, and subtracted for the mob's own death."""
    budget: Annotated[Integer, Field(ge=1, le=MAX_AMOUNT)] = 2000
    """The work allowed for choosing one move, at about 1 for each position. When it runs out, the
    search uses the last depth that it completed.
    """


class OperatorSpec(Spec):
    placeholder = {"effect": "", "do": ""}

    when: Expression | None = None
    """The precondition: a condition on the brain's `beliefs`."""
    effect: Actions
    """How the operator is expected to change the beliefs: `wood += 1; axe = false`."""
    cost: Expression = "1"
    """The operator's cost to the planner, usually in seconds. It may depend on the beliefs."""
    at: Expression | None = None
    """A place to walk to first. The seconds that a straight walk would take are added to the
    cost.
    """
    by: Name | None = None
    """In a squad's brain, the role of the member who carries out the operator, or `anyone`."""
    do: Actions
    """The actions that carry out the operator."""


class OutputSpec(Spec):
    """One output of a neural network. Bare actions are short for `{do: ...}`."""

    placeholder = {"do": ""}

    do: Actions
    """The actions to run when the network picks this choice."""
    when: Expression | None = None
    """A condition. If it is false, the network's next best choice is taken instead."""

    @model_validator(mode="before")
    @classmethod
    def _from_actions(cls, data: Any) -> Any:
        return {"do": data} if isinstance(data, str | list) else data


Width = Annotated[Integer, Field(ge=1, le=MAX_LAYER_WIDTH)]


class NetworkSpec(Spec):
    placeholder = {"senses": {"a": "0"}, "choices": {"a": "", "b": ""}, "weights": "?"}

    senses: Annotated[dict[Name, Expression], Field(min_length=1, max_length=MAX_SENSES)]
    """The network's inputs, by name. Each is a numeric expression or a condition."""
    choices: Annotated[dict[Name, OutputSpec], Field(min_length=2, max_length=MAX_OUTPUTS)]
    """The network's outputs, by name."""
    hidden: Annotated[list[Width], Field(max_length=MAX_HIDDEN_LAYERS)] = [16]
    """The width of each hidden layer. There can be up to 3 layers, each up to 64 wide."""
    weights: Source
    """The JSON file of weights that `teem train` or `teem evolve` writes. The path is relative to
    this YAML file.
    """

    @model_validator(mode="after")
    def _senses_can_be_columns(self) -> Self:
        if taken := [name for name in self.senses if name in (CHOICE, *OWN_COLUMNS)]:
            raise ValueError(
                f"a sense cannot be called {taken[0]!r}, because training examples have a column "
                "of that name; rename it"
            )
        return self


Fuzzies = Annotated[dict[Name, FuzzySpec], Field(max_length=MAX_FUZZY)]
Searches = Annotated[dict[Name, SearchSpec], Field(max_length=MAX_SEARCHES)]
Beliefs = Annotated[dict[Name, Expression], Field(max_length=MAX_BELIEFS)]
Operators = Annotated[dict[Name, OperatorSpec], Field(max_length=MAX_OPERATORS)]
Goals = Annotated[dict[Name, Expression], Field(max_length=MAX_GOALS)]
Networks = Annotated[dict[Name, NetworkSpec], Field(max_length=MAX_NETWORKS)]

# The keys of a brain that hold these models by name, each with its limit after `extends` is
# applied.
REASONING_LIMITS = {
    "fuzzy": MAX_FUZZY,
    "searches": MAX_SEARCHES,
    "beliefs": MAX_BELIEFS,
    "operators": MAX_OPERATORS,
    "goals": MAX_GOALS,
    "networks": MAX_NETWORKS,
}
