"""The records that a zone's state is made of. `world.zone` puts them together.

Times are in ticks. Step T takes the zone from time T - 1 to time T; a time with a fraction is a
moment within a step. A name or a text is its id; see `world.values`.
"""

from typing import Annotated

from world.compiled import Byte, Float32, Int32, Row
from world.fields import (
    ActionIndex,
    CauseIndex,
    EventBit,
    FloatTicks,
    KindIndex,
    RuleIndex,
    StateIndex,
    StepIndex,
    StoredAs,
    Text,
    Ticks,
    Ticks32,
    Value,
)


class Clock(Row):
    tick: Ticks
    seed: int
    rows_used: int  # no entity has ever had a row at or beyond this
    free_count: int
    top_generation: int  # no row's is higher
    pending_death_count: Annotated[int, StoredAs("fallen_count")]
    newborn_count: int
    player_event_count: Annotated[int, StoredAs("tiding_count")]
    paths_used: int  # as `rows_used`; see `world.sweeps`
    instances_made: Annotated[int, StoredAs("singles_made")]
    instances_used: Annotated[int, StoredAs("singles_used")]  # as `rows_used`
    instances_held: Annotated[int, StoredAs("singles_held")]
    # A link; see `world.singles`:
    first_free_instance: Annotated[int, StoredAs("first_free_single")]
    lod_level: Annotated[int, StoredAs("ease")]  # see `ai.senses.easing`
    events_used: int  # as `rows_used`
    events_held: int
    first_free_event: int  # a link; see `world.events`
    broadcast_work: int  # these three are of this step; see `ai.sending`
    relay_work: int
    repeat_answers: int


class Counters(Row):
    """Totals since the zone began, apart from `mobs`."""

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


class EntityState(Row):
    id: int  # what clients call it; 0 in a free row, and for a director
    handle: int  # what the tables call it; 0 unless it is alive. See `world.entities`.
    kind: KindIndex
    role: Byte
    evading: bool
    stunned: bool
    bonded: bool  # it has had a party, a summoner or a summon
    health: float
    max_health: float
    speed: float  # units a second
    pace: float  # a factor on that for its present leg, from the terrain
    home_x: float
    home_y: float
    rolls: Annotated[int, StoredAs("draws")]  # random numbers used so far
    generation: Int32
    spawn_slot: Annotated[Int32, StoredAs("berth")]  # NONE unless a spawn put it there
    # The last blow dealt to another, or taken from one:
    last_combat_tick: Annotated[Ticks, StoredAs("fought_at")]


class Body(Row):
    """A position, and the leg that gives it: one straight walk. At rest, from and to are equal."""

    x: float
    y: float
    from_x: float
    from_y: float
    to_x: float
    to_y: float
    start: FloatTicks
    end: FloatTicks


class CombatState(Row):
    struck_at: Ticks
    can_eat_at: Ticks
    power: float
    gained_speed: float  # these three are added to its kind's, to give the bases
    gained_health: float
    gained_power: float
    effect_count: int
    cast_slot: int  # the ability being cast
    cast_ends_at: Ticks
    cast_victim: int  # a handle
    cast_x: float
    cast_y: float
    taunted_until: Ticks  # it keeps its target so long; a player, after a cast
    # When it last attacked one whom it could not reach; 0 if that is over:
    unreachable_at: Annotated[Ticks, StoredAs("thwarted_at")]
    unreachable_since: Annotated[Ticks, StoredAs("thwarted_since")]


class ActiveEffect(Row):
    """An effect that a body bears."""

    name: int
    source: int  # a handle
    ends_at: Ticks
    pulse_at: FloatTicks
    owner: int  # the id of the player behind its source, or 0; see `world.owners`


class Relations(Row):
    """What an entity is to others."""

    name: Text
    place: int  # in its list; see `world.lists`
    due_at: Ticks  # when a dead player revives, or a summon or a pile goes
    summoner: int  # a handle
    leader: int  # a row, or NONE outside a party
    next_member: int  # a row; a party is a ring
    regions: int  # a bit for each that a player is in
    # A link; see `world.singles`:
    newest_instance: Annotated[int, StoredAs("newest_single")]
    enemy_count: int  # of a mob that judges its enemies; see `ai.stances`
    owner: int  # a player's id, or 0: who is behind a summon or a shot, or whom a pile is kept for
    spilled_at: Ticks  # when loot last fell from its full bag, or into this pile; see `world.loot`
    # A player's party has players in other zones:
    has_remote_members: Annotated[bool, StoredAs("has_far_mates")]
    # And one of those leads it:
    has_remote_leader: Annotated[bool, StoredAs("has_far_leader")]
    dropper_row: Int32  # that the `dropper` had
    dropper: int  # the id of the player behind a dropped pile, or 0; see `world.piles`
    ignored: Text  # a player's list of names, or 0; see `server.step.ignoring`


class Invitation(Row):
    row: int
    id: int  # of whoever had that row
    until: Ticks


class BrainState(Row):
    state: StateIndex  # the innermost; NONE without a brain
    event_count: Int32
    threat_count: Int32
    first_event: Int32  # a link; see `world.events`
    listens: int  # a bit for each event that the state's rules name
    target: int  # a handle
    engaged_at: Ticks  # `leash_time` runs from no earlier; 0 if it has had no fight since a reset
    rest_until: Ticks
    # These have a bit for each rule of the state, its parents' first.
    resting_rules: int  # their tasks have just failed
    spent_rules: int  # they fire once, and have
    waypoint: int  # the next one of its patrol


