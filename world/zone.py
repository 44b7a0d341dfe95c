"""Everything that is true in one zone, as tables. An entity is one row of each.

A zone's own tables are its whole state: a snapshot is their bytes. What hangs off it as nested
`Tables` is content, scratch, or rebuilt from the state at the end of each step. Each table is
declared here once, with its size and what saves, resets and reloads it; see `world.table_specs`.
"""

from collections import Counter

from world.catalog import Catalog, ItemStack, Waypoint
from world.cells import CellGrid, cell_count
from world.compiled import Byte, Int32, Row, Slots, Table, Tables
from world.fields import FloatTicks, StateIndex, Ticks, Value
from world.instincts import (
    Beat,
    Crumb,
    Doze,
    Drive,
    Facing,
    Flight,
    Rank,
    Senses,
    Sighting,
    Spoor,
    Squadron,
    StandingOrder,
    Sweep,
    SweepPoint,
)
from world.records import (
    Affliction,
    Agenda,
    Berth,
    Body,
    Clock,
    Conversation,
    Counters,
    Entity,
    Fact,
    Fall,
    Fighter,
    Invitation,
    Lane,
    Ledger,
    Memory,
    Mind,
    Notice,
    Route,
    Shown,
    Single,
    Switch,
    Task,
    Threat,
    Tiding,
    Ties,
    Timer,
    Trade,
)
from world.table_specs import Needs, Reload, Reset, Saved, Size, per_row, per_zone, specs_of
from world.thoughts import (
    GAME_DESKS,
    LONG_STATES,
    MAX_LESSONS,
    MAX_MOVES,
    MAX_PLAN_STEPS,
    MAX_PLIES,
    QUICK_STATES,
    Allowance,
    Conclusion,
    Draft,
    Duty,
    Frame,
    Inquiry,
    Lesson,
    Life,
    Line,
    Option,
    Plan,
    PlanNode,
    PlanStep,
    Trial,
    Wait,
    Want,
)
from world.values import MAX_REPLIES, MAX_STACKS

MAX_TASKS = 16
MIN_THREATS, MAX_THREATS = 16, 128  # of one mob
THREATS_PER_ZONE = 1 << 19  # since a snapshot reads every slot, used or not
EVENTS_PER_ROW = 16  # in the pool that all the queues share
MAX_FACTS = 128
MAX_INVITATIONS = 4
MAX_ENEMIES = 32  # that a mob has judged to be so
MAX_OFFERED = 8  # by each side of a trade
TIDINGS_PER_PLAYER = 32
TIDINGS_PER_ROW = 32  # for the loot of all, should all die at once
MAX_SWITCHES_KEPT = 8
MAX_WAYPOINTS = 16  # of a route; a longer one is found again as its end nears
MAX_GATHERINGS = 8  # within each other; see `world.neighbours`
LANES = 3
LISTS = 5  # see `world.lists`
HAPPENINGS_PER_ROW = 4  # a blow, a death, its loot and a word
MESSAGES_PER_PLAYER = 32  # in one tick, beside those
VIEW_HYSTERESIS = 1.1  # an entity leaves a view this much further out than it enters
AHEAD = 24  # rows: how far ahead of itself a sweep fetches
CRUMBS = 96
FOOTSTEPS = 48
MAX_SWEEP_POINTS = 72  # more than steering or a route has legs in a tick

SNAPSHOT, LASTING, CARRIED = Saved.SNAPSHOT, Saved.LASTING, Saved.CARRIED
ZEROED, WRITTEN = Reset.ZEROED, Reset.WRITTEN
COPIED, BY_NAME, EMPTIED = Reload.COPIED, Reload.BY_NAME, Reload.EMPTIED


class Neighbour(Row):
    x: float
    y: float
    row: int
    marks: int


class Unsorted(Row):
    x: float
    y: float
    cell: Int32  # NONE, of one that is no neighbour
    kind: Int32


class Tally(Row):
    count: int


