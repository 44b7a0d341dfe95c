"""Needs, traits, and what `teem evolve` may change, as a world's files give them."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from world.content.specs.abilities import Formula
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
    """How far it rises in a second: a number or an expression."""
    limit: Annotated[Number, Field(gt=0, le=MAX_AMOUNT)] = 100
    """It rises no further."""
    damage: Amount | None = None
    """Each second at its limit, whatever the armour. By default, a tenth of the kind's health."""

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
    """A bare `[min, max]` is short for those two keys."""

    placeholder = {"min": 0, "max": 1}

    min: Bounded
    """The least that a young one can have."""
    max: Bounded
    """And the most."""
    mutation: Share = 0.05
    """The standard deviation of a young one's from its parent's, as a share of that range."""

    _short_form = model_validator(mode="before")(staticmethod(_from_range))

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.min >= self.max:
            raise ValueError(f"min should be below max, but they are {self.min:g} and {self.max:g}")
        return self


class GeneSpec(Spec):
    """A bare `[min, max]` is short for those two keys."""

    placeholder = {"min": 0, "max": 1}

    min: Bounded | None = None
    """For a number: the least to try."""
    max: Bounded | None = None
    """And the most."""
    whole: bool = False
    """Only whole numbers."""
    one_of: Annotated[list[Scalar], Field(max_length=MAX_SPARE_PARTS)] = []
    """In place of a range: the values to try, of any type."""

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
    """Which of the brain's `params` may change, and how far."""
    networks: OneOrMore[Name] = []
    """Those of its networks whose weights may."""
    conditions: Annotated[list[Expression], Field(max_length=MAX_SPARE_PARTS)] = []
    """For `--rules`: further conditions to try, beside those that its rules have."""
    actions: Annotated[list[Actions], Field(max_length=MAX_SPARE_PARTS)] = []
    """Likewise, sequences of actions."""


NeedSpecs = Annotated[dict[Name, NeedSpec], Field(max_length=MAX_NEEDS)]
TraitSpecs = Annotated[dict[Name, TraitSpec], Field(max_length=MAX_TRAITS)]
