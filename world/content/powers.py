"""Abilities, effects and items, as a world's files give them."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from world.schema import Amount, Model, Name, Number, Period, Reach, Seconds

PHYSICAL = "physical"
ALL_TYPES = "all"


def _for_all_types(value: Any) -> Any:
    return value if isinstance(value, dict) else {ALL_TYPES: value}


Share = Annotated[Number, Field(ge=-100, le=1)]
Armour = Annotated[
    dict[Name, Share],
    BeforeValidator(_for_all_types, json_schema_input_type=Share | dict[str, Share]),
]
Factor = Annotated[Number, Field(ge=0, le=100)]


class Ability(Model):
    stand_in = {"damage": 0}

    damage: Amount = 0
    """Before armour."""
    type: Name = PHYSICAL
    """Of the damage: any name, for `armour` to answer."""
    heals: Amount = 0
    """Health for the one it is used on; if that is an enemy, for the user."""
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

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if not self.model_fields_set & {"damage", "heals", "effect", "taunt", "interrupts"}:
            raise ValueError("needs at least one of damage, heals, effect, taunt or interrupts")
        if self.on in ("ally", "self") and (self.taunt or self.interrupts):
            raise ValueError("only an ability `on: enemy` can taunt or interrupt")
        if self.around == "self" and not self.area:
            raise ValueError("`around: self` needs an `area`")
        return self

    @property
    def is_helpful(self) -> bool:
        if self.on:
            return self.on != "enemy"
        return self.heals > 0 and not (self.damage or self.taunt or self.interrupts)


class Effect(Model):
    stand_in = {"duration": 1}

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
    armour: Armour = {}
    """Further armour, which takes its share of what the bearer's own lets through."""
    stun: bool = False
    """The bearer neither thinks nor acts. Its tasks resume afterwards."""


class Item(Model):
    heals: Amount | None = None
    """Only an item with `heals` or `effect` can be eaten."""
    effect: Name | None = None
    """An effect to put on whoever eats it."""
    duration: Seconds = 0
    """How long eating takes. The item is used up at the end."""
    cooldown: Seconds = 0
    """How long after it before anything can be eaten."""
    on_pickup: Literal["keep", "eat"] = "keep"
    """With `eat`, it is used up as it is picked up."""
    lasts: Period = 300
    """How long it lies on the ground once dropped."""

    @property
    def is_edible(self) -> bool:
        return self.heals is not None or self.effect is not None
