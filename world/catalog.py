"""A world's content as flat tables for one zone. Names are ids, and times are ticks.

`world.cataloguing` fills them.
"""

import math
from collections.abc import Iterable, Mapping
from enum import IntEnum
from itertools import accumulate
from typing import Any, TypeVar

from world.cells import CellGrid
from world.compiled import Int32, Row, Slots, Table, Tables, compiled, new_table

NONE = -1  # for any index
NEVER = 1 << 62  # for any tick
PLAYER_KIND = 0  # the players' kind; the rest follow as `world.content.roster` lists them
# Beside the factions' bits, in `KindDef.marks`:
PLAYER_MARK = 1 << 62
PILE_MARK = -(1 << 63)

Cell = TypeVar("Cell")
Fields = dict[str, float]  # of one row


class ZoneSettings(Row):
    tick_rate: int
    melee_range: float
    earshot: float
    shout_range: float
    talk_range: float
    credit_range: float
    steer_ticks: float
    route_budget: int
    nav_count: int
    spread_ticks: int  # from one spreading of a layer of influence to the next
    entry_anywhere: bool
    entry_x: float
    entry_y: float
    max_summons: int
    max_drops: int
    max_drops_per_player: int
    max_singles: int
    has_hostility_rules: bool  # some kind has
    has_regen: bool  # some variable has
    binds_items: bool  # some kind does
    has_binding: bool  # that, or some item is bound
    first_controller: int  # the zone's own kind; its triggers' follow
    controller_count: int
    listened_events: int  # a bit for each that some rule names
    furthest_sight: float
    widest_step: float  # the most that a body's radius and its walk in a tick can come to
    max_projectiles: int
    far_beyond: float
    far_think_ticks: int  # NEVER, if far mobs sleep
    has_hearing: bool  # some kind has
    gives_way: bool  # likewise
    has_hazard_effects: bool  # some hazard has an effect
    counts_population: bool  # something asks for a kind's population
    thought_budget: int
    loot_piles: int  # rows beyond `max_drops`; see `world.piles`
    spare_instances: int  # beyond `max_singles`


class KindDef(Row):
    radius: float
    sight: float  # for players, the view
    faction: int  # one bit, or 0
    enemies: int  # their bits
    marks: int  # what the grid finds it by
    nav: int  # which of the zone's charts fits this body
    nav_radius: float  # the radius that that was baked for
    method: int
    has_leash: bool
    hostility: int  # the address of the condition on who is an enemy, or NONE
    name: int
    label: int  # what players see it as
    role: int
    health: float
    regen: float  # a second
    speed: float  # units a second
    brain: int
    memory_ticks: int
    patience_ticks: int
    revival_ticks: int
    leash: float
    leash_ticks: int
    first_ability: int
    ability_count: int
    weapons: int  # a bit for each ability that is for enemies
    first_item: int  # in `Catalog.starting_items`
    item_count: int
    binds_items: bool  # those that it starts with
    first_drop: int
    drop_count: int
    first_variable: int
    variable_count: int
    stat_count: int  # the last of its variables
    has_bounds: bool  # one of its variables has
    has_costs: bool  # one of its abilities has
    dialogue: int  # a name, or 0
    placed: bool  # of a director: it stands at x, y
    x: float
    y: float


class KindExtrasDef(Row):
    """More of a kind, which only the zones that use it look at."""

    fov_cos: float  # of half its field of view
    turn_cos: float  # of the most that it turns in a tick; -1 if it turns at once
    turn_sin: float
    hearing: float
    smell: float
    scent_ticks: int
    gives_way: bool
    always_awake: bool
    neighbours: float
    agility: float
    tolerance: float
    spacing: float  # as it steers; or of a squad's formation
    range: float  # of a squad's messages, or of a projectile
    formation: int  # a name
    # Each has the address of an expression to stand in its place, or NONE.
    noise: float
    noise_formula: int
    separation: float
    separation_formula: int
    alignment: float
    alignment_formula: int
    cohesion: float
    cohesion_formula: int
    obstacles: float
    obstacles_formula: int


