"""YAML models of zones and scenes, with their spawns and portals."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from world.content.specs.brains import Inferences, TriggerSpec
from world.content.specs.formulas import Requirements
from world.content.specs.movement import (
    MAX_ATTRACTORS,
    MAX_ROUTES_OF_A_SPAWN,
    AttractorSpec,
    FarMobsSpec,
    PatrolSpec,
)
from world.content.specs.renames import RenamableSpec
from world.content.specs.routing import MAX_WAYS, RoutingSpec, WaySpec
from world.content.specs.variables import VariableSpecs
from world.maps import MapSpec, ShapeSpec
from world.parsing.schema import Distance, Integer, Name, Number, OneOrMore, Point, Seconds, Spec

MAX_MOBS = 500_000  # in a whole world
MAX_ZONES = 256
MAX_PLAYERS = 10_000
MAX_TRANSIENTS = 100_000
MAX_ITEM_INSTANCES = 1_000_000
MAX_REGIONS = 62  # a player keeps one bit for each
MAX_TRIGGERS = 256
MAX_PORTALS = 256
MAX_SPAWNED_SQUADS = 100
MAX_GROUND_AREAS = 2000
# The limits of a zone that has a copy for each party or player, unless it sets its own.
PRIVATE_LIMITS = {
    "max_players": 40,
    "max_summons": 50,
    "max_drops": 50,
    "max_projectiles": 50,
    "max_ground_areas": 50,
    "max_singles": 2000,
}


def _anywhere(value: Any) -> Any:
    if isinstance(value, str) and value != "anywhere":
        raise ValueError(f"should be [x, y] or anywhere, not {value!r}")
    return None if value == "anywhere" else value


def _never(value: Any) -> Any:
    return None if value == "never" else value


Place = Annotated[  # None means `anywhere`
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
    """The kind of mob to spawn."""
    item: Name | None = None
    """In place of `mob`, an item to spawn. It lies on the ground until it is picked up."""
    squad: Name | None = None
    """In place of `mob`, a squad to spawn with all its members. Each member respawns separately."""
    at: Place
    """The position: `[x, y]`, or `anywhere`. The point where a mob appears is its home, and each
    respawn picks a new point.
    """
    count: Annotated[Integer, Field(ge=0, le=MAX_MOBS)] = 1
    """How many to spawn."""
    spread: Distance = 0
    """Scatters the spawns within this distance of `at`, on ground that is connected to it."""
    respawn: Delay = None
    """Seconds from when each one is gone until it respawns, or `never`, which is the default."""
    route: RouteNames = []
    """The name of one of the zone's `routes`, or a list from which each mob picks one at random."""
    facing: Point | None = None
    """A point that the mob faces when it spawns, and whenever it has gone home. By default, it
    faces east.
    """

    @model_validator(mode="after")
    def _mob_or_item(self) -> Self:
        if [self.mob, self.item, self.squad].count(None) != 2:
            raise ValueError("each spawn needs one of `mob`, `item` or `squad`")
        return self


class ReservedSpawnSpec(SpawnSpec):
    """Spawn slots that stay empty until the `spawn` action fills them. No designer writes one."""


class PortalSpec(Spec):
    placeholder = {"at": [0, 0], "to": "?"}

    at: Point
    """The portal's centre. A living player whose centre comes within `radius` of it is
    transferred.
    """
    radius: Annotated[Number, Field(ge=0.5, le=1000)] = 2
    """The portal's radius, from 0.5 to 1,000."""
    to: Name
    """The zone that the portal leads to, which must be another zone."""
    arrive: Point | None = None
    """Where the player arrives in that zone. The default is the zone's `entry`."""
    when: Requirements = {}
    """A condition that the player must meet, written like an ability's `requires`."""


class InstanceSpec(Spec):
    placeholder = {"per": "party"}

    per: Literal["party", "player", "crowd"]
    """Who shares a copy of the zone. With `crowd`, another copy opens when the others are full."""
    empty_for: Seconds = 300
    """Seconds that a copy may stand empty before it is removed."""

    @property
    def is_private(self) -> bool:
        return self.per != "crowd"


