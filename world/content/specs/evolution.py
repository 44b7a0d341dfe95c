"""YAML models of needs, traits, and the parts of a brain that `teem evolve` may change."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from world.content.specs.formulas import Formula
from world.content.specs.reasoning import Bounded, Share
from world.content.specs.variables import MAX_PARAMETERS, Scalar
from world.core.values import MAX_AMOUNT
from world.parsing.schema import Actions, Amount, Expression, Name, Number, OneOrMore, Spec

MAX_NEEDS = 8
MAX_TRAITS = 16
MAX_SPARE_PARTS = 64


class NeedSpec(Spec):
    """A variable that rises from 0. A bare number or expression is short for `{rate: ...}`."""

    placeholder = {"rate": 0}

    rate: Formula
    """How much the need rises each second: a number or an expression."""
    limit: Annotated[Number, Field(gt=0, le=MAX_AMOUNT)] = 100
    """The highest value that the need reaches."""
    damage: Amount | None = None
    """The damage taken each second while the need is at its limit, ignoring armour. The default is
    a tenth of the kind's `health`.
    """

    @model_validator(mode="before")
    @classmethod
    def _from_rate(cls, data: Any) -> Any:
        return data if isinstance(data, dict | NeedSpec | None) else {"rate": data}


def _from_range(data: Any) -> Any:
    if not isinstance(data, list):
        return data
    if len(data) != 2:
        raise ValueError(f"should be [min, max], or a mapping, not a list of {len(data)}")
    return {"min": data[0], "max": data[1]}


class TraitSpec(Spec):
    """A value that offspring inherit. A bare `[min, max]` is short for those two keys."""

    placeholder = {"min": 0, "max": 1}

    min: Bounded
    """The lowest value that offspring can have."""
    max: Bounded
    """The highest value that offspring can have."""
    mutation: Share = 0.05
    """The standard deviation of an offspring's value from its parent's, as a fraction of the range
    from `min` to `max`.
    """

    _short_form = model_validator(mode="before")(staticmethod(_from_range))

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.min >= self.max:
            raise ValueError(f"min should be below max, but they are {self.min:g} and {self.max:g}")
        return self


class GeneSpec(Spec):
    """A brain parameter that may evolve. A bare `[min, max]` is short for those two keys."""

    placeholder = {"min": 0, "max": 1}

    min: Bounded | None = None
    """For a number, the lowest value to try."""
    max: Bounded | None = None
    """For a number, the highest value to try."""
    whole: bool = False
    """Whether to try only whole numbers."""
    one_of: Annotated[list[Scalar], Field(max_length=MAX_SPARE_PARTS)] = []
    """In place of a range, a list of the values to try. They can be of any type."""

    _short_form = model_validator(mode="before")(staticmethod(_from_range))

    @model_validator(mode="after")
    def _range_or_values(self) -> Self:
        if [self.min, self.max].count(None) != (2 if self.one_of else 0):
            raise ValueError("needs `min` and `max`, or else `one_of`")
        if self.min is not None and self.max is not None and self.min >= self.max:
            raise ValueError(f"min should be below max, but they are {self.min:g} and {self.max:g}")
        if self.whole and any((each or 0) % 1 for each in (self.min, self.max)):
            raise ValueError("with `whole`, min and max are whole numbers")
        return self


class EvolutionSpec(Spec):
    params: Annotated[dict[Name, GeneSpec], Field(max_length=MAX_PARAMETERS)] = {}
    """The brain's `params` that may change, each with its range or its list of values."""
    networks: OneOrMore[Name] = []
    """The brain's `networks` whose weights may change."""
    conditions: Annotated[list[Expression], Field(max_length=MAX_SPARE_PARTS)] = []
    """Extra conditions for `--rules` to try, besides those already in the brain's rules."""
    actions: Annotated[list[Actions], Field(max_length=MAX_SPARE_PARTS)] = []
    """Extra sequences of actions for `--rules` to try, besides those already in the brain's
    rules.
    """


NeedSpecs = Annotated[dict[Name, NeedSpec], Field(max_length=MAX_NEEDS)]
TraitSpecs = Annotated[dict[Name, TraitSpec], Field(max_length=MAX_TRAITS)]
