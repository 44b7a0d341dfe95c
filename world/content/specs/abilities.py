"""Abilities, effects and items, as a world's files give them."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PlainSerializer, PlainValidator, model_validator

from world.content.specs.variables import NumberOrName
from world.core.values import MAX_AMOUNT, MAX_COSTS
from world.looks.specs import Cosmetic, IconLook
from world.parsing.error_messages import describe_value
from world.parsing.schema import (
    MAX_SOURCE_CHARS,
    Amount,
    Name,
    Number,
    Period,
    Reach,
    Seconds,
    Spec,
)

PHYSICAL = "physical"
ALL_TYPES = "all"
MAX_MODIFIERS = 16


def _for_all_types(value: Any) -> Any:
    return value if isinstance(value, dict) else {ALL_TYPES: value}


def _formula(value: Any) -> Any:
    try:
        number = None if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        number = None
    if number is None and isinstance(value, str) and len(value) <= MAX_SOURCE_CHARS:
        return value
    if number is None or not 0 <= number <= MAX_AMOUNT:
        wanted = f"a number from 0 to {MAX_AMOUNT:,}, or an expression"
        raise ValueError(f"should be {wanted}, not {describe_value(value)}")
    return number


Formula = Annotated[
    float | str,
    PlainValidator(_formula, json_schema_input_type=float | str),
    PlainSerializer(lambda value: value),
]
Modifiers = Annotated[dict[Name, NumberOrName], Field(max_length=MAX_MODIFIERS)]
Share = Annotated[Number, Field(ge=-100, le=1)]
Armour = Annotated[
    dict[Name, Share],
    BeforeValidator(_for_all_types, json_schema_input_type=Share | dict[str, Share]),
]
Factor = Annotated[Number, Field(ge=0, le=100)]


class AbilitySpec(Spec):
    placeholder = {"damage": 0}

    damage: Formula = 0
    """Before armour. A number, or an expression on the user in which `it` is the one touched."""
    type: Name = PHYSICAL
    """Of the damage: any name, for `armour` to answer."""
    heals: Formula = 0
    """Likewise: health for the one it is used on; if that is an enemy, for the user."""
    cost: Annotated[dict[Name, Formula], Field(max_length=MAX_COSTS)] = {}
    """What the user pays as it lands, by variable or item: `{mana: 10 + level, arrow: 1}`."""
    effect: Name | None = None
    """An effect to put on each one whom it touches."""
    on: Literal["enemy", "ally", "self"] | None = None
    """Whom it is for: `ally` if it only heals, and else `enemy`. One is one's own ally here."""
    range: Reach = 1
    """Between the bodies' edges. A wall between their centres blocks it."""
    cooldown: Seconds = 1
    """From when it lands or is interrupted. A body uses at most one ability a tick."""
    cast_time: Seconds = 0
    """The user stands still this long first."""
    interruptible: bool = True
    """Whether an ability that `interrupts` ends its cast. A stun always does."""
    interrupts: bool = False
    """It ends its victim's cast, and starts that ability's cooldown."""
    area: Reach = 0
    """It touches all enemies, or all allies, this near the centre and not behind a wall."""
    around: Literal["target", "self"] = "target"
    """The area's centre: where the target stood when the cast began, or the user."""
    taunt: Seconds = 0
    """The victim must target the user this long, and the user's threat rises to the top."""
    threat: Factor = 1
    """Multiplies the threat that it draws."""
    projectile: Name | None = None
    """One of the world's `projectiles`. The ability then lands on whoever that touches."""
    aim: Literal["exact", "estimate", "straight"] = "exact"
    """Of a projectile: at the exact intercept; at where the victim will be after the time that it
    takes to fly to where the victim is; or just there."""
    acceleration: bool = False
    """With `aim: estimate`: allow for how the victim has been turning or changing speed."""
    spread: Annotated[Number, Field(ge=0, le=180)] = 0
    """Each shot strays by up to this many degrees, to either side."""
    look: Cosmetic[IconLook | None] = None
    """Its [icon](../topics/looks.md), whose colour is also that of its strike or bolt."""

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if not self.model_fields_set & {"damage", "heals", "effect", "taunt", "interrupts"}:
            raise ValueError("needs at least one of damage, heals, effect, taunt or interrupts")
        if self.on in ("ally", "self") and (self.taunt or self.interrupts):
            raise ValueError("only an ability `on: enemy` can taunt or interrupt")
        if self.around == "self" and not self.area:
            raise ValueError("`around: self` needs an `area`")
        if not self.projectile and (
            keys := self.model_fields_set & {"aim", "acceleration", "spread"}
        ):
            raise ValueError(f"`{min(keys)}` needs a `projectile`")
        if self.projectile and "self" in (self.on, self.around):
            raise ValueError("an ability on or around `self` cannot have a `projectile`")
        if self.acceleration and self.aim != "estimate":
            raise ValueError("`acceleration` needs `aim: estimate`")
        return self

    @property
    def is_helpful(self) -> bool:
        if self.on:
            return self.on != "enemy"
        return bool(self.heals) and not (self.damage or self.taunt or self.interrupts)


class ModifierSourceSpec(Spec):
    """What an effect and a piece of equipment share."""

    adds: Modifiers = {}
    """To the bearer's stats, `speed`, `max_health` or `power`: `{strength: 5}`. An item may name
    one of its properties in place of a number."""
    multiplies: Modifiers = {}
    """Likewise, after all that is added."""
    armour: Armour = {}
    """Further armour, which takes its share of what the bearer's own lets through."""


class EffectSpec(ModifierSourceSpec):
    placeholder = {"duration": 1}

    duration: Period
    """Putting it on again starts this afresh. It does not stack."""
    damage: Amount = 0
    """At each pulse, before armour. It draws threat to whoever put it on."""
    type: Name = PHYSICAL
    """Of the damage."""
    heals: Amount = 0
    """At each pulse."""
    every: Period = 1
    """The time between pulses. The first comes this long after the start."""
    speed: Factor = 1
    """Multiplies the bearer's speed. With 0 it cannot walk, but can fight."""
    power: Factor = 1
    """Multiplies the damage of the bearer's abilities."""
    stun: bool = False
    """The bearer neither thinks nor acts. Its tasks resume afterwards."""
