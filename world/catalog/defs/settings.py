"""TODO."""

from world.jit import Row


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
    loot_piles: int  # rows beyond `max_drops`; see `world.gameplay.piles`
    spare_instances: int  # beyond `max_singles`
