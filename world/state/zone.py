"""The whole state of one zone, as tables. An entity is one row of each per-row table.

A snapshot is the bytes of the zone's own tables. Its nested `Tables` are content, scratch space, or
data that is rebuilt from the state at the end of each step. Each table is declared once, here, with
its size and how it is saved, reset and reloaded; see `world.state.table_specs`.
"""

import math
from collections import Counter

from world.catalog.defs.places import Waypoint
from world.catalog.tables import Catalog
from world.core.cell_grid import cell_count
from world.core.values import MAX_REPLIES, MAX_STACKS
from world.jit import Byte, Int32, Slots, Table, Tables
from world.state.fields import FloatTicks, StateIndex, Ticks, Value
from world.state.records.brains import (
    BrainMemory,
    BrainState,
    Fact,
    StateChange,
    Task,
    TaskQueue,
    Timer,
)
from world.state.records.clock import Clock, Counters
from world.state.records.combat import (
    AbilityChange,
    ActiveEffect,
    CombatState,
    Contribution,
    GroundArea,
    ProjectileState,
    ThreatEntry,
)
from world.state.records.entities import EntityState, Relations
from world.state.records.events import PlayerEvent, QueuedEvent
from world.state.records.goap import (
    LONG_STATES,
    MAX_PLAN_STEPS,
    QUICK_STATES,
    Plan,
    PlanAssignment,
    PlanNode,
    PlanSearch,
    PlanStep,
)
from world.state.records.instances import Entrance, Lockout
from world.state.records.items import ItemInstance, ItemLedger, ItemStack, TradeState
from world.state.records.learning import MAX_LESSONS, LearningTrial, Lesson
from world.state.records.minimax import (
    GAME_SEARCH_SLOTS,
    MAX_MOVES,
    MAX_PLIES,
    MinimaxFrame,
    MinimaxResult,
    MinimaxSearch,
    RootMove,
)
from world.state.records.movement import (
    Body,
    Facing,
    PastPosition,
    PatrolState,
    RouteQueue,
    RouteState,
    SteeringState,
    Sweep,
    SweepPoint,
)
from world.state.records.outbox import Outbox
from world.state.records.perception import (
    Breadcrumb,
    Dormancy,
    SenseState,
    TargetMotion,
    TrailState,
)
from world.state.records.social import Conversation, Invitation, ShownReply
from world.state.records.spatial_grid import SpatialGrid
from world.state.records.spawning import LifeState, PendingDeath, SpawnSlot
from world.state.records.squads import SquadMemberState, SquadState, StandingOrder
from world.state.records.think_budget import BudgetQueue, BudgetWait, ThinkBudget, ThinkResource
from world.state.table_specs import (
    Persistence,
    ReloadPolicy,
    ResetPolicy,
    TableNeeds,
    ZoneSize,
    per_row,
    per_zone,
    table_specs,
)

MAX_TASKS = 16
MIN_THREATS, MAX_THREATS = 16, 128  # threat list entries per mob
THREATS_PER_ZONE = 1 << 19  # limited because a snapshot reads every slot, used or not
EVENTS_PER_ROW = 16  # in the pool that all the queues share
MAX_FACTS = 128
MAX_INVITATIONS = 4
MAX_ABILITY_CHANGES = 96  # twice a kind's abilities, since those of earlier content are kept
MAX_ENEMIES = 32  # entities that one mob's hostility conditions have marked as enemies
MAX_OFFERED = 8  # different items on each side of a trade
PLAYER_EVENTS_PER_PLAYER = 32
PLAYER_EVENTS_PER_ROW = 32  # enough for the loot if every entity dies at once
MAX_STATE_CHANGES_KEPT = 8
MAX_WAYPOINTS = 16  # per route; a longer route is searched again as its end nears
MAX_NESTED_QUERIES = 8  # see `world.movement.spatial_grid`
ROUTE_QUEUES = 3
LISTS = 5  # see `world.entities.role_lists`
OUTBOUND_EVENTS_PER_ROW = 4  # a hit, a death, its loot and a line of speech
MESSAGES_PER_PLAYER = 32  # per tick, in addition to those events
VIEW_HYSTERESIS = 1.1  # an entity leaves a view at this multiple of the range where it enters
PREFETCH_ROWS = 24  # how far ahead a loop over the rows prefetches
CRUMBS = 96
FOOTSTEPS = 48
MAX_SWEEP_POINTS = 72  # more than the legs that steering or a route can make in a tick

