"""Everything that is true in one zone, as tables. An entity is one row of each.

A zone's own tables are its whole state: a snapshot is their bytes. What hangs off it as nested
`Tables` is content, scratch, or rebuilt from the state at the end of each step.

Times are in ticks. Step T takes the zone from time T - 1 to time T; a time with a fraction is a
moment within a step.
"""

from typing import Any

import numpy as np

from world.catalog import NEVER, Catalog, Stack, Waypoint
from world.cells import Cells, cells_over
from world.compiled import Row, Slots, Table, Tables, new_row, new_slots, new_table
from world.content.models import MAX_STACKS

MAX_TASKS = 16
MAX_THREATS = 16
MAX_EVENTS = 8
MAX_WAYPOINTS = 16  # of a route; a longer one is found again as its end nears
HAPPENINGS_PER_ROW = 4  # a blow, a death, its loot and a word
VIEW_HYSTERESIS = 1.1  # an entity leaves a view this much further out than it enters
MIN_CELL_SIZE = 8.0
MAX_CELLS_A_SIDE = 256


class Clock(Row):
    tick: int
    seed: int
    rows_used: int  # no entity has ever had a row at or beyond this
    free_count: int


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


class Entity(Row):
    id: int  # what clients call it; 0 in a free row
    handle: int  # what the tables call it; 0 unless it is alive. See `world.entities`.
    generation: int
    kind: int
    health: float
    max_health: float
    speed: float  # units a second
    berth: int  # NONE for a player
    home_x: float
    home_y: float
    draws: int  # random numbers used so far
    evading: bool
    fought_at: int  # the last blow dealt or taken
    struck_at: int
    can_eat_at: int


class Body(Row):
    """A position, and the leg that gives it: one straight walk. At rest, from and to are equal."""

    x: float
    y: float
    from_x: float
    from_y: float
    to_x: float
    to_y: float
    start: float
    end: float


class Mind(Row):
    state: int  # NONE without a brain
    listens: int  # a bit for each event that the state's rules name
    event_count: int
    threat_count: int
    target: int  # a handle
    waypoint: int  # the next one of its patrol
    thwarted_at: int  # when it last attacked one whom it could not reach; 0 if that is over
    thwarted_since: int
    resting_rules: int  # a bit for each rule whose tasks have just failed; see `ai.brains.states`
    rest_until: int


class Agenda(Row):
    task_count: int
    now: float  # how far into the step its tasks have got; see `world.legs.now`


class Task(Row):
    action: int
    rule: int  # the rule that it came from, or an origin named in `world.tasks`
    started: bool
    since: float  # when it last started
    elapsed: float  # ticks spent on it before it was pushed aside
    # The action's arguments:
    subject: int
    amount: float
    x: float
    y: float
    choice: int


ARGUMENTS = "subject", "amount", "x", "y", "choice"


class Route(Row):
    stage: int
    wanted: bool  # a search is due. Until it is made, the old route is still walked.
    queued: bool
    asked_at: int
    goal_x: float
    goal_y: float
    end_x: float  # the goal, or the nearest reachable point to it
    end_y: float
    shortfall: float  # how far apart those two were
    partial: bool
    next_waypoint: int
    waypoint_count: int


class Lane(Row):
    """A ring of rows that wait for a search, and what is left of this tick's budget for them."""

    head: int
    count: int
    work_left: int


class Threat(Row):
    handle: int
    amount: float
    noticed_at: int
    spotted: bool  # `enemy_spotted` has been raised for it, and it has been in sight since
    unreachable: bool  # given up on, until a way to it opens


class Notice(Row):
    event: int
    source: int  # a handle


class Berth(Row):
    """The place of one mob of a spawn, which it fills or is due to fill again."""

    spawn: int
    due_at: int


class Neighbour(Row):
    x: float
    y: float
    row: int
    faction: int


class Grid(Tables):
    """Who was where when the last step ended. See `world.neighbours`."""

    cells: Cells
    starts: Table[int]  # cell c holds members[starts[c]:starts[c + 1]]
    factions: Table[int]  # the bits of those in each cell
    members: Table[Neighbour]
    cell_of: Table[int]


class Happening(Row):
    what: int
    row: int
    subject: int  # ids
    other: int
    choice: int
    amount: float


class Tally(Row):
    count: int


class Journal(Tables):
    """What this step has to tell. See `world.journal`."""

    tally: Tally
    happenings: Table[Happening]


class Zone(Tables):
    clock: Clock
    counters: Counters
    entities: Table[Entity]
    bodies: Table[Body]
    minds: Table[Mind]
    agendas: Table[Agenda]
    routes: Table[Route]
    # What every step sweeps stands in columns of its own.
    think_at: Table[int]
    act_at: Table[float]
    revive_at: Table[int]
    tasks: Slots[Task]
    waypoints: Slots[Waypoint]
    threats: Slots[Threat]
    events: Slots[Notice]
    stacks: Slots[Stack]
    ready_at: Slots[int]  # for each of the kind's abilities
    free_rows: Table[int]
    berths: Table[Berth]
    lanes: Table[Lane]  # mobs', then players'
    waiting: Slots[int]  # [lane, place in its ring]

    catalog: Catalog
    grid: Grid
    journal: Journal


def empty_zone(
    catalog: Catalog, bounds: tuple[float, float, float, float], max_players: int, seed: int
) -> dict[str, Any]:
    """The fields of a `Zone` with no entity yet, and every berth due."""
    counts = catalog.spawns["count"]
    berths = new_table(Berth, int(counts.sum()))
    berths["spawn"] = np.repeat(np.arange(len(counts)), counts)
    rows = len(berths) + max_players
    revive_at = new_table(int, rows)
    revive_at[:] = NEVER
    return {
        "clock": new_row(Clock, seed=seed),
        "counters": new_row(Counters),
        "entities": new_table(Entity, rows),
        "bodies": new_table(Body, rows),
        "minds": new_table(Mind, rows),
        "agendas": new_table(Agenda, rows),
        "routes": new_table(Route, rows),
        "think_at": new_table(int, rows),
        "act_at": new_table(float, rows),
        "revive_at": revive_at,
        "tasks": new_slots(Task, MAX_TASKS, rows),
        "waypoints": new_slots(Waypoint, MAX_WAYPOINTS, rows),
        "threats": new_slots(Threat, MAX_THREATS, rows),
        "events": new_slots(Notice, MAX_EVENTS, rows),
        "stacks": new_slots(Stack, min(len(catalog.items), MAX_STACKS), rows),
        "ready_at": new_slots(int, int(catalog.kinds["ability_count"].max()), rows),
        "free_rows": new_table(int, rows),
        "berths": berths,
        "lanes": new_table(Lane, 2),
        "waiting": new_slots(int, 2, rows),
        "catalog": catalog,
        "grid": _empty_grid(bounds, rows),
        "journal": Journal(
            tally=new_row(Tally), happenings=new_table(Happening, HAPPENINGS_PER_ROW * (rows + 64))
        ),
    }


def _empty_grid(bounds: tuple[float, float, float, float], members: int) -> Grid:
    left, top, right, bottom = bounds
    cells = cells_over(
        bounds, max(MIN_CELL_SIZE, max(right - left, bottom - top) / MAX_CELLS_A_SIDE)
    )
    return Grid(
        cells=cells,
        starts=new_table(int, cells.columns * cells.lines + 1),
        factions=new_table(int, cells.columns * cells.lines),
        members=new_table(Neighbour, members),
        cell_of=new_table(int, members),
    )