class SpeciesDef(Row):
    """How a kind lives and breeds."""

    is_alive: bool  # it has any of these
    lifespan: float  # seconds; 0 for no end
    lifespan_formula: int
    cap: int
    first_need: int
    need_count: int
    first_trait: int
    trait_count: int


class NeedDef(Row):
    name: int
    rate: float
    formula: int
    limit: float
    damage: float


class TraitDef(Row):
    name: int
    least: float
    most: float
    spread: float


class AimMode(IntEnum):
    STRAIGHT = 0
    ESTIMATE = 1
    EXACT = 2


class AbilityDef(Row):
    name: int
    range: float
    damage: float
    damage_formula: int  # an address, which stands in place of the number; or NONE
    damage_type: int
    heals: float
    heals_formula: int
    first_cost: int
    cost_count: int
    effect: int  # a name, or 0
    helpful: bool
    only_self: bool
    around_self: bool
    area: float
    cooldown_ticks: int
    cast_ticks: int
    interruptible: bool
    interrupts: bool
    taunt_ticks: int
    threat: float
    projectile: int  # a kind, or NONE
    aim: int
    acceleration: bool
    spread: float  # radians


class CostDef(Row):
    name: int  # of one of the user's variables, or else of an item
    amount: float
    formula: int


class ModifierDef(Row):
    stat: int  # a name
    multiplies: bool
    amount: float
    property: int  # the slot of the item's that stands in place of the amount, or NONE


class EffectDef(Row):
    name: int
    duration_ticks: int
    period: float
    damage: float
    damage_type: int
    heals: float
    stuns: bool
    first_modifier: int
    modifier_count: int


class ItemDef(Row):
    name: int
    pile: int  # the kind that it has on the ground
    edible: bool
    eaten_on_pickup: bool
    heals: float
    effect: int
    duration_ticks: float
    cooldown_ticks: int
    lasts_ticks: int
    single: bool
    bound: bool
    slot: int  # a name, or 0
    first_modifier: int
    modifier_count: int
    first_property: int
    property_count: int


class ItemPropertyDef(Row):
    name: int
    default: float


class ItemStack(Row):
    name: int
    count: int


class StartingItemDef(Row):
    name: int
    count: int
    worn: bool


class LootDef(Row):
    name: int
    chance: float


class VariableDef(Row):
    name: int
    default: float
    keep: bool
    # Each of these three is a number, unless it has the slot of a variable to stand in its place.
    least: float
    least_slot: int
    most: float
    most_slot: int
    regen: float
    regen_slot: int


class SpawnDef(Row):
    kind: int
    count: int
    anywhere: bool
    x: float
    y: float
    spread: float
    respawn_ticks: int  # or NEVER
    first_route: int  # in `Catalog.spawn_routes`
    route_count: int
    faces: bool
    facing_x: float  # a point
    facing_y: float


class PatrolOrder(IntEnum):
    """Which waypoint of a patrol comes next."""

    LOOP = 0
    BACK_AND_FORTH = 1
    RANDOM = 2


class PatrolDef(Row):
    name: int
    order: int
    first_stop: int
    stop_count: int


class PatrolStopDef(Row):
    x: float
    y: float
    subtask: int  # a sequence, or NONE


class AttractorDef(Row):
    x: float
    y: float
    radius: float


class SquadSlotDef(Row):
    """What one berth is to a squad."""

    squad: int  # these two are berths, or NONE
    following: int  # the next in rank
    role: int  # a name, or 0


class SquadSpawnDef(Row):
    spawn_slot: int  # of a squad


class Waypoint(Row):
    x: float
    y: float


class RegionDef(Row):
    """A rectangle; or within it a circle, if it has a radius, or a polygon, if it has corners."""

    name: int
    left: float
    top: float
    right: float
    bottom: float
    x: float  # a point inside, and the circle's centre
    y: float
    radius: float
    first_corner: int
    corner_count: int


