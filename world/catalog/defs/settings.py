"""The catalog record of a zone's settings."""

from enum import IntEnum

from world.jit import Row


class PartyLoot(IntEnum):
    EARNER = 0
    ROUND_ROBIN = 1
    ROLL = 2
    PERSONAL = 3


class ZoneSettings(Row):
    name: int
    is_private: bool  # each party or player has a copy
    tick_rate: int
    melee_range: float
    earshot: float
    shout_range: float
    talk_range: float
    credit_range: float
    party_loot: int  # a `PartyLoot`
    loot_on_ground: bool
    reserved_ticks: int  # of a pile of loot, or 0 if it stays reserved
    steer_ticks: float
    route_budget: int
    nav_count: int
    spread_ticks: int  # the interval at which an influence layer spreads
    entry_anywhere: bool
    entry_x: float
    entry_y: float
    arrival_spread: float
    max_summons: int
    max_drops: int
    max_drops_per_player: int
    max_singles: int
    has_hostility_rules: bool  # some kind has hostility conditions
    has_regen: bool  # some variable regenerates
    binds_items: bool  # some kind's starting items are bound
    has_binding: bool  # `binds_items`, or some item is declared `bound`
    first_controller: int  # the kind of the zone's own controller; the triggers' kinds follow
    controller_count: int
    listened_events: int  # a bit for each event that some rule listens for
    furthest_sight: float
    # The largest sum of a body's radius and the distance that it moves in a tick.
    max_step_distance: float  # the most that any body's radius and one tick's walk add up to
    max_projectiles: int
    max_ground_areas: int
    telegraph_reach: float  # how far from its caster a telegraphed area can reach, or 0
    day_length: float  # in seconds
    max_rewind: float  # in ticks; 0 if no player has an ability that can be aimed
    far_beyond: float
    far_think_ticks: int  # NEVER if far mobs sleep
    has_hearing: bool  # some kind can hear
    gives_way: bool  # some kind uses local avoidance
    has_hazard_effects: bool  # some hazard has an effect
    has_immunities: bool
    has_shields: bool
    has_ability_levels: bool  # some player has an ability only from a level, or when taught
    counts_population: bool  # something asks for a kind's population
    thought_budget: int
    loot_piles: int  # rows in addition to `max_drops`; see `world.gameplay.piles`
    spare_instances: int  # item instances in addition to `max_singles`
