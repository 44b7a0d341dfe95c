"""Everything that is true in one zone, as tables. An entity is one row of each.

A zone's own tables are its whole state: a snapshot is their bytes. What hangs off it as nested
`Tables` is content, scratch, or rebuilt from the state at the end of each step.
"""

from typing import Any, NamedTuple

import numpy as np

from world import instincts, records, thoughts
from world.catalog import NEVER, Catalog, Stack, Waypoint
from world.cells import Cells, cells_over
from world.compiled import (
    Byte,
    Int32,
    Row,
    Slots,
    Table,
    Tables,
    new_row,
    new_slots,
    new_table,
    table_from,
)
from world.values import MAX_REPLIES, MAX_STACKS

MAX_TASKS = 16
MAX_THREATS = 16
MAX_EVENTS = 8
MAX_EFFECTS = 8  # on one body
MAX_FACTS = 128
MAX_INVITATIONS = 4
MAX_ENEMIES = 32  # that a mob has judged to be so
MAX_OFFERED = 8  # by each side of a trade
TIDINGS_PER_PLAYER = 16
MAX_SWITCHES_KEPT = 8
MAX_WAYPOINTS = 16  # of a route; a longer one is found again as its end nears
MAX_GATHERINGS = 8  # within each other; see `world.neighbours`
LANES = 3
LISTS = 5  # see `world.lists`
HAPPENINGS_PER_ROW = 4  # a blow, a death, its loot and a word
VIEW_HYSTERESIS = 1.1  # an entity leaves a view this much further out than it enters
AHEAD = 24  # rows: how far ahead of itself a sweep fetches
MIN_CELL_SIZE = 8.0
MAX_CELLS_A_SIDE = 256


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

    cells: Cells
    starts: Table[Int32]  # cell c holds members[starts[c]:starts[c + 1]]
    marks: Table[int]  # of those in each cell
    members: Table[Neighbour]
    unsorted: Table[Unsorted]  # by row
    gathered: Table[int]  # a stack of rows
    height: Tally
    occupants: Table[int]  # by berth, if the zone has squads; see `world.squads`
    census: Table[int]  # the living, by kind; with those who have been bred since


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


class Zone(Tables):
    clock: records.Clock
    counters: records.Counters
    entities: Table[records.Entity]
    bodies: Table[records.Body]
    fighters: Table[records.Fighter]
    ties: Table[records.Ties]
    minds: Table[records.Mind]
    memories: Table[records.Memory]
    agendas: Table[records.Agenda]
    routes: Table[records.Route]
    # What every step sweeps stands in columns of its own.
    think_at: Table[int]
    act_at: Table[float]
    alarm_at: Table[float]  # the first of its timers, its effects and its `due_at`
    tasks: Slots[records.Task]
    waypoints: Slots[Waypoint]
    threats: Slots[records.Threat]
    events: Slots[records.Notice]
    stacks: Slots[Stack]
    ready_at: Slots[int]  # for each of the kind's abilities
    afflictions: Slots[records.Affliction]
    invitations: Slots[records.Invitation]
    variables: Slots[float]  # in the kind's order; a stat's is its value, with its modifiers
    bases: Slots[float]  # of the stats among those
    enemies: Slots[int]  # handles
    timers: Slots[records.Timer]
    facts: Slots[records.Fact]
    came_from: Slots[Int32]  # for each level of states, where the mob was before it entered that
    switches: Slots[records.Switch]  # a ring
    beats: Table[instincts.Beat]
    # These have no slot unless the zone needs them.
    facings: Slots[instincts.Facing]
    drives: Slots[instincts.Drive]
    senses: Slots[instincts.Senses]
    sightings: Slots[instincts.Sighting]
    dozes: Slots[instincts.Doze]
    spoors: Slots[instincts.Spoor]
    crumbs: Slots[instincts.Crumb]  # a ring
    footsteps: Slots[Waypoint]  # the corners of its way from home
    flights: Slots[instincts.Flight]
    ranks: Slots[instincts.Rank]
    squadrons: Slots[instincts.Squadron]
    orders: Slots[instincts.StandingOrder]  # of a squad, the oldest first
    waits: Slots[thoughts.Wait]  # by `thoughts.Want`
    conclusions: Slots[thoughts.Conclusion]
    plans: Slots[thoughts.Plan]
    plan_steps: Slots[thoughts.PlanStep]
    premises: Slots[float]  # its beliefs, as they are without the steps that are under way
    duties: Slots[thoughts.Duty]
    trials: Slots[thoughts.Trial]  # for each rule of its brain that learns
    lives: Slots[thoughts.Life]
    # Only players have these.
    arguments: Slots[float]  # of the world's command whose tasks it has
    conversations: Slots[records.Conversation]  # one, if the world has dialogues
    replies: Slots[records.Shown]
    trades: Table[records.Trade]
    offers: Slots[Stack]
    tidings: Table[records.Tiding]
    singles: Table[records.Single]
    properties: Slots[float]  # [in the item's order, single]
    free_rows: Table[int]
    lists: Slots[int]  # [list, place]
    list_lengths: Table[int]
    fallen: Table[records.Fall]
    newborn: Table[int]  # rows whose brains have yet to start
    berths: Table[records.Berth]
    lanes: Table[records.Lane]  # see `ai.routing`
    waiting: Slots[int]  # [lane, place in its ring]
    deaths: Table[int]  # by kind
    ledgers: Table[records.Ledger]  # by item
    doors: Table[bool]  # whether each is open
    influence: Slots[float]  # [layer, cell]
    stirred: Table[bool]  # by layer: it is not all 0
    allowance: thoughts.Allowance
    lines: Table[thoughts.Line]  # by `thoughts.Want`
    lessons: Table[thoughts.Lesson]  # a hash table
    inquiries: Table[thoughts.Inquiry]  # by desk; the first is for fights
    frames: Slots[thoughts.Frame]  # [desk, ply]
    options: Slots[thoughts.Option]  # [desk, move]
    drafts: Table[thoughts.Draft]  # the quick desk, and the long one
    plan_nodes: Table[thoughts.PlanNode]
    node_beliefs: Slots[float]  # [node, belief]; after the last is where the planner would be
    open_nodes: Table[Int32]  # a heap for each desk
    node_index: Table[Int32]  # likewise a hash table, of each node plus 1

    catalog: Catalog
    grid: Grid
    journal: Journal


