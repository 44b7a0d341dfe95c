"""The YAML model of abilities."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from world.content.specs.effects import PHYSICAL, Factor, Tags
from world.content.specs.formulas import Chance, Formula, Requirements
from world.content.specs.renames import RenamableSpec
from world.core.values import MAX_COSTS
from world.looks.specs import Cosmetic, IconLook
from world.parsing.schema import (
    Name,
    Number,
    Period,
    Reach,
    Seconds,
)

MAX_SHARED_COOLDOWNS = 4
HEALTH_COST = "health"
HIT_FORMULAS = "damage", "heals", "crit_chance", "miss_chance"  # evaluated for each victim
_RESULTS = (
    "damage",
    "heals",
    "effect",
    "taunt",
    "interrupts",
    "dispels",
    "knockback",
    "pull",
    "charge",
)


class AbilitySpec(RenamableSpec):
    placeholder = {"damage": 0}

    damage: Formula = 0
    """The damage dealt, before armour. It is a number, or an expression that is evaluated for the
    user, in which `it` is the entity that is hit.
    """
    type: Name = PHYSICAL
    """The damage type. It can be any name, and `armour` can refer to it."""
    heals: Formula = 0
    """The health restored to the target, or to the user if the target is an enemy. It is a number
    or an expression, as `damage` is.
    """
    crit_chance: Chance = 0
    """The chance, from 0 to 1, of a critical hit or heal. It is a number or an expression, as
    `damage` is.
    """
    crit_multiplier: Annotated[Number, Field(ge=1, le=100)] = 2
    """What a crit multiplies the damage and the healing by."""
    miss_chance: Chance = 0
    """The chance, from 0 to 1, that the ability does nothing to an entity that it reaches. It is a
    number or an expression, such as `it.evasion / 100`.
    """
    cost: Annotated[dict[Name, Formula], Field(max_length=MAX_COSTS)] = {}
    """The variables, items or `health` that the user pays when the ability takes effect: `{mana:
    10 + level, arrow: 1}`. Nobody can pay all of their health.
    """
    requires: Requirements = {}
    """A [condition](../topics/gameplay.md#requirements) that the user must meet, such as `level >=
    5`. To word the refusals yourself, give a mapping from each condition to its text.
    """
    effect: Name | None = None
    """An effect to apply to each entity that the ability hits."""
    dispels: Tags = []
    """The effects to remove from each entity that the ability hits, by name or by
    [tag](../topics/combat.md#dispels-and-immunities).
    """
    on: Literal["enemy", "ally", "self"] | None = None
    """Who the ability is used on. The default is `ally` if it only heals, and otherwise `enemy`.
    The user counts as its own ally.
    """
    range: Reach = 1
    """The greatest distance between the edges of the user and the target. A wall between their
    centres blocks the ability.
    """
    cooldown: Seconds = 1
    """Seconds until the ability can be used again, counted from when it takes effect or is
    interrupted. A body uses at most one ability a tick.
    """
    real_time: bool = False
    """Whether a player's cooldown also runs while the player is offline or the server is down."""
    shared_cooldown: Annotated[dict[Name, Seconds], Field(max_length=MAX_SHARED_COOLDOWNS)] = {}
    """Cooldown groups, with any names: `{global: 1.5}`. Starting this ability keeps every ability
    of a group from being used for that many seconds.
    """
    cast_time: Seconds = 0
    """Seconds that the user stands still before the ability takes effect."""
    channel: Seconds = 0
    """Seconds that the user then stands still, while the ability takes effect once for each
    `every`. Whatever ends a cast also ends a channel.
    """
    duration: Seconds = 0
    """Seconds that the `area` stays on the ground. It hits at once, and again after each `every`.
    """
    every: Period = 1
    """Seconds between the hits of a `channel` or of an area with a `duration`."""
    interruptible: bool = True
    """Whether an ability with `interrupts` can end this ability's cast. A stun always ends it."""
    interrupts: bool = False
    """Whether the ability ends its victim's cast, which starts the interrupted ability's
    cooldown.
    """
    area: Reach = 0
    """The radius of the area of effect. The ability hits all enemies, or all allies, that are this
    near the centre and not behind a wall.
    """
    around: Literal["target", "self"] = "target"
    """The centre of the `area`. With `target`, it is where the target stood when the cast began.
    With `self`, it is the user.
    """
    ground_target: bool = False
    """Whether the ability can be [aimed at a place](../topics/combat.md#aimed-abilities), and not
    only at an entity. It needs an `area` or a `projectile`.
    """
    cone: Annotated[Number, Field(gt=0, le=360)] = 360
    """Narrows the `area` to a cone with this whole angle, in degrees. It points from the user to
    the target, or else the way that the user faces.
    """
    line: Reach = 0
    """Makes the `area` a rectangle of this width, whose length is `area`. It points as a `cone`
    does.
    """
    ring: Reach = 0
    """The radius of a safe circle in the middle of the `area`."""
    knockback: Reach = 0
    """How far each victim is thrown, away from the user or from the centre of the `area`.
    [Walls and shut doors stop it](../topics/combat.md#forced-movement).
    """
    pull: Reach = 0
    """In place of `knockback`, how far each victim is dragged towards the user or the centre."""
    charge: bool = False
    """Whether the user rushes up to its target as the ability takes effect. With `around: self`,
    it rushes straight ahead for the length of the `area`.
    """
    taunt: Seconds = 0
    """Seconds for which the victim must target the user. The user's threat also rises to the top of
    the victim's threat list.
    """
    threat: Factor = 1
    """Multiplies the threat that the ability generates."""
    projectile: Name | None = None
    """The name of one of the world's `projectiles` to fire. The ability then takes effect on
    whoever the projectile hits.
    """
    aim: Literal["exact", "estimate", "straight"] = "exact"
    """How the projectile is aimed. `exact` aims at the exact point of interception. `estimate` aims
    at where the victim will be after the time that it takes to fly to the victim's current
    position. `straight` aims at the victim's current position.
    """
    acceleration: bool = False
    """With `aim: estimate`, whether to allow for how the victim has been turning or changing
    speed.
    """
    spread: Annotated[Number, Field(ge=0, le=180)] = 0
    """Each projectile strays from its aim by up to this many degrees, to either side."""
    look: Cosmetic[IconLook | None] = None
    """The ability's [icon](../topics/looks.md). Its strike or bolt is drawn in the icon's
    colour.
    """
    sound: Cosmetic[Name | None] = None
    """One of the world's [`sounds`](../topics/looks.md#sounds), which plays when the ability hits,
    heals or misses.
    """

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if self.model_fields_set.isdisjoint(_RESULTS):
            raise ValueError(f"needs at least one of {', '.join(_RESULTS[:-1])} or {_RESULTS[-1]}")
        if self.on in ("ally", "self") and (self.taunt or self.interrupts):
            raise ValueError("only an ability `on: enemy` can taunt or interrupt")
        if self.knockback and self.pull:
            raise ValueError("an ability has a `knockback` or a `pull`, not both")
        if self.on == "self" and not self.area and self.moves_anyone:
            raise ValueError("an ability `on: self` has nothing to move away from or towards")
        return self

    @model_validator(mode="after")
    def _has_a_possible_area(self) -> Self:
        if self.around == "self" and not self.area:
            raise ValueError("`around: self` needs an `area`")
        if not self.area and (keys := self.model_fields_set & {"cone", "line", "ring", "duration"}):
            raise ValueError(f"`{min(keys)}` needs an `area`, which is how far it reaches")
        if self.line and self.cone < 360:
            raise ValueError("an area is a `cone` or a `line`, not both")
        if self.ring and self.ring >= self.area:
            raise ValueError("`ring` is the inner radius, so it should be less than `area`")
        if self.ground_target and (self.on == "self" or not (self.area or self.projectile)):
            raise ValueError("`ground_target` needs an `area` or a `projectile`, and no `on: self`")
        return self

    @model_validator(mode="after")
    def _has_possible_timing(self) -> Self:
        if self.channel and (self.duration or self.charge):
            raise ValueError("an ability with a `channel` cannot have a `duration` or `charge`")
        if "every" in self.model_fields_set and not (self.channel or self.duration):
            raise ValueError("`every` needs a `channel` or a `duration`")
        if 0 < self.channel < self.every:
            raise ValueError("this `channel` would end before its first hit; shorten `every`")
        return self

    @model_validator(mode="after")
    def _has_a_possible_shot(self) -> Self:
        aiming = self.model_fields_set & {"aim", "acceleration", "spread"}
        if aiming and not self.projectile:
            raise ValueError(f"`{min(aiming)}` needs a `projectile`")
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

    @property
    def is_telegraphed(self) -> bool:
        """Whether the place of its area is fixed, and can be shown, while it is being cast."""
        return bool(self.area and (self.cast_time or self.channel) and not self.projectile)

    @property
    def moves_anyone(self) -> bool:
        return bool(self.knockback or self.pull or self.charge)