LOST_IN_CRASH, CHECKPOINTED, WITH_CHARACTER = (
    Persistence.LOST_IN_CRASH,
    Persistence.CHECKPOINTED,
    Persistence.WITH_CHARACTER,
)
ZEROED, NOT_CLEARED = ResetPolicy.ZEROED, ResetPolicy.NOT_CLEARED
COPIED, BY_NAME, EMPTIED = ReloadPolicy.COPIED, ReloadPolicy.BY_NAME, ReloadPolicy.EMPTIED


def _has_crumbs(need: TableNeeds) -> bool:
    return need.has_squads or need.uses("track scent_of")


def _has_facings(need: TableNeeds) -> bool:
    is_asked = need.uses("face turn faces angle_to side_of")
    is_asked |= bool(need.catalog.abilities["is_directed"].any())
    return is_asked or any(each.fov < 360 or each.turn_rate for each in need.mobs)


def _has_steering(need: TableNeeds) -> bool:
    steers = need.has_squads or need.uses("flock seek arrive pursue evade track")
    return steers or any(each.gives_way for each in need.mobs)


def _has_sweeps(need: TableNeeds) -> bool:
    catalog = need.catalog
    return bool(len(catalog.regions) or len(catalog.portals) or catalog.settings.has_hazard_effects)


def _swept_players(size: ZoneSize) -> int:
    return size.capacity.players * size.has("sweeps")


def _history_slots(need: TableNeeds) -> int:
    ticks = need.catalog.settings.max_rewind
    return math.ceil(ticks) + 2 if ticks else 0


def _stack_slots(need: TableNeeds) -> int:
    return min(len(need.catalog.items), MAX_STACKS)


def _stat_slots(need: TableNeeds) -> int:
    kinds = need.catalog.kinds
    return int((kinds["variable_count"] * (kinds["stat_count"] > 0)).max())


