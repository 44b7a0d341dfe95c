"""A world's content as flat tables for one zone. Names become indexes, and seconds become ticks."""

import math
from collections.abc import Iterable
from itertools import accumulate
from typing import TypeVar

from world.compiled import Row, Table, Tables, new_row, new_table
from world.content import models
from world.content.references import body_sizes

NONE = -1  # for any index
NEVER = 1 << 62  # for any tick
PLAYER = 0  # the players' kind; mobs' kinds follow in the world's order

Cell = TypeVar("Cell")


class Settings(Row):
    tick_rate: int
    melee_range: float
    route_budget: int
    entry_anywhere: bool
    entry_x: float
    entry_y: float
    revival_ticks: int


class Kind(Row):
    health: float
    regen: float  # a second
    speed: float  # units a second
    radius: float
    sight: float  # for players, the view
    faction: int  # one bit, or 0
    enemies: int  # their bits
    brain: int
    chart: int  # which of the zone's charts fits this body
    memory_ticks: int
    patience_ticks: int
    first_ability: int
    ability_count: int
    first_item: int  # in `Catalog.belongings`
    item_count: int
    first_drop: int
    drop_count: int


class Ability(Row):
    name: int
    range: float
    damage: float
    cooldown_ticks: int


class Item(Row):
    edible: bool
    heals: float
    duration_ticks: float
    cooldown_ticks: int


class Stack(Row):
    item_number: int
    count: int


class Drop(Row):
    item_number: int
    chance: float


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


class Catalog(Tables):
    settings: Settings
    kinds: Table[Kind]
    abilities: Table[Ability]
    belongings: Table[Stack]
    drops: Table[Drop]
    items: Table[Item]
    spawns: Table[Spawn]
    waypoints: Table[Waypoint]


def whole_ticks(seconds: float, tick_rate: int) -> int:
    """Rounded up, but not on account of a float's last digit: 0.15 s at 20 Hz is 3 ticks."""
    return math.ceil(seconds * tick_rate - 1e-9)


def indexes(names: Iterable[str]) -> dict[str, int]:
    return {name: index for index, name in enumerate(names)}


def table_of(cell: type[Cell], rows: Iterable[dict[str, float]]) -> Table[Cell]:
    rows = list(rows)
    table = new_table(cell, len(rows))
    for field in rows[0] if rows else ():
        table[field] = [row[field] for row in rows]
    return table


def build_catalog(spec: models.WorldSpec, zone: models.ZoneSpec) -> Catalog:
    creatures = [spec.player, *spec.mobs.values()]
    items, abilities = indexes(spec.items), indexes(spec.abilities)
    return Catalog(
        settings=_settings(spec, zone),
        kinds=_kinds(spec, zone),
        abilities=table_of(
            Ability,
            (_ability(spec, name, abilities[name]) for c in creatures for name in c.abilities),
        ),
        belongings=table_of(
            Stack,
            (
                {"item_number": items[name], "count": n}
                for c in creatures
                for name, n in c.items.items()
            ),
        ),
        drops=table_of(
            Drop,
            (
                {"item_number": items[name], "chance": chance}
                for mob in spec.mobs.values()
                for name, chance in mob.loot.items()
            ),
        ),
        items=table_of(Item, (_item(item, spec.tick_rate) for item in spec.items.values())),
        spawns=_spawns(spec, zone),
        waypoints=table_of(
            Waypoint, ({"x": x, "y": y} for route in zone.routes.values() for x, y in route)
        ),
    )


def _settings(spec: models.WorldSpec, zone: models.ZoneSpec) -> Settings:
    entry_x, entry_y = zone.entry or (0, 0)
    return new_row(
        Settings,
        tick_rate=spec.tick_rate,
        melee_range=spec.melee_range,
        route_budget=spec.route_budget,
        entry_anywhere=zone.entry is None,
        entry_x=entry_x,
        entry_y=entry_y,
        revival_ticks=whole_ticks(spec.player.respawn, spec.tick_rate),
    )


def _kinds(spec: models.WorldSpec, zone: models.ZoneSpec) -> Table[Kind]:
    mobs = list(spec.mobs.values())
    creatures = [spec.player, *mobs]
    bits = {name: 1 << index for name, index in indexes(spec.factions()).items()}
    brains = indexes(spec.brains)
    charts = {radius: index for index, radius in enumerate(body_sizes(spec, zone))}
    kinds = new_table(Kind, len(creatures))
    for stat in ("health", "regen", "speed", "radius"):
        kinds[stat] = [getattr(each, stat) for each in creatures]
    kinds["sight"] = [spec.player.view, *(mob.sight for mob in mobs)]
    kinds["faction"] = [bits.get(each.faction or "", 0) for each in creatures]
    kinds["enemies"] = [sum(bits[name] for name in set(each.enemies)) for each in creatures]
    kinds["brain"] = [NONE, *(brains.get(mob.brain or "", NONE) for mob in mobs)]
    kinds["chart"] = [charts.get(each.radius, NONE) for each in creatures]
    kinds["memory_ticks"][1:] = [whole_ticks(mob.memory, spec.tick_rate) for mob in mobs]
    kinds["patience_ticks"] = [whole_ticks(each.patience, spec.tick_rate) for each in creatures]
    for name, counts in (
        ("ability", [len(each.abilities) for each in creatures]),
        ("item", [len(each.items) for each in creatures]),
        ("drop", [0, *(len(mob.loot) for mob in mobs)]),
    ):
        kinds[f"first_{name}"], kinds[f"{name}_count"] = [0, *accumulate(counts[:-1])], counts
    return kinds


def _ability(spec: models.WorldSpec, name: str, index: int) -> dict[str, float]:
    ability = spec.abilities[name]
    cooldown = whole_ticks(ability.cooldown, spec.tick_rate)
    return {
        "name": index,
        "range": ability.range,
        "damage": ability.damage,
        "cooldown_ticks": cooldown,
    }


def _item(item: models.Item, tick_rate: int) -> dict[str, float]:
    return {
        "edible": item.heals is not None,
        "heals": item.heals or 0,
        "duration_ticks": item.duration * tick_rate,
        "cooldown_ticks": whole_ticks(item.cooldown, tick_rate),
    }


def _spawns(spec: models.WorldSpec, zone: models.ZoneSpec) -> Table[Spawn]:
    kinds = indexes(["player", *spec.mobs])
    firsts = dict(
        zip(zone.routes, accumulate(map(len, zone.routes.values()), initial=0), strict=False)
    )
    return table_of(
        Spawn,
        (
            {
                "kind": kinds[spawn.mob],
                "count": spawn.count,
                "anywhere": spawn.at is None,
                "x": spawn.at[0] if spawn.at else 0,
                "y": spawn.at[1] if spawn.at else 0,
                "spread": spawn.spread,
                "respawn_ticks": (
                    NEVER if spawn.respawn is None else whole_ticks(spawn.respawn, spec.tick_rate)
                ),
                "first_waypoint": firsts[spawn.route] if spawn.route else 0,
                "waypoint_count": len(zone.routes[spawn.route]) if spawn.route else 0,
            }
            for spawn in zone.spawns
        ),
    )
