"""TODO."""

from world.jit import Row

# Beside the factions' bits, in `KindDef.marks`:
PLAYER_MARK = 1 << 62
PILE_MARK = -(1 << 63)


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
