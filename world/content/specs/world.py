"""The YAML model of a whole world, format 1. Distances are in map units and times in seconds."""

from typing import Annotated

from pydantic import AfterValidator, Field

from world.content.specs.abilities import AbilitySpec
from world.content.specs.brains import BrainSpec
from world.content.specs.calendar import CalendarSpec
from world.content.specs.classes import MAX_CLASSES, ClassSpec
from world.content.specs.commands import MAX_COMMANDS, CommandSpec, TransactionSpec
from world.content.specs.creatures import MobSpec, PlayerSpec
from world.content.specs.dialogues import DialogueSpec
from world.content.specs.effects import PHYSICAL, EffectSpec
from world.content.specs.items import MAX_EQUIPMENT_SLOTS, ItemSpec
from world.content.specs.migrations import MigrationNumber, MigrationSpec
from world.content.specs.projectiles import ProjectileSpec
from world.content.specs.quests import MAX_QUESTS, QuestSpec, ShopSpec
from world.content.specs.records import MAX_RECORD_TYPES, Channels, Rankings, Records
from world.content.specs.renames import FormerNamesSpec
from world.content.specs.rewards import RewardsSpec
from world.content.specs.routing import MAX_LAYERS, InfluenceLayerSpec, RoutingSpec
from world.content.specs.scenarios import ScenarioSpec
from world.content.specs.squads import SquadSpec
from world.content.specs.variables import Scalar
from world.content.specs.zones import MAX_ZONES, SceneSpec, ZoneSpec
from world.core.values import MAX_AMOUNT
from world.looks.art_specs import SoundSpec, SpriteSpec
from world.looks.specs import Cosmetic
from world.parsing.schema import Integer, Name, Number, OneOrMore, Period, Reach, Source, Spec

FORMAT = 1


def _known_format(version: int) -> int:
    if version != FORMAT:
        raise ValueError(f"this Teem reads format {FORMAT}, not {version}")
    return version


class ViewLimitsSpec(Spec):
    """The most entities that one client is shown at once. In a larger crowd, the client sees [those
    that matter most](protocol.md#area-of-interest).
    """

    players: Annotated[Integer, Field(ge=1, le=1024)] = 100
    """The most players in a client's view, including its own; up to 1,024."""
    others: Annotated[Integer, Field(ge=1, le=1024)] = 500
    """The most mobs and projectiles in a client's view; up to 1,024. Piles use whatever room these
    leave.
    """