class ZoneContentSpec(Spec):
    """What a zone contains, apart from its map. Scenes and scenarios have these keys too."""

    published_as = "Setting"

    entry: Place = None
    """Where players appear: `[x, y]`, or `anywhere` (the default) on the largest connected piece of
    ground.
    """
    routes: dict[Name, PatrolSpec] = {}
    """Routes for `patrol`, by name. Each is a list of `[x, y]`, or [a mapping](#patrol-route)."""
    attractors: Attractors = {}
    """[Places](#attractor-or-repulsor) that attract mobs as they steer, wander or flee, by name."""
    repulsors: Attractors = {}
    """Places that repel mobs as they steer, wander or flee, by name."""
    regions: Annotated[dict[Name, ShapeSpec], Field(max_length=MAX_REGIONS)] = {}
    """Named areas. Each is a shape, written as in a map."""
    ways: Annotated[list[WaySpec], Field(max_length=MAX_WAYS)] = []
    """The roads between the zone's regions, which `travel()` follows."""
    spawns: list[SpawnSpec] = []
    """The mobs and items that the zone starts with."""
    portals: Annotated[list[PortalSpec], Field(max_length=MAX_PORTALS)] = []
    """The [portals](../topics/zones.md) that lead to other zones."""
    triggers: Annotated[dict[Name, TriggerSpec], Field(max_length=MAX_TRIGGERS)] = {}
    """The zone's own rules, by name."""
    vars: VariableSpecs = {}
    """The zone's variables, by name."""
    infer: Inferences = []
    """Rules that assert and retract the zone's facts."""


class ZoneSpec(ZoneContentSpec, RenamableSpec):
    published_as = "ZoneSpec"
    placeholder = {"map": {"size": [1, 1]}}

    map: MapSpec
    """A map, or the path of a map file relative to this YAML file."""
    routing: RoutingSpec = Field(default_factory=RoutingSpec)
    """Pathfinding settings that override those in the world's `routing`."""
    instance: InstanceSpec | None = None
    """Makes the zone [instanced](../topics/instances.md). A copy for each party or player has
    [lower default limits](../topics/instances.md#limits).
    """
    arrival_spread: Distance = 0
    """If another player stands where a player would appear, at the `entry` or from another zone,
    the newcomer appears on free ground within this distance.
    """
    max_players: Annotated[Integer, Field(ge=1, le=MAX_PLAYERS)] = 2000
    """The most players in the zone, up to 10,000. The first zone also has [spare
    slots](../topics/zones.md#full-zones).
    """
    max_summons: Annotated[Integer, Field(ge=0, le=MAX_TRANSIENTS)] = 500
    """The most mobs made by `summon` or `spawn` that can be alive at once. At the limit, those
    actions fail.
    """
    max_spawned_squads: Annotated[Integer, Field(ge=0, le=MAX_SPAWNED_SQUADS)] = 8
    """The most squads of each kind that `spawn` can have alive at once, up to 100. At the limit,
    that action fails.
    """
    max_drops: Annotated[Integer, Field(ge=0, le=MAX_TRANSIENTS)] = 500
    """The most dropped [piles](../topics/gameplay.md#piles) of items at once. At the limit, a new
    pile replaces a pile of whoever has the most. Loot has a separate reserve.
    """
    max_drops_per_player: Annotated[Integer, Field(ge=1, le=MAX_TRANSIENTS)] = 50
    """The most piles that one player and that player's summons can have dropped at once. At the
    limit, `drop` fails.
    """
    max_projectiles: Annotated[Integer, Field(ge=1, le=MAX_TRANSIENTS)] = 1000
    """The most projectiles in flight at once. At the limit, shooters hold their fire."""
    max_ground_areas: Annotated[Integer, Field(ge=1, le=MAX_GROUND_AREAS)] = 200
    """The most areas with a `duration` that can lie on the ground at once, up to 2,000. At the
    limit, casters wait.
    """
    far_mobs: FarMobsSpec | None = None
    """AI level of detail. It lets [mobs far from any player](#far-mobs) think less often, or sleep.
    It is off by default.
    """
    max_singles: Annotated[Integer, Field(ge=0, le=MAX_ITEM_INSTANCES)] = 100_000
    """The most instances of `single` items at once. At the limit, `create` fails. Loot, and the
    items that mobs and players arrive with, have a separate reserve.
    """

    @model_validator(mode="before")
    @classmethod
    def _lower_private_limits(cls, data: Any) -> Any:
        match data:
            case {"instance": {"per": "party" | "player"}}:
                return PRIVATE_LIMITS | data
        return data

    @property
    def is_private(self) -> bool:
        """Whether each party or player has a copy of its own."""
        return bool(self.instance and self.instance.is_private)


class SceneSpec(ZoneContentSpec, RenamableSpec):
    """An addition to a zone, so that an encounter can be kept in one file with its mobs."""

    zone: Name | None = None
    """The zone that the scene adds to. The default is the first zone."""
