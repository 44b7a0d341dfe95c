"""The world format, version 1. Distances are map units and times are seconds."""

from typing import Annotated

from pydantic import AfterValidator, Field

from world.content.specs.abilities import PHYSICAL, AbilitySpec, EffectSpec
from world.content.specs.brains import BrainSpec
from world.content.specs.commands import MAX_COMMANDS, CommandSpec
from world.content.specs.creatures import MobSpec, PlayerSpec
from world.content.specs.dialogues import DialogueSpec
from world.content.specs.items import MAX_EQUIPMENT_SLOTS, ItemSpec
from world.content.specs.projectiles import ProjectileSpec
from world.content.specs.routing import MAX_LAYERS, InfluenceLayerSpec, RoutingSpec
from world.content.specs.scenarios import ScenarioSpec
from world.content.specs.squads import SquadSpec
from world.content.specs.zones import SceneSpec, ZoneSpec
from world.core.values import MAX_AMOUNT
from world.parsing.schema import Integer, Name, Number, OneOrMore, Period, Reach, Source, Spec

FORMAT = 1


def _known_format(version: int) -> int:
    if version != FORMAT:
        raise ValueError(f"this Teem reads format {FORMAT}, not {version}")
    return version


class ViewLimitsSpec(Spec):
    """The most that one client is shown at once. In a larger crowd it sees
    [those who matter most](protocol.md#area-of-interest)."""

    players: Annotated[Integer, Field(ge=1, le=1024)] = 100
    """Itself included; up to 1,024."""
    others: Annotated[Integer, Field(ge=1, le=1024)] = 500
    """Mobs and projectiles; up to 1,024. Piles have the places that those leave free."""


class WorldSpec(Spec):
    published_as = "WorldSpec"
    placeholder = {"zones": {"?": ZoneSpec.placeholder}}

    format: Annotated[Integer, AfterValidator(_known_format)] = FORMAT
    """The version of this format."""
    name: Name = "World"
    """Shown to clients."""
    tick_rate: Annotated[Integer, Field(ge=1, le=120)] = 20
    """Ticks a second, from 1 to 120. Cooldowns and delays round up to whole ticks."""
    melee_range: Reach = 2
    """The gap between bodies within which a rival needs 110% of the target's threat, not 130%."""
    earshot: Reach = 12
    """How far mobs hear `say`. Players hear all whom they have in view."""
    shout_range: Reach = 100
    """How far mobs and players hear `shout`."""
    talk_range: Reach = 3
    """The gap between bodies within which `interact` works. A conversation or a trade ends beyond
    twice this."""
    credit_range: Reach = 50
    """How near a death the killer's party must be, to get `killed` too."""
    steer_seconds: Annotated[Number, Field(ge=0.05, le=5)] = 0.5
    """How long `steer` lasts unless it is renewed, from 0.05 to 5."""
    pile_lifetime: Period = 300
    """How long a [pile](../topics/gameplay.md#piles) of dropped items or loot lies on the
    ground."""
    route_budget: Annotated[Integer, Field(ge=1, le=MAX_AMOUNT)] = 500_000
    """Route work allowed in a tick, for mobs and again for players; and half as much again
    for mobs that go far."""
    thought_budget: Annotated[Integer, Field(ge=100, le=MAX_AMOUNT)] = 10_000
    """[Work](../topics/decision-making.md#the-budget) allowed in a tick for searches, plans and
    networks."""
    view_limits: ViewLimitsSpec = Field(default_factory=ViewLimitsSpec)
    """How many entities a client's view can hold."""
    routing: RoutingSpec = Field(default_factory=RoutingSpec)
    """How routes are found."""
    influence: Annotated[dict[Name, InfluenceLayerSpec], Field(max_length=MAX_LAYERS)] = {}
    """Layers of influence, by name. Each zone has its own values."""
    scripts: Annotated[OneOrMore[Source], Field(max_length=64)] = []
    """Python files in the world's folder. They are trusted code."""
    player: PlayerSpec = Field(default_factory=PlayerSpec)
    """The stats of every player."""
    slots: Annotated[OneOrMore[Name], Field(max_length=MAX_EQUIPMENT_SLOTS)] = []
    """Where equipment is worn, such as `[hand, body]`. Each holds one item."""
    commands: Annotated[dict[Name, CommandSpec], Field(max_length=MAX_COMMANDS)] = {}
    """By name. Players can give these as well as the built-in ones."""
    refusals: Annotated[dict[Name, Source], Field(max_length=1000)] = {}
    """The world's own reasons for `refuse`, each with a text for the player."""
    dialogues: Annotated[dict[Name, DialogueSpec], Field(max_length=1000)] = {}
    """By name. Each is a mapping of pages by name."""
    abilities: Annotated[dict[Name, AbilitySpec], Field(max_length=10_000)] = {}
    """By name."""
    effects: Annotated[dict[Name, EffectSpec], Field(max_length=1000)] = {}
    """By name."""
    items: Annotated[dict[Name, ItemSpec], Field(max_length=10_000)] = {}
    """By name."""
    mobs: Annotated[dict[Name, MobSpec], Field(max_length=10_000)] = {}
    """By name."""
    projectiles: Annotated[dict[Name, ProjectileSpec], Field(max_length=1000)] = {}
    """By name."""
    squads: Annotated[dict[Name, SquadSpec], Field(max_length=1000)] = {}
    """By name."""
    brains: Annotated[dict[Name, BrainSpec], Field(max_length=10_000)] = {}
    """By name."""
    zones: Annotated[dict[Name, ZoneSpec], Field(min_length=1, max_length=256)]
    """By name. All run, and players start in the first."""
    scenes: Annotated[dict[Name, SceneSpec], Field(max_length=1000)] = {}
    """By name. Each adds spawns, regions, triggers and the like to a zone."""
    scenarios: Annotated[dict[str, ScenarioSpec], Field(max_length=10_000)] = {}
    """By title. `teem test` plays them."""

    def damage_types(self) -> list[str]:
        sources: list[AbilitySpec | EffectSpec] = [*self.abilities.values(), *self.effects.values()]
        return list(dict.fromkeys([PHYSICAL, *(each.type for each in sources)]))
