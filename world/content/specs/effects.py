"""YAML models of effects, and of the stat modifiers that effects share with equipment."""

from itertools import compress
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from world.content.specs.renames import RenamableSpec
from world.content.specs.variables import NumberOrName
from world.parsing.schema import (
    Amount,
    Integer,
    Name,
    Number,
    OneOrMore,
    Period,
)

PHYSICAL = "physical"
ALL_TYPES = "all"
MAX_MODIFIERS = 16
MAX_EFFECT_STACKS = 1000
MAX_TAGS = 60  # that `immune` and `dispels` name, in a whole world; each takes a bit
# What `immune` can name besides effects. They have the lowest bits, in this order.
ABILITY_TAGS = "knockback", "interrupt", "taunt"
CONTROL_TAGS = "stun", "root", "slow"


def _for_all_types(value: Any) -> Any:
    return value if isinstance(value, dict) else {ALL_TYPES: value}


Modifiers = Annotated[dict[Name, NumberOrName], Field(max_length=MAX_MODIFIERS)]
Share = Annotated[Number, Field(ge=-100, le=1)]
Armour = Annotated[
    dict[Name, Share],
    BeforeValidator(_for_all_types, json_schema_input_type=Share | dict[str, Share]),
]
Tags = Annotated[OneOrMore[Name], Field(max_length=MAX_TAGS)]
Factor = Annotated[Number, Field(ge=0, le=100)]


class ModifierSourceSpec(RenamableSpec):
    """The keys that effects and equipment share."""

    adds: Modifiers = {}
    """Amounts to add to the bearer's stats, `speed`, `max_health` or `power`: `{strength: 5}`. An
    item may name one of its properties in place of a number.
    """
    multiplies: Modifiers = {}
    """Factors that multiply the bearer's stats, written as in `adds`. They apply after all
    additions.
    """
    armour: Armour = {}
    """Extra armour. It stops its share of the damage that gets through the bearer's own armour."""
    immune: Tags = []
    """What the bearer is [immune](../topics/combat.md#dispels-and-immunities) to."""


class EffectSpec(ModifierSourceSpec):
    placeholder = {"duration": 1}

    duration: Period
    """Seconds that the effect lasts. Applying it again restarts the duration."""
    max_stacks: Annotated[Integer, Field(ge=1, le=MAX_EFFECT_STACKS)] = 1
    """Each application adds a stack, up to this many. The effect's damage, healing, shield, armour
    and modifiers apply once for each stack.
    """
    tags: Tags = []
    """Any names, such as `poison` or `magic`, by which `dispels` and `immune` can refer to the
    effect.
    """
    absorbs: Amount = 0
    """Makes the effect a shield, which takes this much damage in its bearer's place, after armour.
    The effect ends when that is used up. Applying it again refills it.
    """
    damage: Amount = 0
    """The damage dealt at each pulse, before armour. It generates threat for whoever applied the
    effect.
    """
    type: Name = PHYSICAL
    """The damage type."""
    heals: Amount = 0
    """The health restored at each pulse."""
    every: Period = 1
    """Seconds between pulses. The first pulse comes this long after the effect is applied."""
    speed: Factor = 1
    """Multiplies the bearer's speed. With 0, the bearer cannot walk but can still fight."""
    power: Factor = 1
    """Multiplies the damage of the bearer's abilities."""
    stun: bool = False
    """Whether the bearer is stunned, so that it neither thinks nor acts. Its tasks resume
    afterwards.
    """

    def all_tags(self, name: str) -> set[str]:
        """Return the names that refer to the effect: its own, its `tags`, and what it does."""
        does = self.stun, self.speed == 0, 0 < self.speed < 1
        return {name, *self.tags, *compress(CONTROL_TAGS, does)}