class Grid(Tables):
    """Who was where when the last step ended. See `world.neighbours`."""

    cells: CellGrid
    starts: Table[Int32]  # cell c holds members[starts[c]:starts[c + 1]]
    marks: Table[int]  # of those in each cell
    members: Table[Neighbour]
    unsorted: Table[Unsorted]  # by row
    gathered: Table[int]  # a stack of rows
    height: Tally
    occupants: Table[int]  # by berth, if the zone has squads; see `world.squads`
    census: Table[int]  # the living, by kind; with those who have been bred since
    shares: Table[Int32]  # scratch, for counting piles by dropper; see `world.piles`


class Happening(Row):
    what: int
    row: int
    subject: int  # ids
    other: int
    choice: int
    amount: float
    name: int  # the subject's, with its place, since its row may be another's by the step's end
    x: float
    y: float


class Journal(Tables):
    """What this step has to tell. See `world.journal`."""

    tally: Tally
    happenings: Table[Happening]
    changes: Table[Byte]  # by row


def _has_crumbs(need: Needs) -> bool:
    return need.has_squads or need.uses("track scent_of")


def _has_facings(need: Needs) -> bool:
    is_asked = need.uses("face turn faces angle_to side_of")
    return is_asked or any(each.fov < 360 or each.turn_rate for each in need.mobs)


def _has_drives(need: Needs) -> bool:
    steers = need.has_squads or need.uses("flock seek arrive pursue evade track")
    return steers or any(each.gives_way for each in need.mobs)


def _has_borders(need: Needs) -> bool:
    catalog = need.catalog
    return bool(len(catalog.regions) or len(catalog.portals) or catalog.settings.has_hazard_effects)


def _paths(size: Size) -> int:
    return size.room.players * size.has("sweeps")


def _stack_slots(need: Needs) -> int:
    return min(len(need.catalog.items), MAX_STACKS)


def _stat_slots(need: Needs) -> int:
    kinds = need.catalog.kinds
    return int((kinds["variable_count"] * (kinds["stat_count"] > 0)).max())