class BrainMemory(Row):
    health_seen: float  # the percentage at its last think
    timer_count: int
    fact_count: int
    switch_count: Int32  # these two in this life
    events_lost: Int32


class Timer(Row):
    name: Text
    due_at: FloatTicks
    period: FloatTicks  # 0 unless it repeats
    keep: bool
    silent: bool  # it is a rule's cooldown


class Fact(Row):
    name: Text
    about: int  # a handle, or nobody


class StateChange(Row):
    """A change of state, kept so that any mob can say how it came to be where it is."""

    tick: Ticks
    before: StateIndex
    after: StateIndex
    cause: CauseIndex  # a rule, or an origin named in `world.tasks`
    source: int  # the id of whom that rule's event was about


class TaskQueue(Row):
    task_count: Int32
    casting: bool  # the first task is
    now: FloatTicks  # how far into the step its tasks have got; see `world.legs.now`


class Task(Row):
    action: ActionIndex
    rule: RuleIndex  # the rule that it came from, or an origin named in `world.tasks`
    step: StepIndex  # of the program; NONE for a command
    bound: bool  # its arguments have been worked out
    started: bool
    subtask: Annotated[Byte, StoredAs("errand")]  # see `world.tasks.Errand`
    paid_marked: bool  # its sequence has taken marked items; see `world.binding`
    since: FloatTicks  # when it last started
    elapsed: FloatTicks  # ticks spent on it before it was pushed aside
    source: int  # these three are of the event that its rule fired on
    which: int
    detail: Value
    # The action's arguments:
    subject: Text
    amount: float
    x: float
    y: float
    choice: Text


TASK_ARGUMENTS = "subject", "amount", "x", "y", "choice"


class RouteState(Row):
    stage: int
    wanted: bool  # a search is due. Until it is made, the old route is still walked.
    queued: bool  # for its present goal
    route_queues: Annotated[Byte, StoredAs("lanes")]  # a bit for each that it has a place in
    asked_at: Ticks
    goal_x: float
    goal_y: float
    end_x: float  # the goal, or the nearest reachable point to it
    end_y: float
    shortfall: float  # how far apart those two were
    partial: bool
    has_via: bool  # it ends at a doorway, from which the next piece will be sought
    via_x: float
    via_y: float
    next_waypoint: int
    waypoint_count: int


class RouteQueue(Row):
    """A ring of rows that wait for a search, and what is left of this tick's budget for them."""

    head: int
    count: int
    work_left: int


class ThreatEntry(Row):
    handle: int
    amount: float
    noticed_at: Ticks
    x: Float32  # where it was then
    y: Float32
    spotted: bool  # `enemy_spotted` has been raised for it, and it has been in sight since
    seen: bool  # it was in sight at the last look
    unreachable: bool  # given up on, until a way to it opens
    paused_ticks: Ticks32  # of those since `noticed_at`; see `world.pausing`


class QueuedEvent(Row):
    """An event that waits in a mob's queue."""

    event: EventBit
    status: Annotated[Byte, StoredAs("standing")]  # a `world.events.Standing`
    next_rule: Byte  # those before this one have had it, and let it go on
    was_taken: bool  # by a rule, though it is still here
    is_late: bool  # it has been parked or postponed
    repeats: Int32  # further events, all alike, that it stands for
    which: int  # the timer, signal or other thing that a rule can ask for
    source: int  # a handle
    detail: Value
    owner: Int32  # a row; NONE in a free place
    later: Int32  # a link to the owner's next, or to the next free place
    earlier: Int32  # an index; the first has the last's
    rule: RuleIndex  # these two if it is postponed: where to go on from
    step: StepIndex


class SpawnSlot(Row):
    """The place of one mob or item of a spawn, which it fills or is due to fill again."""

    spawn: Int32
    is_empty: bool
    due_at: Ticks


class PendingDeath(Row):
    """An entity that has gone in this step, and has yet to be buried."""

    row: int
    id: int
    handle: int
    killer: int
    died: bool  # and did not merely vanish
    earner: int  # the handle of who has the credit, if that is not the killer


class ItemLedger(Row):
    """How many of one item have ever come into the zone and gone out of it."""

    made: int
    gone: int


class ItemInstance(Row):
    """One item with an identity."""

    serial: int  # what clients call it; 0 in a free row
    name: int
    holder: int  # a row
    older: int  # a link to the holder's next, or to the next free row
    worn_in: int  # a slot's name, or 0
    marked: bool  # see `world.binding`


class PlayerEvent(Row):
    """Something about a player that rules have yet to hear of. See `world.tidings`."""

    event: EventBit
    which: int
    player: int  # a handle
    detail: float


class Conversation(Row):
    speaker: int  # a handle; nobody if there is none
    player: int  # the handle that the player had when it began
    page: int
    turn: int  # counts the pages shown, so that a late pick cannot fall on the next one
    text: Text
    shown_count: int


class ShownReply(Row):
    """A reply that a player can pick."""

    reply: int  # its place on the page
    text: Text


class TradeState(Row):
    partner: int  # a handle; nobody if there is none
    player: int  # as for a conversation
    revision: int  # rises with each change to either side's offer
    confirmed: bool
    offer_count: int
