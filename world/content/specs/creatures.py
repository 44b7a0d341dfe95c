"""YAML models of players and mobs."""

import math
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from world.content.specs.brains import MAX_PLAYER_RULES, ReactionSpec
from world.content.specs.effects import Armour, Tags
from world.content.specs.evolution import NeedSpecs, TraitSpecs
from world.content.specs.formulas import Formula
from world.content.specs.items import MAX_EQUIPMENT_SLOTS
from world.content.specs.movement import SteeringSpec
from world.content.specs.renames import RenamableSpec
from world.content.specs.rewards import Credit
from world.content.specs.routing import MAX_LAYERS, Radius
from world.content.specs.variables import Parameters, StatSpecs, VariableSpecs
from world.core.routing_methods import RoutingMethodName
from world.core.size_classes import swept_radius
from world.core.values import MAX_AMOUNT, MAX_STACKS
from world.looks.specs import BodyLook, Cosmetic
from world.maps.model.features import MAX_TERRAINS
from world.maps.model.specs import TerrainCostSpec
from world.parsing.schema import (
    Amount,
    Count,
    Expression,
    Integer,
    Length,
    Name,
    Number,
    OneOrMore,
    Period,
    Point,
    Reach,
    Seconds,
    Spec,
)

MAX_ABILITIES = 48  # for one kind; a set of them is a mask that must be exact in a float
LEVEL = "level"  # the player's variable or stat that `abilities_by_level` goes by

MAX_SCENT_SECONDS = 600

Scent = Annotated[Number, Field(ge=0, le=MAX_SCENT_SECONDS)]
TurnRate = Annotated[Number, Field(ge=1, le=100_000)]


AbilityNames = Annotated[OneOrMore[Name], Field(max_length=MAX_ABILITIES)]
AbilitiesByLevel = Annotated[
    dict[Annotated[Integer, Field(ge=1, le=MAX_AMOUNT)], AbilityNames],
    Field(max_length=MAX_ABILITIES),
]


def _still_or_moving(speed: float) -> float:
    if 0 < speed < 0.001:  # the lowest speed that can be sent to clients
        raise ValueError(f"should be 0, or at least 0.001, not {speed:g}")
    return speed


Health = Annotated[Number, Field(gt=0, le=MAX_AMOUNT)]
Speed = Annotated[Reach, AfterValidator(_still_or_moving)]


class CreatureSpec(Spec):
    health: Health = 100
    """Starting and maximum health."""
    regen: Amount = 0
    """Health regained each second, starting 5 s after the last hit dealt or taken."""
    speed: Speed = 4
    """Movement speed in units a second: 0, or at least 0.001. With 0, the body stays where it is
    but can still fight.
    """
    radius: Radius = 0.4
    """The body's radius. It keeps this far from walls, or as far as its size class does."""
    shape: Annotated[list[Point], Field(min_length=3, max_length=256)] | None = None
    """In place of `radius`, a polygon around `[0, 0]`. It is treated as the circle that it sweeps
    as it turns.
    """
    routing: RoutingMethodName | None = None
    """The pathfinding method for this body, which overrides the zone's."""
    terrain: Annotated[dict[Name, TerrainCostSpec], Field(max_length=MAX_TERRAINS)] = {}
    """This body's own terrain costs and speeds, which override the map's: `{swamp: 1}`."""
    avoids: Annotated[dict[Name, Reach], Field(max_length=MAX_LAYERS)] = {}
    """The influence layers that its routes avoid. Each number is the cost that an influence of 1
    adds to each unit walked.
    """
    armour: Armour = {}
    """The fraction of damage that is blocked: `0.3`, or by damage type, as in `{all: 0.3, fire:
    -0.5}`.
    """
    immune: Tags = []
    """What it is [immune](../topics/combat.md#dispels-and-immunities) to: `[stun, knockback]`."""
    faction: Name | None = None
    """The body's faction. Members of a faction cannot hurt each other, unless the faction is among
    their `enemies`.
    """
    enemies: OneOrMore[Name] = []
    """The factions that it notices as enemies. It can attack anyone of another faction, whether or
    not that faction is listed.
    """
    abilities: AbilityNames = []
    """The abilities that it can use. An attack closes to the range of the first ability, and uses
    the first one that is ready and in range.
    """
    items: Annotated[dict[Name, Count], Field(max_length=MAX_STACKS)] = {}
    """The items that it starts with: `{melon: 2}`."""
    wears: Annotated[OneOrMore[Name], Field(max_length=MAX_EQUIPMENT_SLOTS)] = []
    """The equipment that it starts with, already worn."""
    patience: Seconds = 3
    """Seconds that it keeps up an attack on a victim that it cannot get within range of."""
    noise: Formula = 1
    """How loudly it walks and fights, from 0 to 1. A mob hears it within this fraction of the mob's
    `hearing`. It is a number or an expression.
    """
    scent: Scent = 0
    """Seconds for which its scent trail can be followed, up to 600."""
    vars: VariableSpecs = {}
    """Its variables, by name. A mob also has its brain's variables, and may give them other
    defaults here.
    """
    stats: StatSpecs = {}
    """Its stats, by name: numbers that equipment and effects can modify. Each is declared like a
    variable.
    """
    look: Cosmetic[BodyLook | None] = None
    """How it is [drawn](../topics/looks.md)."""

    @model_validator(mode="after")
    def _radius_from_shape(self) -> Self:
        if self.shape is None:
            return self
        if "radius" in self.model_fields_set and self.radius != swept_radius(self.shape):
            raise ValueError("a body has a `radius` or a `shape`, not both")
        if swept_radius(self.shape) > 100:
            raise ValueError(
                "a `shape` must lie within 100 units of [0, 0], the point that it turns about"
            )
        return self.model_copy(update={"radius": swept_radius(self.shape)})


