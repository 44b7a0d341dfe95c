"""A world's content as flat tables for one zone. Names are ids, and times are ticks.

`world.cataloguing` fills them.
"""

import math
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from world.compiled import Row, Slots, Table, Tables, compiled, new_table

NONE = -1  # for any index
NEVER = 1 << 62  # for any tick
PLAYER = 0  # the players' kind; the rest follow as `world.content.roster` lists them
# Beside the factions' bits, in `Kind.marks`:
PLAYER_MARK = 1 << 62
PILE_MARK = -(1 << 63)

Cell = TypeVar("Cell")


class Settings(Row):
    tick_rate: int
    melee_range: float
    earshot: float
    shout_range: float
    route_budget: int
    entry_anywhere: bool
    entry_x: float
    entry_y: float
    max_summons: int
    max_drops: int
    first_director: int  # the zone's own kind; its triggers' follow
    director_count: int
    heard_events: int  # a bit for each that some rule names
    furthest_sight: float


class Kind(Row):
    radius: float
    sight: float  # for players, the view
    faction: int  # one bit, or 0
    enemies: int  # their bits
    marks: int  # what the grid finds it by
    chart: int  # which of the zone's charts fits this body
    has_leash: bool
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
    first_item: int  # in `Catalog.belongings`
    item_count: int
    first_drop: int
    drop_count: int
    first_variable: int
    variable_count: int
    placed: bool  # of a director: it stands at x, y
    x: float
    y: float


class Ability(Row):
    name: int
    range: float
    damage: float
    damage_type: int
    heals: float
    effect: int  # a name, or 0
    helpful: bool
    only_self: bool
    around_self: bool
    area: float
    cooldown_ticks: int
    cast_ticks: int
    interruptible: bool
    interrupts: bool
    taunt_ticks: int
    threat: float


class Effect(Row):
    name: int
    duration_ticks: int
    period: float
    damage: float
    damage_type: int
    heals: float
    speed: float
    power: float
    stuns: bool


class Item(Row):
    name: int
    pile: int  # the kind that it has on the ground
    edible: bool
    eaten_on_pickup: bool
    heals: float
    effect: int
    duration_ticks: float
    cooldown_ticks: int
    lasts_ticks: int


class Stack(Row):
    name: int
    count: int


class Drop(Row):
    name: int
    chance: float


class Variable(Row):
    name: int
    default: float
    keep: bool


class Spawn(Row):
    kind: int
    count: int
    anywhere: bool
    x: float
    y: float
    spread: float
    respawn_ticks: int  # or NEVER
    first_waypoint: int
    waypoint_count: int


class Waypoint(Row):
    x: float
    y: float


class Region(Row):
    """A rectangle; or within it a circle, if it has a radius, or a polygon, if it has corners."""

    name: int
    left: float
    top: float
    right: float
    bottom: float
    x: float  # a point inside, and the circle's centre
    y: float
    radius: float
    first_corner: int
    corner_count: int


class Catalog(Tables):
    settings: Settings
    kinds: Table[Kind]
    abilities: Table[Ability]
    effects: Table[Effect]
    items: Table[Item]
    belongings: Table[Stack]
    drops: Table[Drop]
    variables: Table[Variable]
    armour: Slots[float]  # [damage type, kind]
    effect_armour: Slots[float]  # [damage type, effect]
    spawns: Table[Spawn]
    waypoints: Table[Waypoint]
    regions: Table[Region]
    corners: Table[Waypoint]


@compiled
def find_named(table: Table[Any], name: int) -> int:
    """The index of the first row of that name, or NONE."""
    for index in range(len(table)):
        if table[index].name == name:
            return index
    return NONE


def whole_ticks(seconds: float, tick_rate: int) -> int:
    """Rounded up, but not on account of a float's last digit: 0.15 s at 20 Hz is 3 ticks."""
    return math.ceil(seconds * tick_rate - 1e-9)


def indexes(names: Iterable[Cell]) -> dict[Cell, int]:
    return {name: index for index, name in enumerate(names)}


def table_of(cell: type[Cell], rows: Iterable[Mapping[str, float]], spare: int = 0) -> Table[Cell]:
    """With `spare` empty rows after them."""
    rows = list(rows)
    table = new_table(cell, len(rows) + spare)
    for field in rows[0] if rows else ():
        table[field][: len(rows)] = [row[field] for row in rows]
    return table
