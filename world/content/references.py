"""Checks that span a world: every name stands for something, and every place is on the map."""

from collections.abc import Collection, Iterable, Iterator

import shapely

from world.content.models import MAX_MOBS, Creature, Mob, WorldSpec, ZoneSpec
from world.faults import Keys, unknown
from world.maps import Map

MAX_FACTIONS = 62  # a body's enemies are bits of one word
MAX_SIZES = 16  # different radii in one zone; each costs a graph

Problems = Iterator[tuple[Keys, str]]


def check_names(spec: WorldSpec) -> Problems:
    factions = spec.factions()
    if len(factions) > MAX_FACTIONS:
        yield ("mobs",), f"a world has at most {MAX_FACTIONS} factions, not {len(factions)}"
    if "player" in spec.mobs:
        yield ("mobs", "player"), "'player' is the players' kind; give this mob another name"
    yield from _check_creature(spec, spec.player, factions, ("player",))
    for name, mob in spec.mobs.items():
        yield from _check_creature(spec, mob, factions, ("mobs", name))
    mob_count = 0
    for name, zone in spec.zones.items():
        for index, spawn in enumerate(zone.spawns):
            keys: Keys = ("zones", name, "spawns", index)
            yield from _all_known("mob", [spawn.mob], spec.mobs, (*keys, "mob"))
            yield from _all_known("route", [spawn.route], zone.routes, (*keys, "route"))
            if mob_count <= MAX_MOBS < (mob_count := mob_count + spawn.count):
                yield (*keys, "count"), f"a world has at most {MAX_MOBS:,} mobs"
        if len(body_sizes(spec, zone)) > MAX_SIZES:
            yield ("zones", name), f"a zone's bodies have at most {MAX_SIZES} different radii"


def check_places(name: str, zone: ZoneSpec, zone_map: Map) -> Problems:
    places: dict[Keys, tuple[float, float] | None] = {("entry",): zone.entry}
    for index, spawn in enumerate(zone.spawns):
        places["spawns", index, "at"] = spawn.at
    for route, points in zone.routes.items():
        places.update({("routes", route, index): point for index, point in enumerate(points)})
    shapely.prepare(zone_map.ground)
    for keys, place in places.items():
        if place and not shapely.dwithin(zone_map.ground, shapely.Point(place), 1e-6):
            where = f"[{place[0]:g}, {place[1]:g}]"
            yield ("zones", name, *keys), f"{where} is inside an obstacle or off the map"


def body_sizes(spec: WorldSpec, zone: ZoneSpec) -> list[float]:
    mobs = [spec.mobs[spawn.mob] for spawn in zone.spawns if spawn.mob in spec.mobs]
    return sorted({each.radius for each in (spec.player, *mobs)})


def _check_creature(
    spec: WorldSpec, creature: Creature, factions: list[str], keys: Keys
) -> Problems:
    yield from _all_known("faction", creature.enemies, factions, (*keys, "enemies"))
    yield from _all_known("ability", creature.abilities, spec.abilities, (*keys, "abilities"))
    yield from _all_known("item", creature.items, spec.items, (*keys, "items"))
    if isinstance(creature, Mob):
        yield from _all_known("item", creature.loot, spec.items, (*keys, "loot"))
        yield from _all_known("brain", [creature.brain], spec.brains, (*keys, "brain"))


def _all_known(
    what: str, names: Iterable[str | None], known: Collection[str], keys: Keys
) -> Problems:
    for index, name in enumerate(names):
        if name is not None and name not in known:
            yield (*keys, index, name), unknown(what, name, known)
