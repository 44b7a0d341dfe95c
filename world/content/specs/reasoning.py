"""A brain's fuzzy values, searches, operators and networks, as a world's files give them."""

from itertools import pairwise
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from world.core.values import MAX_AMOUNT
from world.parsing.schema import Actions, Amount, Expression, Integer, Name, Number, Source, Spec

MAX_FUZZY = 32  # values of one brain
MAX_SETS = 16
MAX_FUZZY_RULES = 64
MAX_SEARCHES = 16
MAX_SEARCH_ENEMIES = 4
MAX_SEARCH_DEPTH = 32
MAX_GUESSES = 64
MAX_BELIEFS = 16
MAX_OPERATORS = 32  # a task keeps a bit for each
MAX_GOALS = 32
MAX_NETWORKS = 8
MAX_SENSES = 32
MAX_OUTPUTS = 16
MAX_HIDDEN_LAYERS = 3
MAX_LAYER_WIDTH = 64
MAX_LEARNERS = 8  # rules of one brain

CHOICE = "choice"  # the column of a network's examples that has what was decided
OWN_COLUMNS = "format", "run"  # of any file of examples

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
    """Such as `health is low and not gap is wide`. A plain condition counts as 0 or 1."""
    then: Name
    """One of this value's own sets."""


class FuzzySpec(Spec):
    placeholder = {"of": "0", "sets": {"?": 0}}

    of: Expression | None = None
    """The number that its sets describe. By default, the term or variable of its own name."""
    sets: Annotated[dict[Name, FuzzySet], Field(min_length=1, max_length=MAX_SETS)]
    """By name. `[a, b]` is a ramp from 0 at a to 1 at b and beyond, `[a, b, c]` a triangle,
    `[a, b, c, d]` a trapezoid, and one number just that number."""
    rules: Annotated[list[FuzzyRuleSpec], Field(max_length=MAX_FUZZY_RULES)] = []
    """In place of `of`: they make it a mood, a variable that is worked out at each think."""
    default: Bounded = 0
    """A mood's value while none of its rules holds at all."""

    @model_validator(mode="after")
    def _input_or_mood(self) -> Self:
        if self.rules and self.of is not None:
            raise ValueError("a fuzzy value has `of` or `rules`, not both")
        if self.rules and len({len(each) == 1 for each in self.sets.values()}) > 1:
            raise ValueError("a mood's sets are all shapes, or all single numbers")
        return self


class LearningSpec(Spec):
    """A bare name is short for `{name: ...}`."""

    placeholder = {"name": "?"}

    name: Name
    """Of the lesson. All mobs of one kind in a zone share it."""
    opponent: Expression = "target"
    """Whom the choice is against. The next two call that one `it`."""
    per: Expression = "it.kind"
    """A name or a text. Opponents for whom it differs are learnt apart: `it.worn(body)`."""
    score: Expression = "-it.health"
    """A choice's outcome is how far this rises, from when it is drawn until its tasks end."""
    rate: Annotated[Number, Field(gt=0, le=1)] = 0.2
    """How far each outcome moves what is expected of that choice."""
    explore: Share = 0.1
    """The share of its weight that the worst choice keeps."""

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, data: Any) -> Any:
        return {"name": data} if isinstance(data, str) else data


class SearchSpec(Spec):
    score: Expression = "health / 10 - it.health"
    """How good a predicted moment is for the mob. `it` is the foe; with several, this is the mean
    over them."""
    depth: Annotated[Integer, Field(ge=1, le=MAX_SEARCH_DEPTH)] = 4
    """Moves to look ahead, counting each side's. With 1 it scores only its own."""
    deeper: Annotated[Integer, Field(ge=0, le=MAX_SEARCH_DEPTH)] | None = None
    """Further moves while someone is casting, or is one round from death: 2, or with `depth: 1`
    none."""
    round: Annotated[Number, Field(ge=0.05, le=10)] = 1
    """The seconds in which each side makes one move."""
    foes: Annotated[Integer, Field(ge=1, le=MAX_SEARCH_ENEMIES)] = 3
    """How many it allows for: its victim, and the nearest others on its threat table."""
    guesses: Annotated[Integer, Field(ge=0, le=MAX_GUESSES)] = 0
    """Above 0, it cannot see its foes' long cooldowns, and takes the mean over this many guesses
    at them."""
    stakes: Amount = 1_000_000
    """Added to the score of a win, and taken from that of its own death."""
    budget: Annotated[Integer, Field(ge=1, le=MAX_AMOUNT)] = 2000
    """The work for one move: about 1 for each position. It then keeps its last whole depth."""


class OperatorSpec(Spec):
    placeholder = {"effect": "", "do": ""}

    when: Expression | None = None
    """A condition on the brain's `beliefs`."""
    effect: Actions
    """What it should do to them: `wood += 1; axe = false`."""
    cost: Expression = "1"
    """In seconds, as a rule. It may depend on the beliefs."""
    at: Expression | None = None
    """A place to walk to first. The seconds that a straight walk takes add to the cost."""
    by: Name | None = None
    """In a squad's brain: the role of the member who does it, or `anyone`."""
    do: Actions
    """The actions."""


class OutputSpec(Spec):
    """Bare actions are short for `{do: ...}`."""

    placeholder = {"do": ""}

    do: Actions
    """The actions."""
    when: Expression | None = None
    """Unless this holds, the network's next best is taken."""

    @model_validator(mode="before")
    @classmethod
    def _from_actions(cls, data: Any) -> Any:
        return {"do": data} if isinstance(data, str | list) else data


Width = Annotated[Integer, Field(ge=1, le=MAX_LAYER_WIDTH)]


class NetworkSpec(Spec):
    placeholder = {"senses": {"a": "0"}, "choices": {"a": "", "b": ""}, "weights": "?"}

    senses: Annotated[dict[Name, Expression], Field(min_length=1, max_length=MAX_SENSES)]
    """Its inputs, by name: numbers or conditions."""
    choices: Annotated[dict[Name, OutputSpec], Field(min_length=2, max_length=MAX_OUTPUTS)]
    """Its outputs, by name."""
    hidden: Annotated[list[Width], Field(max_length=MAX_HIDDEN_LAYERS)] = [16]
    """The width of each layer between those: up to 3 of up to 64."""
    weights: Source
    """A JSON file, relative to this one, which `teem train` or `teem evolve` writes."""

    @model_validator(mode="after")
    def _senses_can_be_columns(self) -> Self:
        if taken := [name for name in self.senses if name in (CHOICE, *OWN_COLUMNS)]:
            raise ValueError(f"a sense cannot be called {taken[0]!r}, which its examples need")
        return self


Fuzzies = Annotated[dict[Name, FuzzySpec], Field(max_length=MAX_FUZZY)]
Searches = Annotated[dict[Name, SearchSpec], Field(max_length=MAX_SEARCHES)]
Beliefs = Annotated[dict[Name, Expression], Field(max_length=MAX_BELIEFS)]
Operators = Annotated[dict[Name, OperatorSpec], Field(max_length=MAX_OPERATORS)]
Goals = Annotated[dict[Name, Expression], Field(max_length=MAX_GOALS)]
Networks = Annotated[dict[Name, NetworkSpec], Field(max_length=MAX_NETWORKS)]

# A brain's keys that map names to such things, each with its limit after `extends`.
REASONING_LIMITS = {
    "fuzzy": MAX_FUZZY,
    "searches": MAX_SEARCHES,
    "beliefs": MAX_BELIEFS,
    "operators": MAX_OPERATORS,
    "goals": MAX_GOALS,
    "networks": MAX_NETWORKS,
}
