"""Players and mobs, as a world's files give them."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from world.content.specs.abilities import Armour, Formula
from world.content.specs.brains import MAX_RULES, ReactionSpec
from world.content.specs.evolution import NeedSpecs, TraitSpecs
from world.content.specs.items import MAX_EQUIPMENT_SLOTS
from world.content.specs.movement import SteeringSpec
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

MAX_ABILITIES = 16  # of one kind of body

MAX_SCENT_SECONDS = 600

Scent = Annotated[Number, Field(ge=0, le=MAX_SCENT_SECONDS)]
TurnRate = Annotated[Number, Field(ge=1, le=100_000)]


def _still_or_moving(speed: float) -> float:
    if 0 < speed < 0.001:  # which is what clients can be told
        raise ValueError(f"should be 0, or at least 0.001, not {speed:g}")
    return speed


class CreatureSpec(Spec):
    health: Annotated[Number, Field(gt=0, le=MAX_AMOUNT)] = 100
    """At the start, and at most."""
    regen: Amount = 0
    """Health a second, from 5 s after the last blow dealt or taken."""
    speed: Annotated[Reach, AfterValidator(_still_or_moving)] = 4
    """Units a second, from 0.001. With 0 it stays where it is, and can still fight."""
    radius: Radius = 0.4
    """Its body keeps this far from walls, or as far as its size class does."""
    shape: Annotated[list[Point], Field(min_length=3, max_length=256)] | None = None
    """In place of `radius`: a polygon round `[0, 0]`. It counts as the circle that it sweeps."""
    routing: RoutingMethodName | None = None
    """How its routes are found, in place of the zone's method."""
    terrain: Annotated[dict[Name, TerrainCostSpec], Field(max_length=MAX_TERRAINS)] = {}
    """Its own costs and speeds, in place of the map's, as `{swamp: 1}`."""
    avoids: Annotated[dict[Name, Reach], Field(max_length=MAX_LAYERS)] = {}
    """For each layer of influence, what 1 of it adds to the cost of a unit's walk."""
    armour: Armour = {}
    """The share of damage that it stops: `0.3`, or by type, as in `{all: 0.3, fire: -0.5}`."""
    faction: Name | None = None
    """Members cannot hurt each other, unless the faction is among their `enemies`."""
    enemies: OneOrMore[Name] = []
    """The factions that it notices. Anyone of another faction can be attacked, enemy or not."""
    abilities: Annotated[OneOrMore[Name], Field(max_length=MAX_ABILITIES)] = []
    """An attack closes to the range of the first, and uses the first that is ready and in range."""
    items: Annotated[dict[Name, Count], Field(max_length=MAX_STACKS)] = {}
    """What it starts with, as `{melon: 2}`."""
    wears: Annotated[OneOrMore[Name], Field(max_length=MAX_EQUIPMENT_SLOTS)] = []
    """Equipment that it starts with, and has on."""
    patience: Seconds = 3
    """How long it keeps up an attack on one whom it cannot get within range of."""
    noise: Formula = 1
    """How loudly it walks and fights, from 0 to 1: the share of a mob's `hearing` within which it
    is heard. A number, or an expression."""
    scent: Scent = 0
    """For how long its trail can be followed, up to 600 s."""
    vars: VariableSpecs = {}
    """Its variables, by name. A mob has its brain's too, and may give those other defaults."""
    stats: StatSpecs = {}
    """Its numbers that equipment and effects modify, by name, each as a variable."""
    look: Cosmetic[BodyLook | None] = None
    """How it is [drawn](../topics/looks.md)."""

    @model_validator(mode="after")
    def _radius_from_shape(self) -> Self:
        if self.shape is None:
            return self
        if "radius" in self.model_fields_set and self.radius != swept_radius(self.shape):
            raise ValueError("a body has a `radius` or a `shape`, not both")
        if swept_radius(self.shape) > 100:
            raise ValueError("a shape lies within 100 of [0, 0], about which it turns")
        return self.model_copy(update={"radius": swept_radius(self.shape)})


class PlayerSpec(CreatureSpec):
    faction: Name | None = "players"
    """As for a mob."""
    scent: Scent = 20
    """As for a mob."""
    view: Reach = 40
    """How far its client is told about things. Walls do not hide them."""
    respawn: Seconds = 5
    """How long it lies dead. It revives at the entry with full health, and keeps its items."""
    bind_items: bool = False
    """Its starting `items` and `wears` are [bound](../topics/gameplay.md#bound-items), and so is
    whatever it pays for with them."""
    rules: Annotated[list[ReactionSpec], Field(max_length=MAX_RULES)] = []
    """Rules for each player. All that hold fire, and their actions must take no time."""


class MobSpec(CreatureSpec):
    extends: Name | None = None
    """Another mob, whose keys it has unless it gives its own. Mappings merge; lists do not."""
    name: Name | None = None
    """What players see it as. By default, its name in `mobs`."""
    sight: Reach = 10
    """From centre to centre, within its field of view. Walls block it."""
    fov: Annotated[Number, Field(gt=0, le=360)] = 360
    """Its field of view, in degrees. It also notices one who touches it."""
    hearing: Reach = 0
    """How far it hears an enemy walk or fight, through walls too."""
    smell: Annotated[Number, Field(ge=0, le=100)] = 4
    """How near a trail it must be, to pick it up."""
    turn_rate: TurnRate | None = None
    """Degrees a second. It uses an ability only within 10 degrees of facing its victim. By default,
    it turns at once."""
    gives_way: bool = False
    """On a route, it steps round others or waits for them, in place of passing through."""
    steering: SteeringSpec = SteeringSpec()
    """How it [steers](#steering), in `flock`, `seek`, `arrive`, `pursue` and `evade`."""
    always_awake: bool = False
    """The zone's `far_mobs` does not apply to it."""
    memory: Seconds = 15
    """How long it remembers a foe that it neither sees nor is hit by."""
    leash: Length | None = None
    """In a fight, it resets once it is this far from home, or has no foe left."""
    leash_time: Period | None = None
    """In a fight, it resets after this long with no blow dealt or taken, or with no foe left."""
    loot: Annotated[
        dict[Name, Annotated[Number, Field(ge=0, le=1)]], Field(max_length=MAX_STACKS)
    ] = {}
    """For each item, the chance that [whoever earns the kill](../topics/gameplay.md#loot) gets one.
    What a mob carries dies with it."""
    hostile_to: Expression | None = None
    """A condition on `it`, anyone in sight. If it holds, that one is an enemy and no friend."""
    peaceful_to: Expression | None = None
    """Likewise: that one is no enemy on account of its faction."""
    dialogue: Name | None = None
    """The dialogue that `interact` opens."""
    brain: Name | None = None
    """Without one it stands still and never fights back."""
    params: Parameters = {}
    """Values for its brain's parameters."""
    needs: NeedSpecs = {}
    """Variables that rise by themselves, and hurt it at their limit: `{hunger: 2}`."""
    traits: TraitSpecs = {}
    """What its young inherit: any of its numbers, or `speed`, `max_health` or `power`."""
    lifespan: Formula = 0
    """It dies at this age, if above 0: a number, or an expression that is worked out once."""
    max_population: Count | None = None
    """`breed` fails while the zone has this many of its kind."""

    @property
    def has_life(self) -> bool:
        return bool(self.needs or self.traits or self.lifespan or self.max_population is not None)