class PlayerSpec(CreatureSpec):
    faction: Name | None = "players"
    """The faction of every player. It works as a mob's does."""
    scent: Scent = 20
    """Seconds for which a player's scent trail can be followed, up to 600."""
    view: Reach = 40
    """The radius of the area of interest: the client is told about entities within this distance.
    Walls do not hide them.
    """
    respawn: Seconds = 5
    """Seconds that a player stays dead. The player then revives at the zone's `entry` with full
    health, and keeps all items.
    """
    abilities_by_level: AbilitiesByLevel = {}
    """Further abilities, which a player has once its variable or stat `level` is that high: `{3:
    cleave, 5: [leap, roar]}`.
    """
    teachable: AbilityNames = []
    """Further abilities, which a player has only after a rule has used `learn`."""
    bind_items: bool = False
    """Whether a player's starting `items` and `wears` are
    [bound](../topics/gameplay.md#bound-items). Whatever the player buys with them is then bound
    too.
    """
    rules: Annotated[list[ReactionSpec], Field(max_length=MAX_PLAYER_RULES)] = []
    """Rules that run for each player. Every rule that applies fires, and its actions must take no
    time.
    """

    def ability_levels(self) -> dict[str, float]:
        """Return every ability that a player may have, with the level from which it does."""
        levels = dict.fromkeys(self.abilities, -math.inf)
        for level, names in (*sorted(self.abilities_by_level.items()), (math.inf, self.teachable)):
            levels |= {name: level for name in names if name not in levels}
        return levels


class MobSpec(CreatureSpec, RenamableSpec):
    extends: Name | None = None
    """Another mob, from which this one inherits every key that it does not set. Mappings are
    merged, and lists are replaced.
    """
    name: Name | None = None
    """The name that players see. The default is the mob's name in `mobs`."""
    sight: Reach = 10
    """How far the mob sees within its field of view, from centre to centre. Walls block sight."""
    fov: Annotated[Number, Field(gt=0, le=360)] = 360
    """The field of view, in degrees. The mob also notices anyone who touches it."""
    hearing: Reach = 0
    """The distance at which the mob hears an enemy walk or fight, even through walls."""
    smell: Annotated[Number, Field(ge=0, le=100)] = 4
    """How near the mob must be to a scent trail to pick it up."""
    turn_rate: TurnRate | None = None
    """Turning speed, in degrees a second. The mob uses an ability only when it faces within 10
    degrees of its victim. By default, it turns instantly.
    """
    gives_way: bool = False
    """Local avoidance. When following a route, the mob steps around others or waits for them,
    instead of passing through them.
    """
    steering: SteeringSpec = SteeringSpec()
    """How the mob [steers](#steering) in `flock`, `seek`, `arrive`, `pursue` and `evade`."""
    always_awake: bool = False
    """If true, the zone's `far_mobs` setting does not apply to this mob."""
    memory: Seconds = 15
    """Seconds that the mob remembers an enemy that it neither sees nor is hit by."""
    leash: Length | None = None
    """The leash distance. In a fight, the mob resets when it is this far from home, or when its
    threat list is empty.
    """
    leash_time: Period | None = None
    """In a fight, the mob resets after this many seconds with no hit dealt or taken, or when its
    threat list is empty.
    """
    loot: Annotated[
        dict[Name, Annotated[Number, Field(ge=0, le=1)]], Field(max_length=MAX_STACKS)
    ] = {}
    """For each item, the chance from 0 to 1 that [whoever earns the
    kill](../topics/gameplay.md#loot) gets one. The items that a mob carries are lost when it dies.
    """
    credit: Credit | None = None
    """Who earns this mob's death. It overrides the `credit` of the world's `rewards`."""
    hostile_to: Expression | None = None
    """A condition on `it`, which is any entity in sight. If the condition is true, the mob treats
    that entity as an enemy, even if they share a faction.
    """
    peaceful_to: Expression | None = None
    """A condition on `it`, which is any entity in sight. If the condition is true, that entity's
    faction does not make it an enemy.
    """
    dialogue: Name | None = None
    """The dialogue that `interact` opens."""
    brain: Name | None = None
    """The name of one of the world's `brains`. A mob with no brain stands still and never fights
    back.
    """
    params: Parameters = {}
    """Values for its brain's parameters."""
    needs: NeedSpecs = {}
    """Variables that rise by themselves, and damage the mob when they reach their limit: `{hunger:
    2}`.
    """
    traits: TraitSpecs = {}
    """The values that its offspring inherit: any of its numeric variables or stats, or `speed`,
    `max_health` or `power`.
    """
    lifespan: Formula = 0
    """If above 0, the mob dies at this age, in seconds. It is a number, or an expression that is
    evaluated once.
    """
    max_population: Count | None = None
    """`breed` fails while the zone has this many mobs of this kind."""

    @property
    def has_life(self) -> bool:
        return bool(self.needs or self.traits or self.lifespan or self.max_population is not None)
