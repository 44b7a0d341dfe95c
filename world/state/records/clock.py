"""The zone-wide records: the clock with its allocators, and the metric counters."""

from typing import Annotated

from world.jit import Row
from world.state.fields import StoredAs, Ticks


class Clock(Row):
    tick: Ticks
    seed: int
    epoch: float  # the real time at tick 0; see `world.entities.real_time`
    utc_offset: float  # these six are as in `server.sim.data.inputs.SetClock`
    date: int
    day: int
    week: int
    day_ends_at: float
    week_ends_at: float
    rows_used: int  # no entity has ever had a row at or beyond this
    free_count: int
    top_generation: int  # no row has a higher generation
    pending_death_count: Annotated[int, StoredAs("fallen_count")]
    newborn_count: int
    player_event_count: Annotated[int, StoredAs("tiding_count")]
    paths_used: int  # a high-water mark, like `rows_used`; see `world.movement.sweeps`
    instances_made: Annotated[int, StoredAs("singles_made")]
    instances_used: Annotated[int, StoredAs("singles_used")]  # a high-water mark
    instances_held: Annotated[int, StoredAs("singles_held")]
    # A link; see `world.gameplay.item_instances`:
    first_free_instance: Annotated[int, StoredAs("first_free_single")]
    lod_level: Annotated[int, StoredAs("ease")]  # see `ai.lod.think_rate`
    events_used: int  # a high-water mark
    events_held: int
    first_free_event: int  # a link; see `world.events.event_queue`
    loot_turns: int  # items that have been given by round robin
    ground_area_count: int
    ground_areas_made: int
    broadcast_work: int  # these three count work in this step; see `ai.core.event_limits`
    relay_work: int
    repeat_answers: int


class Counters(Row):
    """Totals since the zone began, except for `mobs`, which is the current number."""

    mobs: int
    thoughts: int
    routes: int
    worst_route_wait: int
    events_dropped: int
    switches_capped: int
    tasks_dropped: int
    happenings_dropped: int
    inferences_capped: int
    groups_capped: int
    facts_dropped: int
    script_errors: int
    items_not_made: int
    thought_work: int
    thoughts_put_off: int
    lessons_dropped: int
    thoughts_eased: int


class Count(Row):
    count: int
