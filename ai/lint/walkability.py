"""Checks for bodies that do not fit on a map, and patrol routes that cannot be walked."""

import math
from collections.abc import Callable, Iterable
from functools import cache

import shapely

from ai.navigation.bake.islands import find_islands
from ai.navigation.mesh.inflation import SNAP
from world.content.resolved.kinds import KindEntry
from world.content.resolved.zone_defs import ZoneDef
from world.content.specs.world import WorldSpec
from world.core.roles import Role
from world.core.size_classes import choose_size_classes, size_class_for
from world.parsing.diagnostics import KeyPath
from world.parsing.findings import Findings


def required_radii(zone_def: ZoneDef, kinds: Iterable[KindEntry]) -> set[float]:
    """Return the radii of the players, and of the mobs that the zone spawns."""
    spawned = {kind for _, kind in zone_def.spawns()}
    return {
        entry.stats.radius
        for entry in kinds
        if entry.role is Role.PLAYER or (entry.role is Role.MOB and entry.keys in spawned)
    }


def check_walkability(
    zone_def: ZoneDef, spec: WorldSpec, kinds: dict[KeyPath, KindEntry], findings: Findings
) -> None:
    ground, radii = zone_def.map.ground, required_radii(zone_def, kinds.values())
    routing = zone_def.routing_in(spec)
    sizes = routing.sizes or choose_size_classes(radii)
    for entry in (each for each in kinds.values() if each.stats.radius in radii):
        if entry.role in (Role.PLAYER, Role.MOB) and entry.stats.radius > max(sizes):
            problem = f"is above the largest of `sizes`, {max(sizes):g}"
            findings.add(
                (*entry.keys, "radius"),
                f"the radius of {entry.name!r}, {entry.stats.radius:g}, {problem}",
            )
            return
    if not zone_def.is_scenario:
        _check_bodies(zone_def, spec, sizes, kinds, findings)
        _check_hazards(zone_def, kinds, findings)

    @cache
    def pieces(radius: float, hazards: frozenset[str] = frozenset()) -> shapely.STRtree:
        safe = zone_def.map.features.without(ground, hazards)
        return shapely.STRtree(find_islands(safe, size_class_for(radius, sizes), routing.outline))

    # Inflating a large map's obstacles is slow, and one point with room to spare proves that a body
    # fits.
    room = ground.boundary.distance(ground.point_on_surface())
    for radius in sorted(radii):
        if room < 1.2 * size_class_for(radius, sizes) + 2 * SNAP and not len(pieces(radius)):
            findings.add(
                (*zone_def.keys, "map"), f"the map has no room for a body of radius {radius:g}"
            )
            return
    _check_routes(zone_def, kinds, sizes, pieces, findings)


def _check_bodies(
    zone_def: ZoneDef,
    spec: WorldSpec,
    sizes: list[float],
    kinds: dict[KeyPath, KindEntry],
    findings: Findings,
) -> None:
    present = {kind for _, kind in zone_def.spawns()} | {("player",)}
    for entry in (
        each for each in kinds.values() if each.keys in present and each.role is not Role.PILE
    ):
        stats, method = entry.stats, entry.stats.routing or zone_def.routing_in(spec).method
        if method == "waypoints" and not zone_def.map.features.lines:
            findings.warn(
                (*zone_def.keys, "map"),
                f"{entry.name!r} is routed by `waypoints`, but this map has none",
            )
        if stats.avoids and method not in ("auto", "grid", "octile"):
            findings.warn(
                (*entry.keys, "avoids"), f"`avoids` does nothing with the method {method!r}"
            )
        size, other = size_class_for(stats.radius, sizes), spec.player.radius
        ranges = [spec.abilities[name].range for name in stats.abilities if name in spec.abilities]
        if (
            size > stats.radius
            and ranges
            and math.sqrt(2) * (size - other) > stats.radius + other + max(ranges)
        ):
            problem = (
                f"finds routes as if its radius were {size:g}, so it cannot reach a player in a "
                "corner"
            )
            findings.warn(
                (*entry.keys, "radius"), f"{entry.name!r} {problem}; add its radius to `sizes`"
            )


def _check_hazards(zone_def: ZoneDef, kinds: dict[KeyPath, KindEntry], findings: Findings) -> None:
    features = zone_def.map.features
    for (spawn, keys), kind in zone_def.spawns():
        if spawn.mob and spawn.at and not spawn.spread and kind in kinds:
            for name in sorted(features.hazards_to(kinds[kind].stats.terrain)):
                if features.terrain[name].area.contains(shapely.Point(spawn.at)):
                    problem = f"{spawn.mob!r} avoids the hazard {name!r}, so it spawns beside it"
                    findings.warn(
                        (*keys, "at"),
                        f"{problem}; move the spawn, or give the mob `terrain: {{{name}: 1}}`",
                    )


def _check_routes(
    zone_def: ZoneDef,
    kinds: dict[KeyPath, KindEntry],
    sizes: list[float],
    pieces: Callable[[float, frozenset[str]], shapely.STRtree],
    findings: Findings,
) -> None:
    """Check that each waypoint is on the same island as the spawn, for that size of body."""
    routes = zone_def.routes
    walked = [(each, kind, name) for each, kind in zone_def.spawns() for name in each.value.route]
    for (spawn, keys), kind, name in walked:
        if name not in routes or kind not in kinds or kinds[kind].role is Role.PILE:
            continue
        (points, route_keys), radius = routes[name], kinds[kind].stats.radius
        hazards = zone_def.map.features.hazards_to(kinds[kind].stats.terrain)
        places = shapely.points([spawn.at or points[0], *points])
        if not len(pieces(radius, hazards)):
            continue
        start, *rest = pieces(radius, hazards).nearest(places).tolist()
        # A point off the map is reported elsewhere.
        on_map = shapely.dwithin(zone_def.map.ground, places[1:], 1e-6)
        # A waypoint that is too near a wall stands for the nearest point at which the body fits.
        is_far = (
            shapely.distance(pieces(radius, hazards).geometries[start], places[1:])
            > 2 * size_class_for(radius, sizes) + 1e-3
        )
        bad = [n for n, piece in enumerate(rest) if on_map[n] and (piece != start or is_far[n])]
        if bad:
            line = findings.sources.diagnostic(keys, "").line
            whom = f"{kinds[kind].name!r} (radius {radius:g}, line {line})"
            cause = "{} has no way to [{:g}, {:g}]".format(whom, *points[bad[0]])
            findings.add((*route_keys, bad[0]), f"route {name!r} cannot be walked: {cause}")
