"""Bodies for which a map has no room, and patrol routes that cannot be walked."""

from collections.abc import Callable, Iterable
from functools import cache

import shapely
from shapely.geometry.base import BaseGeometry

from ai.navigation.growing import GRID, standing_room
from world.content.findings import Findings
from world.content.roster import Entry
from world.content.stages import Stage
from world.faults import Keys
from world.roles import Role

MAX_SIZES = 16  # different radii in one zone; each costs a graph


def radii_needed(stage: Stage, roster: Iterable[Entry]) -> set[float]:
    """Of the players, and of the mobs that the zone spawns."""
    spawned = {kind for _, kind in stage.spawns()}
    return {
        entry.stats.radius
        for entry in roster
        if entry.role is Role.PLAYER or (entry.role is Role.MOB and entry.keys in spawned)
    }


def check_ground(stage: Stage, kinds: dict[Keys, Entry], findings: Findings) -> None:
    ground, radii = stage.map.ground, radii_needed(stage, kinds.values())
    pieces = cache(lambda radius: shapely.STRtree(_pieces(ground, radius)))
    if len(radii) > MAX_SIZES:
        findings.add(stage.keys, f"a zone's bodies have at most {MAX_SIZES} different radii")
        return
    # Growing a large map takes time, and one point with room to spare settles the matter.
    room = ground.boundary.distance(ground.point_on_surface())
    for radius in sorted(radii):
        if room < 1.1 * radius + 2 * GRID and not len(pieces(radius)):
            findings.add(
                (*stage.keys, "map"), f"the map has no room for a body of radius {radius:g}"
            )
            return
    _check_routes(stage, kinds, pieces, findings)


def _pieces(ground: BaseGeometry, radius: float) -> list[BaseGeometry]:
    return [
        each
        for each in shapely.get_parts(standing_room(ground, max(radius, GRID)))
        if not each.is_empty
    ]


def _check_routes(
    stage: Stage,
    kinds: dict[Keys, Entry],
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
        is_far = shapely.distance(pieces(radius).geometries[start], places[1:]) > 2 * radius + 1e-3
        bad = [n for n, piece in enumerate(rest) if on_map[n] and (piece != start or is_far[n])]
        if bad:
            line = findings.sources.fault(keys, "").line
            whom = f"{kinds[kind].name!r} (radius {radius:g}, line {line})"
            cause = "{} has no way to [{:g}, {:g}]".format(whom, *points[bad[0]])
            findings.add((*route_keys, bad[0]), f"route {spawn.route!r} cannot be walked: {cause}")