def _threat_slots(need: TableNeeds) -> int:
    spawned = max(int(need.catalog.spawns["count"].sum()), 1)
    return min(max(THREATS_PER_ZONE // spawned, MIN_THREATS), MAX_THREATS)


def _order_slots(need: TableNeeds) -> int:
    """Return the number of standing orders: one per role, and one for the whole squad."""
    squad_slots = need.catalog.squad_slots
    roles = set(zip(squad_slots["squad"].tolist(), squad_slots["role"].tolist(), strict=True))
    most = max(Counter(squad for squad, _ in roles).values(), default=0)
    return (most + 1) * need.has_squads


def _rows(size: ZoneSize) -> int:
    return size.capacity.rows


def _minimax_slots(size: ZoneSize) -> int:
    return (1 + GAME_SEARCH_SLOTS) * size.has("minimax_results")


def _plan_states(size: ZoneSize) -> int:
    return (QUICK_STATES + LONG_STATES) * size.has("plans")


def _influence(size: ZoneSize) -> tuple[int, int]:
    layers = len(size.catalog.layers)
    return layers, cell_count(size.catalog.influence_cells) if layers else 0


def _properties(size: ZoneSize) -> tuple[int, int]:
    return int(size.catalog.items["property_count"].max(initial=0)), size.capacity.item_instances


class Zone(Tables):
    clock: Clock = per_zone(CHECKPOINTED, COPIED)
    counters: Counters = per_zone(CHECKPOINTED, COPIED)
    entities: Table[EntityState] = per_row(WITH_CHARACTER, NOT_CLEARED)
    bodies: Table[Body] = per_row(WITH_CHARACTER, NOT_CLEARED)
    fighters: Table[CombatState] = per_row(WITH_CHARACTER, NOT_CLEARED)
    relations: Table[Relations] = per_row(WITH_CHARACTER, NOT_CLEARED, stored_as="ties")
    brain_states: Table[BrainState] = per_row(WITH_CHARACTER, NOT_CLEARED, stored_as="minds")
    memories: Table[BrainMemory] = per_row(WITH_CHARACTER, NOT_CLEARED)
    task_queues: Table[TaskQueue] = per_row(WITH_CHARACTER, NOT_CLEARED, stored_as="agendas")
    routes: Table[RouteState] = per_row(CHECKPOINTED, NOT_CLEARED)
    # The values that every step scans have their own arrays. `alarm_at` is the earliest time
    # among an entity's timers, its effects and its `due_at`.
    think_at: Table[Ticks] = per_row(CHECKPOINTED, NOT_CLEARED)
    act_at: Table[FloatTicks] = per_row(CHECKPOINTED, NOT_CLEARED)
    alarm_at: Table[FloatTicks] = per_row(CHECKPOINTED, NOT_CLEARED)
    dirty: Table[Byte] = per_row(CHECKPOINTED, NOT_CLEARED)  # see `world.entities.dirty_flags`
    # The extra slot is for the walk home that the engine adds.
    tasks: Slots[Task] = per_row(WITH_CHARACTER, ("task_queues", "task_count"), MAX_TASKS + 1)
    waypoints: Slots[Waypoint] = per_row(CHECKPOINTED, ("routes", "waypoint_count"), MAX_WAYPOINTS)
    threats: Slots[ThreatEntry] = per_row(
        CHECKPOINTED, ("brain_states", "threat_count"), _threat_slots
    )
    contributions: Slots[Contribution] = per_row(  # in the order of their first hits
        CHECKPOINTED,
        ("fighters", "contribution_count"),
        lambda need: _threat_slots(need) * bool(need.catalog.kind_extras["credit"].any()),
    )
    stacks: Slots[ItemStack] = per_row(WITH_CHARACTER, NOT_CLEARED, _stack_slots)
    marked_counts: Slots[int] = per_row(  # per stack; see `world.gameplay.item_binding`
        WITH_CHARACTER,
        NOT_CLEARED,
        lambda need: _stack_slots(need) * need.catalog.settings.binds_items,
    )
    ready_at: Slots[Ticks] = per_row(
        WITH_CHARACTER, ZEROED, lambda need: need.most("ability_count")
    )
    active_effects: Slots[ActiveEffect] = per_row(
        WITH_CHARACTER,
        ("fighters", "effect_count"),
        lambda need: len(need.catalog.effects),
        stored_as="afflictions",
    )
    ability_changes: Slots[AbilityChange] = per_row(
        WITH_CHARACTER,
        ("fighters", "ability_change_count"),
        lambda need: MAX_ABILITY_CHANGES * need.uses("learn unlearn"),
    )
    invitations: Slots[Invitation] = per_row(CHECKPOINTED, NOT_CLEARED, MAX_INVITATIONS)
    # In the kind's order. A stat's modified value is here, and its base value is in `bases`.
    variables: Slots[Value] = per_row(
        WITH_CHARACTER, NOT_CLEARED, lambda need: need.most("variable_count")
    )
    bases: Slots[float] = per_row(WITH_CHARACTER, NOT_CLEARED, _stat_slots)
    enemies: Slots[int] = per_row(  # handles
        CHECKPOINTED,
        ("relations", "enemy_count"),
        lambda need: MAX_ENEMIES * need.catalog.settings.has_hostility_rules,
    )
    timers: Slots[Timer] = per_row(
        WITH_CHARACTER, ("memories", "timer_count"), lambda need: need.timers
    )
    facts: Slots[Fact] = per_row(
        WITH_CHARACTER, ("memories", "fact_count"), lambda need: need.facts
    )
    # For each depth of nested states, the state that the mob was in before the current one.
    came_from: Slots[StateIndex] = per_row(
        WITH_CHARACTER, NOT_CLEARED, lambda need: need.state_depth
    )
    state_changes: Slots[StateChange] = per_row(  # a ring buffer
        CHECKPOINTED, ("memories", "switch_count"), MAX_STATE_CHANGES_KEPT, stored_as="switches"
    )
    patrol_states: Table[PatrolState] = per_row(CHECKPOINTED, ZEROED, stored_as="beats")

    facings: Slots[Facing] = per_row(CHECKPOINTED, ZEROED, _has_facings)
    past_positions: Slots[PastPosition] = per_row(LOST_IN_CRASH, NOT_CLEARED, _history_slots)
    steering_states: Slots[SteeringState] = per_row(
        CHECKPOINTED, ZEROED, _has_steering, stored_as="drives"
    )
    senses: Slots[SenseState] = per_row(
        CHECKPOINTED,
        ZEROED,
        lambda need: need.has_projectiles or any(each.hearing for each in need.mobs),
    )
    target_motions: Slots[TargetMotion] = per_row(
        CHECKPOINTED, ZEROED, lambda need: need.has_projectiles, stored_as="sightings"
    )
    dormancies: Slots[Dormancy] = per_row(
        CHECKPOINTED, ZEROED, lambda need: need.has_far_mobs, stored_as="dozes"
    )
    trail_states: Slots[TrailState] = per_row(
        CHECKPOINTED,
        ZEROED,
        lambda need: _has_crumbs(need) or need.uses("retrace"),
        stored_as="spoors",
    )
    crumbs: Slots[Breadcrumb] = per_row(  # a ring buffer
        CHECKPOINTED, ("trail_states", "crumb_count"), lambda need: CRUMBS * _has_crumbs(need)
    )
    footsteps: Slots[Waypoint] = per_row(  # the corners of the mob's path from home
        CHECKPOINTED, ("trail_states", "step_count"), lambda need: FOOTSTEPS * need.uses("retrace")
    )
    projectile_states: Slots[ProjectileState] = per_row(
        CHECKPOINTED, ZEROED, lambda need: need.has_projectiles, stored_as="flights"
    )
    member_states: Slots[SquadMemberState] = per_row(
        CHECKPOINTED, ZEROED, lambda need: need.has_squads, stored_as="ranks"
    )
    squad_states: Slots[SquadState] = per_row(
        CHECKPOINTED, ZEROED, lambda need: need.has_squads, stored_as="squadrons"
    )
    orders: Slots[StandingOrder] = per_row(  # a squad's orders, oldest first
        CHECKPOINTED, ("squad_states", "order_count"), _order_slots
    )
    budget_waits: Slots[BudgetWait] = per_row(  # by `ThinkResource`
        LOST_IN_CRASH,
        ZEROED,
        lambda need: len(ThinkResource) * (need.has_searches | need.has_plans | need.has_networks),
        stored_as="waits",
    )
    minimax_results: Slots[MinimaxResult] = per_row(
        CHECKPOINTED, ZEROED, lambda need: need.has_searches, stored_as="conclusions"
    )
    plans: Slots[Plan] = per_row(CHECKPOINTED, NOT_CLEARED, lambda need: need.has_plans)
    plan_steps: Slots[PlanStep] = per_row(
        CHECKPOINTED, ("plans", "step_count"), lambda need: MAX_PLAN_STEPS * need.has_plans
    )
    # The planner's beliefs, without the effects of the steps that are in progress.
    plan_beliefs: Slots[float] = per_row(
        CHECKPOINTED, NOT_CLEARED, lambda need: need.beliefs, stored_as="premises"
    )
    plan_assignments: Slots[PlanAssignment] = per_row(
        CHECKPOINTED, ZEROED, lambda need: need.has_plans, stored_as="duties"
    )
    trials: Slots[LearningTrial] = per_row(CHECKPOINTED, ZEROED, lambda need: need.learners)
    lives: Slots[LifeState] = per_row(
        WITH_CHARACTER, ZEROED, lambda need: any(each.has_life for each in need.mobs)
    )

    # A player's slots are set as it joins, and any other row's are stale.
    entrances: Slots[Entrance] = per_row(
        WITH_CHARACTER, NOT_CLEARED, lambda need: need.private_zones > 0
    )
    lockouts: Slots[Lockout] = per_row(WITH_CHARACTER, NOT_CLEARED, lambda need: need.private_zones)

    # Only players have these. A crash ends a conversation or a trade.
    arguments: Slots[Value] = per_row(CHECKPOINTED, NOT_CLEARED, lambda need: need.arguments)
    conversations: Slots[Conversation] = per_row(
        LOST_IN_CRASH, NOT_CLEARED, lambda need: need.has_dialogues
    )
    replies: Slots[ShownReply] = per_row(
        LOST_IN_CRASH,
        ("conversations", "shown_count"),
        lambda need: MAX_REPLIES * need.has_dialogues,
    )
    sweeps: Slots[Sweep] = per_row(LOST_IN_CRASH, ZEROED, _has_sweeps)
    trades: Table[TradeState] = per_row(LOST_IN_CRASH, NOT_CLEARED)
    offers: Slots[ItemStack] = per_row(
        LOST_IN_CRASH,
        ("trades", "offer_count"),
        lambda need: MAX_OFFERED * (len(need.catalog.items) > 0),
    )

    events: Table[QueuedEvent] = per_zone(
        WITH_CHARACTER,
        COPIED,
        lambda size: EVENTS_PER_ROW * (size.capacity.rows + 256),
        used="events_used",
        owner=("events", "owner"),
    )
    player_events: Table[PlayerEvent] = per_zone(
        WITH_CHARACTER,
        COPIED,
        lambda size: (
            PLAYER_EVENTS_PER_PLAYER * (size.capacity.players + 256)
            + PLAYER_EVENTS_PER_ROW * size.capacity.rows
        ),
        count=("clock", "player_event_count"),
        stored_as="tidings",
    )
    sweep_points: Slots[SweepPoint] = per_zone(  # [point, path]
        LOST_IN_CRASH,
        COPIED,
        lambda size: (MAX_SWEEP_POINTS, _swept_players(size)),
        used="paths_used",
    )
    path_owners: Table[int] = per_zone(
        LOST_IN_CRASH, COPIED, _swept_players, used="paths_used"
    )  # rows
    item_instances: Table[ItemInstance] = per_zone(
        WITH_CHARACTER,
        COPIED,
        lambda size: size.capacity.item_instances,
        used="instances_used",
        owner=("item_instances", "holder"),
        stored_as="singles",
    )
    properties: Slots[Value] = per_zone(  # [property in the item's order, item instance]
        WITH_CHARACTER,
        COPIED,
        _properties,
        used="instances_used",
        owner=("item_instances", "holder"),
    )
    free_rows: Table[int] = per_zone(LOST_IN_CRASH, COPIED, _rows, used="rows_used")
    lists: Slots[int] = per_zone(  # [list, position]
        LOST_IN_CRASH, COPIED, lambda size: (LISTS, size.capacity.rows), used="rows_used"
    )
    list_lengths: Table[int] = per_zone(LOST_IN_CRASH, COPIED, lambda _: LISTS)
    pending_deaths: Table[PendingDeath] = per_zone(
        CHECKPOINTED,
        COPIED,
        lambda size: 2 * size.capacity.rows,
        count=("clock", "pending_death_count"),
        stored_as="fallen",
    )
    ground_areas: Table[GroundArea] = per_zone(  # oldest first
        CHECKPOINTED,
        COPIED,
        lambda size: int(size.catalog.settings.max_ground_areas),
        count=("clock", "ground_area_count"),
    )
    newborn: Table[int] = per_zone(  # rows whose brains have yet to start
        CHECKPOINTED, COPIED, lambda size: 2 * size.capacity.rows, count=("clock", "newborn_count")
    )
    # A checkpoint saves only the respawn timers of the empty slots.
    spawn_slots: Table[SpawnSlot] = per_zone(
        LOST_IN_CRASH, BY_NAME, lambda size: size.spawn_slots, stored_as="berths"
    )
    route_queues: Table[RouteQueue] = per_zone(  # see `ai.movement.path_requests`
        LOST_IN_CRASH, EMPTIED, lambda _: ROUTE_QUEUES, stored_as="lanes"
    )
    route_requests: Slots[int] = per_zone(  # [route queue, position in its ring buffer]
        LOST_IN_CRASH, EMPTIED, lambda size: (ROUTE_QUEUES, size.capacity.rows), stored_as="waiting"
    )
    deaths: Table[int] = per_zone(CHECKPOINTED, BY_NAME, lambda size: len(size.catalog.kinds))
    item_ledgers: Table[ItemLedger] = per_zone(
        CHECKPOINTED, BY_NAME, lambda size: len(size.catalog.items), stored_as="ledgers"
    )
    # True if open.
    doors: Table[bool] = per_zone(CHECKPOINTED, BY_NAME, lambda size: len(size.catalog.doors))
    influence: Slots[float] = per_zone(CHECKPOINTED, BY_NAME, _influence)  # [layer, cell]
    influence_active: Table[bool] = per_zone(  # by layer: whether any cell is not 0
        CHECKPOINTED, BY_NAME, lambda size: len(size.catalog.layers), stored_as="stirred"
    )
    think_budget: ThinkBudget = per_zone(LOST_IN_CRASH, COPIED, stored_as="allowance")
    budget_queues: Table[BudgetQueue] = per_zone(
        LOST_IN_CRASH, COPIED, lambda _: len(ThinkResource), stored_as="lines"
    )
    lessons: Table[Lesson] = per_zone(  # a hash table
        CHECKPOINTED, COPIED, lambda size: MAX_LESSONS * size.has("trials")
    )
    minimax_searches: Table[MinimaxSearch] = per_zone(  # the first slot is for fights
        LOST_IN_CRASH, EMPTIED, _minimax_slots, stored_as="inquiries"
    )
    minimax_frames: Slots[MinimaxFrame] = per_zone(
        LOST_IN_CRASH, EMPTIED, lambda size: (_minimax_slots(size), MAX_PLIES), stored_as="frames"
    )
    root_moves: Slots[RootMove] = per_zone(
        LOST_IN_CRASH, EMPTIED, lambda size: (_minimax_slots(size), MAX_MOVES), stored_as="options"
    )
    plan_searches: Table[PlanSearch] = per_zone(  # the quick search slot, and the long one
        LOST_IN_CRASH, EMPTIED, lambda size: 2 * size.has("plans"), stored_as="drafts"
    )
    plan_nodes: Table[PlanNode] = per_zone(LOST_IN_CRASH, EMPTIED, _plan_states)
    # Each node's beliefs, followed by where the planner would be.
    node_beliefs: Slots[float] = per_zone(
        LOST_IN_CRASH,
        EMPTIED,
        lambda size: (_plan_states(size), size.capacity.slots["plan_beliefs"] + 1),
    )
    open_nodes: Table[Int32] = per_zone(
        LOST_IN_CRASH, EMPTIED, _plan_states
    )  # a heap per search slot
    node_index: Table[Int32] = per_zone(  # a hash table per search slot, of node indexes plus 1
        LOST_IN_CRASH, EMPTIED, lambda size: 2 * _plan_states(size)
    )

    catalog: Catalog
    grid: SpatialGrid
    outbox: Outbox


TABLES = table_specs(Zone)