# Every other table of a `Zone` has the entity's row as its last index.
NOT_BY_ROW = {
    *("clock", "counters", "tidings", "singles", "properties", "list_lengths", "fallen", "newborn"),
    *("berths", "lanes", "waiting", "deaths", "ledgers", "doors", "influence", "stirred"),
    *thoughts.SHARED,
}


OPTIONAL: dict[str, Any] = {
    "facings": instincts.Facing,
    "drives": instincts.Drive,
    "senses": instincts.Senses,
    "sightings": instincts.Sighting,
    "dozes": instincts.Doze,
    "spoors": instincts.Spoor,
    "crumbs": instincts.Crumb,
    "footsteps": Waypoint,
    "flights": instincts.Flight,
    "ranks": instincts.Rank,
    "squadrons": instincts.Squadron,
    "orders": instincts.StandingOrder,
    **thoughts.BY_ROW,
}


class Room(NamedTuple):
    """What a zone's tables must hold, beyond what its catalog says."""

    players: int
    slots: dict[str, int]  # at least this many for each entity, by table
    rows: int = 0  # at least
    singles: int = 0  # at least


def empty_zone(
    catalog: Catalog, bounds: tuple[float, float, float, float], room: Room, seed: int
) -> dict[str, Any]:
    """The fields of a `Zone` with no entity yet, and every berth due."""
    counts, settings = catalog.spawns["count"], catalog.settings
    berths = new_table(records.Berth, int(counts.sum()))
    berths["spawn"] = np.repeat(np.arange(len(counts)), counts)
    others = room.players + transients_in(catalog)
    rows = max(len(berths) + int(others), room.rows)
    singles = max(int(settings.max_singles), room.singles)
    layers, cells = len(catalog.layers), catalog.influence_cells
    alarm_at = new_table(float, rows)
    alarm_at[:] = NEVER
    return {
        "clock": new_row(records.Clock, seed=seed),
        "counters": new_row(records.Counters),
        "entities": new_table(records.Entity, rows),
        "bodies": new_table(records.Body, rows),
        "fighters": new_table(records.Fighter, rows),
        "ties": new_table(records.Ties, rows),
        "minds": new_table(records.Mind, rows),
        "memories": new_table(records.Memory, rows),
        "agendas": new_table(records.Agenda, rows),
        "routes": new_table(records.Route, rows),
        "beats": new_table(instincts.Beat, rows),
        "think_at": new_table(int, rows),
        "act_at": new_table(float, rows),
        "alarm_at": alarm_at,
        **_empty_slots(catalog, room, rows),
        "trades": new_table(records.Trade, rows),
        "tidings": new_table(records.Tiding, TIDINGS_PER_PLAYER * (room.players + 256)),
        "singles": new_table(records.Single, singles),
        "properties": new_slots(
            float, int(catalog.items["property_count"].max(initial=0)), singles
        ),
        "free_rows": new_table(int, rows),
        "lists": new_slots(int, LISTS, rows),
        "list_lengths": new_table(int, LISTS),
        "fallen": new_table(records.Fall, 2 * rows),
        "newborn": new_table(int, 2 * rows),
        "berths": berths,
        "lanes": new_table(records.Lane, LANES),
        "waiting": new_slots(int, LANES, rows),
        "deaths": new_table(int, len(catalog.kinds)),
        "ledgers": new_table(records.Ledger, len(catalog.items)),
        "doors": table_from(bool, catalog.doors["starts_open"]),
        "influence": new_slots(float, layers, int(cells.columns * cells.lines) if layers else 0),
        "stirred": new_table(bool, layers),
        **thoughts.shared_tables(room.slots),
        "catalog": catalog,
        "grid": _empty_grid(bounds, rows, catalog),
        "journal": Journal(
            tally=new_row(Tally),
            happenings=new_table(Happening, HAPPENINGS_PER_ROW * (rows + 64)),
            changes=new_table(Byte, rows),
        ),
    }