def _threat_slots(need: Needs) -> int:
    spawned = max(int(need.catalog.spawns["count"].sum()), 1)
    return min(max(THREATS_PER_ZONE // spawned, MIN_THREATS), MAX_THREATS)


def _order_slots(need: Needs) -> int:
    """One for each role, and one for the whole squad."""
    squad_slots = need.catalog.squad_slots
    roles = set(zip(squad_slots["squad"].tolist(), squad_slots["role"].tolist(), strict=True))
    most = max(Counter(squad for squad, _ in roles).values(), default=0)
    return (most + 1) * need.has_squads


def _rows(size: Size) -> int:
    return size.room.rows


def _desks(size: Size) -> int:
    return (1 + GAME_DESKS) * size.has("conclusions")


def _plan_states(size: Size) -> int:
    return (QUICK_STATES + LONG_STATES) * size.has("plans")


def _influence(size: Size) -> tuple[int, int]:
    layers = len(size.catalog.layers)
    return layers, cell_count(size.catalog.influence_cells) if layers else 0


def _properties(size: Size) -> tuple[int, int]:
    return int(size.catalog.items["property_count"].max(initial=0)), size.room.singles


class Zone(Tables):
    clock: Clock = per_zone(LASTING, COPIED)
    counters: Counters = per_zone(LASTING, COPIED)
    entities: Table[Entity] = per_row(CARRIED, WRITTEN)
    bodies: Table[Body] = per_row(CARRIED, WRITTEN)
    fighters: Table[Fighter] = per_row(CARRIED, WRITTEN)
    ties: Table[Ties] = per_row(CARRIED, WRITTEN, stored_as="ties")
    minds: Table[Mind] = per_row(CARRIED, WRITTEN, stored_as="minds")
    memories: Table[Memory] = per_row(CARRIED, WRITTEN)
    agendas: Table[Agenda] = per_row(CARRIED, WRITTEN, stored_as="agendas")
    routes: Table[Route] = per_row(LASTING, WRITTEN)
    # What every step sweeps stands in columns of its own. An alarm is the first of an entity's
    # timers, its effects and its `due_at`.
    think_at: Table[Ticks] = per_row(LASTING, WRITTEN)
    act_at: Table[FloatTicks] = per_row(LASTING, WRITTEN)
    alarm_at: Table[FloatTicks] = per_row(LASTING, WRITTEN)
    dirty: Table[Byte] = per_row(LASTING, WRITTEN)  # see `world.dirty`
    # A list has one more slot, for a walk home that the engine adds.
    tasks: Slots[Task] = per_row(CARRIED, ("agendas", "task_count"), MAX_TASKS + 1)
    waypoints: Slots[Waypoint] = per_row(LASTING, ("routes", "waypoint_count"), MAX_WAYPOINTS)
    threats: Slots[Threat] = per_row(LASTING, ("minds", "threat_count"), _threat_slots)
    stacks: Slots[ItemStack] = per_row(CARRIED, WRITTEN, _stack_slots)
    marked_counts: Slots[int] = per_row(  # of each stack; see `world.binding`
        CARRIED, WRITTEN, lambda need: _stack_slots(need) * need.catalog.settings.binds_items
    )
    ready_at: Slots[Ticks] = per_row(CARRIED, ZEROED, lambda need: need.most("ability_count"))
    afflictions: Slots[Affliction] = per_row(
        CARRIED,
        ("fighters", "effect_count"),
        lambda need: len(need.catalog.effects),
        stored_as="afflictions",
    )
    invitations: Slots[Invitation] = per_row(LASTING, WRITTEN, MAX_INVITATIONS)
    # In the kind's order. A stat has its value with all modifiers here, and its base in `bases`.
    variables: Slots[Value] = per_row(CARRIED, WRITTEN, lambda need: need.most("variable_count"))
    bases: Slots[float] = per_row(CARRIED, WRITTEN, _stat_slots)
    enemies: Slots[int] = per_row(  # handles
        LASTING,
        ("ties", "enemy_count"),
        lambda need: MAX_ENEMIES * need.catalog.settings.has_hostility_rules,
    )
    timers: Slots[Timer] = per_row(CARRIED, ("memories", "timer_count"), lambda need: need.timers)
    facts: Slots[Fact] = per_row(CARRIED, ("memories", "fact_count"), lambda need: need.facts)
    # For each level of states, where the mob was before it entered that.
    came_from: Slots[StateIndex] = per_row(CARRIED, WRITTEN, lambda need: need.state_depth)
    switches: Slots[Switch] = per_row(  # a ring
        LASTING, ("memories", "switch_count"), MAX_SWITCHES_KEPT
    )
    beats: Table[Beat] = per_row(LASTING, ZEROED, stored_as="beats")

    facings: Slots[Facing] = per_row(LASTING, ZEROED, _has_facings)
    drives: Slots[Drive] = per_row(LASTING, ZEROED, _has_drives, stored_as="drives")
    senses: Slots[Senses] = per_row(
        LASTING,
        ZEROED,
        lambda need: need.has_projectiles or any(each.hearing for each in need.mobs),
    )
    sightings: Slots[Sighting] = per_row(
        LASTING, ZEROED, lambda need: need.has_projectiles, stored_as="sightings"
    )
    dozes: Slots[Doze] = per_row(LASTING, ZEROED, lambda need: need.has_far_mobs, stored_as="dozes")
    spoors: Slots[Spoor] = per_row(
        LASTING, ZEROED, lambda need: _has_crumbs(need) or need.uses("retrace"), stored_as="spoors"
    )
    crumbs: Slots[Crumb] = per_row(  # a ring
        LASTING, ("spoors", "crumb_count"), lambda need: CRUMBS * _has_crumbs(need)
    )
    footsteps: Slots[Waypoint] = per_row(  # the corners of its way from home
        LASTING, ("spoors", "step_count"), lambda need: FOOTSTEPS * need.uses("retrace")
    )
    flights: Slots[Flight] = per_row(
        LASTING, ZEROED, lambda need: need.has_projectiles, stored_as="flights"
    )
    ranks: Slots[Rank] = per_row(LASTING, ZEROED, lambda need: need.has_squads, stored_as="ranks")
    squadrons: Slots[Squadron] = per_row(
        LASTING, ZEROED, lambda need: need.has_squads, stored_as="squadrons"
    )
    orders: Slots[StandingOrder] = per_row(  # of a squad, the oldest first
        LASTING, ("squadrons", "order_count"), _order_slots
    )
    waits: Slots[Wait] = per_row(  # by `Want`
        SNAPSHOT,
        ZEROED,
        lambda need: len(Want) * (need.has_searches | need.has_plans | need.has_networks),
        stored_as="waits",
    )
    conclusions: Slots[Conclusion] = per_row(
        LASTING, ZEROED, lambda need: need.has_searches, stored_as="conclusions"
    )
    plans: Slots[Plan] = per_row(LASTING, WRITTEN, lambda need: need.has_plans)
    plan_steps: Slots[PlanStep] = per_row(
        LASTING, ("plans", "step_count"), lambda need: MAX_PLAN_STEPS * need.has_plans
    )
    # Its beliefs, as they are without the steps that are under way.
    premises: Slots[float] = per_row(
        LASTING, WRITTEN, lambda need: need.beliefs, stored_as="premises"
    )
    duties: Slots[Duty] = per_row(LASTING, ZEROED, lambda need: need.has_plans, stored_as="duties")
    trials: Slots[Trial] = per_row(LASTING, ZEROED, lambda need: need.learners)
    lives: Slots[Life] = per_row(
        CARRIED, ZEROED, lambda need: any(each.has_life for each in need.mobs)
    )

    # Only players have these. A crash ends a conversation or a trade.
    arguments: Slots[Value] = per_row(LASTING, WRITTEN, lambda need: need.arguments)
    conversations: Slots[Conversation] = per_row(SNAPSHOT, WRITTEN, lambda need: need.has_dialogues)
    replies: Slots[Shown] = per_row(
        SNAPSHOT, ("conversations", "shown_count"), lambda need: MAX_REPLIES * need.has_dialogues
    )
    sweeps: Slots[Sweep] = per_row(SNAPSHOT, ZEROED, _has_borders)
    trades: Table[Trade] = per_row(SNAPSHOT, WRITTEN)
    offers: Slots[ItemStack] = per_row(
        SNAPSHOT,
        ("trades", "offer_count"),
        lambda need: MAX_OFFERED * (len(need.catalog.items) > 0),
    )

    events: Table[Notice] = per_zone(
        CARRIED,
        COPIED,
        lambda size: EVENTS_PER_ROW * (size.room.rows + 256),
        used="events_used",
        owner=("events", "owner"),
    )
    tidings: Table[Tiding] = per_zone(
        CARRIED,
        COPIED,
        lambda size: (
            TIDINGS_PER_PLAYER * (size.room.players + 256) + TIDINGS_PER_ROW * size.room.rows
        ),
        count=("clock", "tiding_count"),
        stored_as="tidings",
    )
    sweep_points: Slots[SweepPoint] = per_zone(  # [place along it, path]
        SNAPSHOT, COPIED, lambda size: (MAX_SWEEP_POINTS, _paths(size)), used="paths_used"
    )
    path_owners: Table[int] = per_zone(SNAPSHOT, COPIED, _paths, used="paths_used")  # rows
    singles: Table[Single] = per_zone(
        CARRIED,
        COPIED,
        lambda size: size.room.singles,
        used="singles_used",
        owner=("singles", "holder"),
        stored_as="singles",
    )
    properties: Slots[Value] = per_zone(  # [in the item's order, single]
        CARRIED, COPIED, _properties, used="singles_used", owner=("singles", "holder")
    )
    free_rows: Table[int] = per_zone(SNAPSHOT, COPIED, _rows, used="rows_used")
    lists: Slots[int] = per_zone(  # [list, place]
        SNAPSHOT, COPIED, lambda size: (LISTS, size.room.rows), used="rows_used"
    )
    list_lengths: Table[int] = per_zone(SNAPSHOT, COPIED, lambda _: LISTS)
    fallen: Table[Fall] = per_zone(
        LASTING,
        COPIED,
        lambda size: 2 * size.room.rows,
        count=("clock", "fallen_count"),
        stored_as="fallen",
    )
    newborn: Table[int] = per_zone(  # rows whose brains have yet to start
        LASTING, COPIED, lambda size: 2 * size.room.rows, count=("clock", "newborn_count")
    )
    # A checkpoint has the waits of the empty ones.
    berths: Table[Berth] = per_zone(SNAPSHOT, BY_NAME, lambda size: size.berths, stored_as="berths")
    lanes: Table[Lane] = per_zone(
        SNAPSHOT, EMPTIED, lambda _: LANES, stored_as="lanes"
    )  # see `ai.routing`
    waiting: Slots[int] = per_zone(  # [lane, place in its ring]
        SNAPSHOT, EMPTIED, lambda size: (LANES, size.room.rows)
    )
    deaths: Table[int] = per_zone(LASTING, BY_NAME, lambda size: len(size.catalog.kinds))
    ledgers: Table[Ledger] = per_zone(
        LASTING, BY_NAME, lambda size: len(size.catalog.items), stored_as="ledgers"
    )
    doors: Table[bool] = per_zone(LASTING, BY_NAME, lambda size: len(size.catalog.doors))  # if open
    influence: Slots[float] = per_zone(LASTING, BY_NAME, _influence)  # [layer, cell]
    stirred: Table[bool] = per_zone(  # by layer: it is not all 0
        LASTING, BY_NAME, lambda size: len(size.catalog.layers), stored_as="stirred"
    )
    allowance: Allowance = per_zone(SNAPSHOT, COPIED, stored_as="allowance")
    lines: Table[Line] = per_zone(SNAPSHOT, COPIED, lambda _: len(Want), stored_as="lines")
    lessons: Table[Lesson] = per_zone(  # a hash table
        LASTING, COPIED, lambda size: MAX_LESSONS * size.has("trials")
    )
    inquiries: Table[Inquiry] = per_zone(
        SNAPSHOT, EMPTIED, _desks, stored_as="inquiries"
    )  # the first: fights
    frames: Slots[Frame] = per_zone(SNAPSHOT, EMPTIED, lambda size: (_desks(size), MAX_PLIES))
    options: Slots[Option] = per_zone(SNAPSHOT, EMPTIED, lambda size: (_desks(size), MAX_MOVES))
    drafts: Table[Draft] = per_zone(  # the quick desk, and the long one
        SNAPSHOT, EMPTIED, lambda size: 2 * size.has("plans"), stored_as="drafts"
    )
    plan_nodes: Table[PlanNode] = per_zone(SNAPSHOT, EMPTIED, _plan_states)
    node_beliefs: Slots[float] = per_zone(  # after the last is where the planner would be
        SNAPSHOT, EMPTIED, lambda size: (_plan_states(size), size.room.slots["premises"] + 1)
    )
    open_nodes: Table[Int32] = per_zone(SNAPSHOT, EMPTIED, _plan_states)  # a heap for each desk
    node_index: Table[Int32] = per_zone(  # likewise a hash table, of each node plus 1
        SNAPSHOT, EMPTIED, lambda size: 2 * _plan_states(size)
    )

    catalog: Catalog
    grid: Grid
    journal: Journal


TABLES = specs_of(Zone)
