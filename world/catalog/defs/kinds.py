"""Catalog records of entity kinds, with their variables, needs and traits."""

from enum import IntEnum

from world.jit import Row

# Bits of `KindDef.marks`, in addition to those of the factions:
PLAYER_MARK = 1 << 62
PILE_MARK = -(1 << 63)


class CreditRule(IntEnum):
    LAST_HIT = 0
    FIRST_HIT = 1
    MOST_DAMAGE = 2
    ALL = 3


class KindDef(Row):
    radius: float
    sight: float  # for players, the view radius
    faction: int  # one bit, or 0
    enemies: int  # the bits of its enemy factions
    marks: int  # the bits that spatial grid queries filter on
    nav: int  # the index of the zone's navigation data that fits this body
    nav_radius: float  # the radius that this navigation data was baked for
    method: int
    has_leash: bool
    hostility: int  # the address of the condition that decides who is an enemy, or NONE
    name: int
    label: int  # the name that players see
    role: int
    health: float
    regen: float  # health per second
    speed: float  # units per second
    brain: int
    memory_ticks: int
    patience_ticks: int
    revival_ticks: int
    leash: float
    leash_ticks: int
    first_ability: int
    ability_count: int
    weapons: int  # a bit for each ability that is used on enemies
    first_item: int  # in `Catalog.starting_items`
    item_count: int
    binds_items: bool  # its starting items are bound
    first_drop: int
    drop_count: int
    first_variable: int
    variable_count: int
    stat_count: int  # this many of its variables, at the end, are stats
    has_bounds: bool  # one of its variables has bounds
    has_costs: bool  # one of its abilities has a cost
    has_conditions: bool  # something besides a cooldown can keep it from using an ability
    dialogue: int  # a name, or 0
    placed: bool  # for a zone controller: it has a position, x, y
    x: float
    y: float


class KindExtrasDef(Row):
    """A kind's less common settings, which only the zones that use them read."""

    fov_cos: float  # the cosine of half its field of view
    turn_cos: float  # the cosine of its largest turn in a tick; -1 if it turns instantly
    turn_sin: float
    hearing: float
    smell: float
    scent_ticks: int
    gives_way: bool
    always_awake: bool
    neighbours: float
    agility: float
    tolerance: float
    spacing: float  # the spacing when it steers, or of a squad's formation
    range: float  # the range of a squad's messages, or of a projectile
    formation: int  # a name
    extends: int  # a kind, or NONE
    immunities: int  # a mask of tags
    class_name: int  # or 0
    credit: int  # a `CreditRule`
    # Each `_formula` is the address of an expression that replaces the number, or NONE.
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

    has_life: bool  # it has a lifespan, needs, traits or a population cap
    lifespan: float  # seconds; 0 for no limit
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


class VariableDef(Row):
    name: int
    default: float
    keep: bool
    # Each number below is replaced by the variable in its `_slot`, unless that is NONE.
    least: float
    least_slot: int
    most: float
    most_slot: int
    regen: float
    regen_slot: int