def transients_in(catalog: Catalog) -> int:
    """The most entities that are neither players nor in a berth."""
    settings = catalog.settings
    return int(
        settings.max_summons + settings.max_drops + settings.max_shots + settings.director_count
    )


def _empty_slots(catalog: Catalog, room: Room, rows: int) -> dict[str, Any]:
    kinds = catalog.kinds
    depths: dict[str, tuple[Any, int]] = {
        "tasks": (records.Task, MAX_TASKS + 1),  # and a walk home that the engine adds
        "waypoints": (Waypoint, MAX_WAYPOINTS),
        "threats": (records.Threat, MAX_THREATS),
        "events": (records.Notice, MAX_EVENTS),
        "stacks": (Stack, min(len(catalog.items), MAX_STACKS)),
        "ready_at": (int, kinds["ability_count"].max()),
        "afflictions": (records.Affliction, min(len(catalog.effects), MAX_EFFECTS)),
        "invitations": (records.Invitation, MAX_INVITATIONS),
        "variables": (float, kinds["variable_count"].max()),
        "bases": (float, (kinds["variable_count"] * (kinds["stat_count"] > 0)).max()),
        "enemies": (int, MAX_ENEMIES * catalog.settings.has_stances),
        "arguments": (float, 0),
        "conversations": (records.Conversation, 0),
        "replies": (records.Shown, MAX_REPLIES * room.slots.get("conversations", 0)),
        "offers": (Stack, MAX_OFFERED * (len(catalog.items) > 0)),
        "timers": (records.Timer, 0),
        "facts": (records.Fact, 0),
        "came_from": (Int32, 0),
        "switches": (records.Switch, MAX_SWITCHES_KEPT),
        **{name: (cell, 0) for name, cell in OPTIONAL.items()},
    }
    return {
        name: new_slots(cell, max(int(depth), room.slots.get(name, 0)), rows)
        for name, (cell, depth) in depths.items()
    }


def _empty_grid(bounds: tuple[float, float, float, float], members: int, catalog: Catalog) -> Grid:
    left, top, right, bottom = bounds
    cells = cells_over(
        bounds, max(MIN_CELL_SIZE, max(right - left, bottom - top) / MAX_CELLS_A_SIDE)
    )
    return Grid(
        cells=cells,
        starts=new_table(Int32, cells.columns * cells.lines + 1),
        marks=new_table(int, cells.columns * cells.lines),
        members=new_table(Neighbour, members),
        unsorted=new_table(Unsorted, members),
        gathered=new_table(int, MAX_GATHERINGS * members),
        height=new_row(Tally),
        occupants=new_table(int, len(catalog.posts)),
        census=new_table(int, len(catalog.kinds)),
    )