class WorldSpec(Spec):
    published_as = "WorldSpec"
    placeholder = {"zones": {"?": ZoneSpec.placeholder}}

    format: Annotated[Integer, AfterValidator(_known_format)] = FORMAT
    """The version of the world format."""
    name: Name = "World"
    """The world's name, which is shown to clients."""
    tick_rate: Annotated[Integer, Field(ge=1, le=120)] = 20
    """Ticks a second, from 1 to 120. Cooldowns and delays round up to whole ticks."""
    melee_range: Reach = 2
    """The gap between bodies that counts as melee range. To become a mob's target, an attacker
    needs 110% of the current target's threat within this range, and 130% outside it.
    """
    earshot: Reach = 12
    """The distance at which mobs hear `say`. Players hear everyone in their view."""
    shout_range: Reach = 100
    """The distance at which mobs and players hear `shout`."""
    talk_range: Reach = 3
    """The gap between bodies within which `interact` works. A conversation or a trade ends when the
    gap is more than twice this.
    """
    credit_range: Reach = 50
    """How near a death the killer's party members must be to get the `killed` event too."""
    rewards: RewardsSpec = Field(default_factory=RewardsSpec)
    """Who gets the credit and the loot for a kill."""
    steer_seconds: Annotated[Number, Field(ge=0.05, le=5)] = 0.5
    """Seconds that a `steer` command lasts unless it is renewed, from 0.05 to 5."""
    max_rewind: Annotated[Number, Field(ge=0, le=1)] = 0.25
    """The most seconds, up to 1, by which [lag
    compensation](../topics/combat.md#lag-compensation) rewinds others for a player's aimed shot.
    """
    pile_lifetime: Period = 300
    """Seconds that a [pile](../topics/gameplay.md#piles) of dropped items or loot stays on the
    ground.
    """
    route_budget: Annotated[Integer, Field(ge=1, le=MAX_AMOUNT)] = 500_000
    """The pathfinding work allowed in a tick. Mobs and players each get this much, and mobs' long
    routes get a further half of it.
    """
    thought_budget: Annotated[Integer, Field(ge=100, le=MAX_AMOUNT)] = 10_000
    """The [work](../topics/decision-making.md#the-budget) allowed in a tick for searches, plans and
    neural networks.
    """
    calendar: CalendarSpec = Field(default_factory=CalendarSpec)
    """The time zone, the resets and the length of a day; see [Real time](../topics/real-time.md).
    """
    view_limits: ViewLimitsSpec = Field(default_factory=ViewLimitsSpec)
    """How many entities a client's view can hold."""
    routing: RoutingSpec = Field(default_factory=RoutingSpec)
    """The pathfinding settings."""
    influence: Annotated[dict[Name, InfluenceLayerSpec], Field(max_length=MAX_LAYERS)] = {}
    """The layers of the influence map, by name. Each zone has its own values."""
    scripts: Annotated[OneOrMore[Source], Field(max_length=64)] = []
    """The Python files to load from the world's folder. They run as trusted code."""
    params: Annotated[dict[Name, Scalar], Field(max_length=1000)] = {}
    """Named values for players' rules, commands and transactions. They are how a world
    [adjusts a module](../topics/modules.md#parameters).
    """
    player: PlayerSpec = Field(default_factory=PlayerSpec)
    """The stats and rules of every player. Any file can add to its `vars`, `stats`, `items` and
    `rules`.
    """
    classes: Annotated[dict[Name, ClassSpec], Field(max_length=MAX_CLASSES)] = {}
    """[Character classes](../topics/classes.md), by name. The first is the default."""
    max_characters: Annotated[Integer, Field(ge=1, le=50)] = 8
    """The most characters that one account can have, up to 50."""
    slots: Annotated[OneOrMore[Name], Field(max_length=MAX_EQUIPMENT_SLOTS)] = []
    """The equipment slots, such as `[hand, body]`. Each holds one item."""
    commands: Annotated[dict[Name, CommandSpec], Field(max_length=MAX_COMMANDS)] = {}
    """The world's own commands, by name. Players can send these as well as the built-in
    commands.
    """
    records: Records = {}
    """Types of [record](../topics/records.md), by name. Records belong to the whole world."""
    rankings: Rankings = {}
    """Orders in which records can be listed, by name."""
    transactions: Annotated[dict[Name, TransactionSpec], Field(max_length=MAX_RECORD_TYPES)] = {}
    """[Transactions](../topics/records.md#from-a-rule) that any rule can start, by name."""
    channels: Channels = {}
    """[Channels](../topics/channels.md) for chat, messages and signals across zones, by name."""
    quests: Annotated[dict[Name, QuestSpec], Field(max_length=MAX_QUESTS)] = {}
    """[Quests](../topics/quests.md), by name."""
    max_quests: Annotated[Integer, Field(ge=1, le=100)] = 25
    """The most quests that one player can have taken at once, up to 100."""
    shops: Annotated[dict[Name, ShopSpec], Field(max_length=1000)] = {}
    """[Shops](../topics/quests.md#shops), by name."""
    refusals: Annotated[dict[Name, Source], Field(max_length=1000)] = {}
    """The world's own reasons for `refuse`, each with the text that the player is shown."""
    dialogues: Annotated[dict[Name, DialogueSpec], Field(max_length=1000)] = {}
    """Dialogues, by name. Each is a mapping of its pages by name."""
    abilities: Annotated[dict[Name, AbilitySpec], Field(max_length=10_000)] = {}
    """Abilities, by name: attacks, spells and skills."""
    effects: Annotated[dict[Name, EffectSpec], Field(max_length=1000)] = {}
    """Effects, by name: buffs, debuffs, and damage or healing over time."""
    items: Annotated[dict[Name, ItemSpec], Field(max_length=10_000)] = {}
    """Kinds of item, by name."""
    mobs: Annotated[dict[Name, MobSpec], Field(max_length=10_000)] = {}
    """Kinds of mob, by name."""
    projectiles: Annotated[dict[Name, ProjectileSpec], Field(max_length=1000)] = {}
    """Kinds of projectile, by name."""
    squads: Annotated[dict[Name, SquadSpec], Field(max_length=1000)] = {}
    """Kinds of squad, by name."""
    brains: Annotated[dict[Name, BrainSpec], Field(max_length=10_000)] = {}
    """Brains, by name."""
    sprites: Cosmetic[Annotated[dict[Name, SpriteSpec], Field(max_length=10_000)]] = {}
    """[Sprites](../topics/looks.md#sprites), by name, which a `look` can use."""
    sounds: Cosmetic[Annotated[dict[Name, SoundSpec], Field(max_length=10_000)]] = {}
    """[Sounds](../topics/looks.md#sounds), by name. A `cue` plays the sound that has its name."""
    zones: Annotated[dict[Name, ZoneSpec], Field(min_length=1, max_length=MAX_ZONES)]
    """Zones, by name. All of them run, and players start in the first."""
    max_instances: Annotated[Integer, Field(ge=1, le=10_000)] = 1000
    """The most copies of [instanced zones](../topics/instances.md) in one process, up to 10,000."""
    scenes: Annotated[dict[Name, SceneSpec], Field(max_length=1000)] = {}
    """Scenes, by name. Each adds spawns, regions, triggers and the like to a zone."""
    was: FormerNamesSpec = FormerNamesSpec()
    """The [former names](#former-names) of things that have no `was` of their own. Any file can add
    to it.
    """
    migrations: dict[MigrationNumber, MigrationSpec] = {}
    """[Migrations](../how-to/patch-a-live-world.md#write-a-migration), numbered from 1 up to 1,000.
    Each runs once for each character that is older than it.
    """
    scenarios: Annotated[dict[str, ScenarioSpec], Field(max_length=10_000)] = {}
    """Automated tests, by title. `teem test` plays them."""

    @property
    def instanced_zones(self) -> list[str]:
        return [name for name, zone in self.zones.items() if zone.instance]

    @property
    def private_zones(self) -> list[str]:
        return [name for name, zone in self.zones.items() if zone.is_private]

    def damage_types(self) -> list[str]:
        sources: list[AbilitySpec | EffectSpec] = [*self.abilities.values(), *self.effects.values()]
        return list(dict.fromkeys([PHYSICAL, *(each.type for each in sources)]))
