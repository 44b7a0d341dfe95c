"""Zones, as a world's files give them."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from world.content.specs.brains import Inferences, TriggerSpec
from world.content.specs.movement import (
    MAX_ATTRACTORS,
    MAX_ROUTES_OF_A_SPAWN,
    AttractorSpec,
    FarMobsSpec,
    PatrolSpec,
)
from world.content.specs.routing import MAX_WAYS, RoutingSpec, WaySpec
from world.content.specs.variables import VariableSpecs
from world.maps import MapSpec, ShapeSpec
from world.parsing.schema import Distance, Integer, Name, Number, OneOrMore, Point, Seconds, Spec

MAX_MOBS = 500_000  # in a whole world
MAX_PLAYERS = 10_000
MAX_TRANSIENTS = 100_000
MAX_ITEM_INSTANCES = 1_000_000
MAX_REGIONS = 62  # a player keeps a bit for each
MAX_TRIGGERS = 256
MAX_PORTALS = 256


def _anywhere(value: Any) -> Any:
    if isinstance(value, str) and value != "anywhere":
        raise ValueError(f"should be [x, y] or anywhere, not {value!r}")
    return None if value == "anywhere" else value


def _never(value: Any) -> Any:
    return None if value == "never" else value


Place = Annotated[  # None is anywhere
    Point | None, BeforeValidator(_anywhere, json_schema_input_type=Point | Literal["anywhere"])
]
Delay = Annotated[
    Seconds | None, BeforeValidator(_never, json_schema_input_type=Seconds | Literal["never"])
]
RouteNames = Annotated[OneOrMore[Name], Field(max_length=MAX_ROUTES_OF_A_SPAWN)]
Attractors = Annotated[dict[Name, AttractorSpec], Field(max_length=MAX_ATTRACTORS)]


class SpawnSpec(Spec):
    placeholder = {"mob": "?", "at": "anywhere"}

    mob: Name | None = None
    """What appears."""
    item: Name | None = None
    """In place of `mob`: an item, which lies on the ground until it is picked up."""
    squad: Name | None = None
    """Or a squad, with all its members. Each of those respawns by itself."""
    at: Place
    """`[x, y]`, or `anywhere`. Where a mob appears is its home; each respawn picks afresh."""
    count: Annotated[Integer, Field(ge=0, le=MAX_MOBS)] = 1
    """How many."""
    spread: Distance = 0
    """Scatters them within this distance of `at`, on ground connected to it."""
    respawn: Delay = None
    """The delay after each one has gone, or `never`, the default."""
    route: RouteNames = []
    """One of the zone's `routes`; or a list, from which each mob draws one."""
    facing: Point | None = None
    """A point that it faces at first, and whenever it has gone home. By default, it faces east."""

    @model_validator(mode="after")
    def _mob_or_item(self) -> Self:
        if [self.mob, self.item, self.squad].count(None) != 2:
            raise ValueError("each needs one of `mob`, `item` or `squad`")
        return self


class PortalSpec(Spec):
    placeholder = {"at": [0, 0], "to": "?"}

    at: Point
    """Its middle. A living player whose centre comes within its radius crosses."""
    radius: Annotated[Number, Field(ge=0.5, le=1000)] = 2
    """From 0.5 to 1,000."""
    to: Name
    """Another zone."""
    arrive: Point | None = None
    """Where in that zone. By default, at its entry."""


class ZoneContentSpec(Spec):
    """What a zone has apart from its map. A scene or a scenario may have the same."""

    published_as = "Setting"

    entry: Place = None
    """Where players appear: `[x, y]`, or `anywhere` (the default) on the largest ground."""
    routes: dict[Name, PatrolSpec] = {}
    """For `patrol`, by name: each a list of `[x, y]`, or [a mapping](#route)."""
    attractors: Attractors = {}
    """[Places](#attractor-or-repulsor) that draw mobs as they steer, wander or flee, by name."""
    repulsors: Attractors = {}
    """Likewise, that drive them off."""
    regions: Annotated[dict[Name, ShapeSpec], Field(max_length=MAX_REGIONS)] = {}
    """Named areas, each a shape as in a map."""
    ways: Annotated[list[WaySpec], Field(max_length=MAX_WAYS)] = []
    """The routes between its regions that `travel()` keeps to."""
    spawns: list[SpawnSpec] = []
    """The mobs and items that it starts with."""
    portals: Annotated[list[PortalSpec], Field(max_length=MAX_PORTALS)] = []
    """The [ways](../topics/zones.md) from it to other zones."""
    triggers: Annotated[dict[Name, TriggerSpec], Field(max_length=MAX_TRIGGERS)] = {}
    """The zone's own rules, by name."""
    vars: VariableSpecs = {}
    """The zone's variables, by name."""
    infer: Inferences = []
    """Rules that assert and retract the zone's facts."""


class ZoneSpec(ZoneContentSpec):
    published_as = "ZoneSpec"
    placeholder = {"map": {"size": [1, 1]}}

    map: MapSpec
    """A map, or the name of a map file, relative to this file."""
    routing: RoutingSpec = Field(default_factory=RoutingSpec)
    """Keys that replace those of the world's `routing`."""
    max_players: Annotated[Integer, Field(ge=1, le=MAX_PLAYERS)] = 2000
    """Up to 10,000. The first zone also has [spare seats](../topics/zones.md#full-zones)."""
    max_summons: Annotated[Integer, Field(ge=0, le=MAX_TRANSIENTS)] = 500
    """Mobs alive at once that `summon` or `spawn` made. Past it, those actions fail."""
    max_drops: Annotated[Integer, Field(ge=0, le=MAX_TRANSIENTS)] = 500
    """Dropped [piles](../topics/gameplay.md#piles) of items at once. Past it, a new one replaces
    one of whoever has the most. Loot has a reserve."""
    max_drops_per_player: Annotated[Integer, Field(ge=1, le=MAX_TRANSIENTS)] = 50
    """Of those, one player's and its summons'. Past it, `drop` fails."""
    max_projectiles: Annotated[Integer, Field(ge=1, le=MAX_TRANSIENTS)] = 1000
    """In flight at once. Past it, shooters hold their fire."""
    far_mobs: FarMobsSpec | None = None
    """Lets [mobs far from any player](#far-mobs) think less, or sleep. By default, none does."""
    max_singles: Annotated[Integer, Field(ge=0, le=MAX_ITEM_INSTANCES)] = 100_000
    """Single items at once. Past it, `create` fails. Loot and belongings have a reserve."""


class SceneSpec(ZoneContentSpec):
    """An addition to a zone, so that an encounter can stand in one file with its mobs."""

    zone: Name | None = None
    """The zone that it adds to. By default, the first."""