class PortalDef(Row):
    x: float
    y: float
    radius: float


class DoorDef(Row):
    name: int
    left: float
    top: float
    right: float
    bottom: float
    x: float  # a point inside
    y: float
    starts_open: bool


class NameDef(Row):
    name: int


class TerrainCostDef(Row):
    """What one terrain is to one kind."""

    cost: float
    pace: float
    effect: int  # a name, or 0
    holds_scent: bool


class InfluenceLayerDef(Row):
    """Of influence. At each spreading, a cell keeps a share and passes on a share of that."""

    name: int
    kept: float
    passed: float


class WayNodeDef(Row):
    x: float
    y: float
    start: int  # the regions that its way leads from and to
    end: int


class Catalog(Tables):
    settings: ZoneSettings
    kinds: Table[KindDef]
    kind_extras: Table[KindExtrasDef]  # by kind
    species: Table[SpeciesDef]  # likewise
    needs: Table[NeedDef]
    traits: Table[TraitDef]
    abilities: Table[AbilityDef]
    effects: Table[EffectDef]
    items: Table[ItemDef]
    costs: Table[CostDef]
    modifiers: Table[ModifierDef]  # the effects', then the items'
    properties: Table[ItemPropertyDef]
    starting_items: Table[StartingItemDef]
    drops: Table[LootDef]
    variables: Table[VariableDef]
    armour: Slots[float]  # [damage type, kind]
    effect_armour: Slots[float]  # [damage type, effect]
    item_armour: Slots[float]  # [damage type, item]
    spawns: Table[SpawnDef]
    spawn_routes: Table[NameDef]
    patrols: Table[PatrolDef]
    stops: Table[PatrolStopDef]
    attractors: Table[AttractorDef]
    pulls: Slots[float]  # [attractor, kind]; below 0, it repels
    squad_slots: Table[SquadSlotDef]  # by berth; empty if the zone has no squad
    squad_spawns: Table[SquadSpawnDef]
    regions: Table[RegionDef]
    corners: Table[Waypoint]
    portals: Table[PortalDef]
    doors: Table[DoorDef]
    terrains: Table[NameDef]
    terrain_costs: Slots[TerrainCostDef]  # [0 for plain ground and then the terrains, kind]
    layers: Table[InfluenceLayerDef]
    influence_cells: CellGrid
    influence_costs: Slots[float]  # [layer, kind]
    way_nodes: Table[WayNodeDef]
    next_ways: Slots[Int32]  # [from region, to region]: the first point of the next way, or NONE


@compiled
def find_by_name(table: Table[Any], name: int) -> int:
    """The index of the first row of that name, or NONE."""
    for index in range(len(table)):
        if table[index].name == name:
            return index
    return NONE


def seconds_to_ticks(seconds: float, tick_rate: int) -> int:
    """Rounded up, but not on account of a float's last digit: 0.15 s at 20 Hz is 3 ticks."""
    return math.ceil(seconds * tick_rate - 1e-9)


def index_by_name(names: Iterable[Cell]) -> dict[Cell, int]:
    return {name: index for index, name in enumerate(names)}


def build_table(
    cell: type[Cell], rows: Iterable[Mapping[str, float]], spare: int = 0
) -> Table[Cell]:
    """With `spare` empty rows after them."""
    rows = list(rows)
    table = new_table(cell, len(rows) + spare)
    for field in rows[0] if rows else ():
        table[field][: len(rows)] = [row[field] for row in rows]
    return table


def set_ranges(table: Table[Any], name: str, counts: list[int], start: int = 0) -> None:
    """Give each row `first_NAME` and `NAME_count`, for its run of rows in another table."""
    table[f"first_{name}"] = [*accumulate(counts, initial=start)][:-1]
    table[f"{name}_count"] = counts
