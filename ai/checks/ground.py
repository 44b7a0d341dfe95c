"""Bodies for which a map has no room, and patrol routes that cannot be walked."""

from collections.abc import Callable, Iterable
from functools import cache

import shapely
from shapely.geometry.base import BaseGeometry

from ai.navigation.growing import GRID, standing_room
from world.content.findings import Findings
from world.content.roster import Entry
from world.content.routing import Routing
from world.content.stages import Stage
from world.faults import Keys
from world.roles import Role
from world.sizes import class_of, fewest_classes


def radii_needed(stage: Stage, roster: Iterable[Entry]) -> set[float]:
    """Of the players, and of the mobs that the zone spawns."""
    spawned = {kind for _, kind in stage.spawns()}
    return {
        entry.stats.radius
        for entry in roster
        if entry.role is Role.PLAYER or (entry.role is Role.MOB and entry.keys in spawned)
    }


def check_ground(
    stage: Stage, routing: Routing, kinds: dict[Keys, Entry], findings: Findings
) -> None:
    ground, radii = stage.map.ground, radii_needed(stage, kinds.values())
    sizes = routing.sizes or fewest_classes(radii)
    for entry in (each for each in kinds.values() if each.stats.radius in radii):
        if entry.role in (Role.PLAYER, Role.MOB) and entry.stats.radius > max(sizes):
            problem = f"is above the largest of `sizes`, {max(sizes):g}"
            findings.add(
                (*entry.keys, "radius"),
                f"the radius of {entry.name!r}, {entry.stats.radius:g}, {problem}",
            )
            return
    _check_methods(stage, routing, kinds, findings)

    @cache
    def pieces(radius: float) -> shapely.STRtree:
        return shapely.STRtree(_pieces(ground, class_of(radius, sizes), routing.outline))

    # Growing a large map takes time, and one point with room to spare settles the matter.
    room = ground.boundary.distance(ground.point_on_surface())
    for radius in sorted(radii):
        if room < 1.2 * class_of(radius, sizes) + 2 * GRID and not len(pieces(radius)):
            findings.add(
                (*stage.keys, "map"), f"the map has no room for a body of radius {radius:g}"
            )
            return
    _check_routes(stage, kinds, sizes, pieces, findings)


def _check_methods(
    stage: Stage, routing: Routing, kinds: dict[Keys, Entry], findings: Findings
) -> None:
    present = {kind for _, kind in stage.spawns()} | {("player",)}
    for entry in () if stage.map.features.lines or stage.is_scenario else kinds.values():
        is_body = entry.keys in present and entry.role is not Role.PILE
        if is_body and (entry.stats.routing or routing.method) == "waypoints":
            problem = f"{entry.name!r} is routed by `waypoints`, but this map has none"
            findings.warn((*stage.keys, "map"), problem)


def _pieces(ground: BaseGeometry, radius: float, outline: str) -> list[BaseGeometry]:
    return [
        each
        for each in shapely.get_parts(standing_room(ground, max(radius, GRID), outline))
        if not each.is_empty
    ]


def _check_routes(
    stage: Stage,
    kinds: dict[Keys, Entry],
    sizes: list[float],
    pieces: Callable[[float], shapely.STRtree],
    findings: Findings,
) -> None:
    """Every waypoint must be on the same piece of ground as the spawn, for that size of body."""
    routes = stage.routes
    for (spawn, keys), kind in stage.spawns():
        if spawn.route not in routes or kind not in kinds or kinds[kind].role is not Role.MOB:
            continue
        (points, route_keys), radius = routes[spawn.route], kinds[kind].stats.radius
        places = shapely.points([spawn.at or points[0], *points])
        start, *rest = pieces(radius).nearest(places).tolist()
        on_map = shapely.dwithin(stage.map.ground, places[1:], 1e-6)  # if not, that is its fault
        # One that is too near a wall stands for the nearest point at which the body fits.
        is_far = (
            shapely.distance(pieces(radius).geometries[start], places[1:])
            > 2 * class_of(radius, sizes) + 1e-3
        )
        bad = [n for n, piece in enumerate(rest) if on_map[n] and (piece != start or is_far[n])]
        if bad:
            line = findings.sources.fault(keys, "").line
            whom = f"{kinds[kind].name!r} (radius {radius:g}, line {line})"
            cause = "{} has no way to [{:g}, {:g}]".format(whom, *points[bad[0]])
            findings.add((*route_keys, bad[0]), f"route {spawn.route!r} cannot be walked: {cause}")
