"""Overlays of what a designer has placed on the map."""

import shapely
from shapely.geometry.base import BaseGeometry

from server.inspector.overlays.debug_draw import DebugDraw, overlay
from server.inspector.viewport import Viewport
from world.core.values import ValueType
from world.entities.role_lists import CONTROLLERS
from world.maps import ShapeSpec


@overlay("Regions", "#69db7c", fixed=True)
def regions(viewport: Viewport, debug_draw: DebugDraw) -> None:
    """The named regions, and the ways that `travel` takes between them."""
    zone_def = viewport.zone.template.zone_def
    areas = {name: _area_of(each) for name, each in zone_def.regions.items()}
    for area in areas.values():
        debug_draw.area(area, fill=0.15)
    middles = {name: area.point_on_surface().coords[0] for name, area in areas.items()}
    for way, _ in zone_def.ways:
        debug_draw.path([middles[way.from_], *way.via, middles[way.to]], dashed=True)
    debug_draw.labels((x, y, name) for name, (x, y, *_) in middles.items())
    debug_draw.note = "" if areas else "the zone has none"


@overlay("Triggers", "#da9bff")
def triggers(viewport: Viewport, debug_draw: DebugDraw) -> None:
    """The position of each trigger, and the regions that it names."""
    zone, labels = viewport.zone, dict[tuple[float, ...], list[str]]()
    template, rows = zone.template, zone.list_rows(CONTROLLERS)[1:]
    for row in rows:
        entry, kind = zone.kind_of(row), template.catalog.kinds[zone.tables.entities[row].kind]
        usages = template.listing.brain_sources[kind.brain].usages
        named = {each.name for each in usages if each.type is ValueType.REGION}
        areas = [
            _area_of(each) for name, each in template.zone_def.regions.items() if name in named
        ]
        for area in areas:
            debug_draw.area(area, fill=0.12, dashed=True)
        places = [entry.at] if entry.at else [each.point_on_surface().coords[0] for each in areas]
        text = entry.name + " (spent)" * bool(zone.tables.brain_states[row].spent_rules)
        for place in places:
            labels.setdefault(place, []).append(text)
    debug_draw.circles([(x, y, 0) for x, y in labels], width=3)
    debug_draw.labels((x, y, ", ".join(names)) for (x, y), names in labels.items())
    debug_draw.note = "" if labels else "none has a place" if rows else "the zone has none"


@overlay("Spawns", "#74c0fc", fixed=True)
def spawns(viewport: Viewport, debug_draw: DebugDraw) -> None:
    """Where mobs and items appear, and the routes that `patrol` walks."""
    zone_def = viewport.zone.template.zone_def
    placed = [
        (*each.at, each) for setting, _ in zone_def.settings for each in setting.spawns if each.at
    ]
    debug_draw.circles([(x, y, each.spread) for x, y, each in placed], fill=0.08)
    for name, (points, _) in zone_def.routes.items():
        if (order := zone_def.patrols[name].value.order) != "random":
            debug_draw.path([*points, *points[: order == "loop"]], dashed=True, width=1.5)
        debug_draw.circles([(*each, 0) for each in points])
    debug_draw.labels(
        (x, y, f"{each.count} {each.mob or each.item or each.squad}") for x, y, each in placed
    )
    debug_draw.labels(
        (*points[len(points) // 2], name) for name, (points, _) in zone_def.routes.items()
    )


@overlay("Attractors", "#8ce99a", fixed=True)
def attractors(viewport: Viewport, debug_draw: DebugDraw) -> None:
    """Attractors in green, repulsors in red, and the outlines of hazards."""
    template = viewport.zone.template
    for each, sign, keys in template.zone_def.attractors:
        style = {} if sign > 0 else {"colour": "#ff8787"}
        debug_draw.circles(
            [(*each.at, each.radius * share / 3) for share in range(4)], fill=0.07, **style
        )
        debug_draw.labels([(*each.at, f"{keys[-1]} {sign * each.strength:+g}")], **style)
    for terrain in template.map.features.terrain.values():
        if terrain.hazard:
            debug_draw.area(terrain.area, colour="#ff8787", dashed=True, width=2)
    debug_draw.note = "" if debug_draw.shapes else "the zone has none"


def _area_of(region: ShapeSpec) -> BaseGeometry:
    if region.circle:
        return shapely.Point(region.circle[:2]).buffer(region.circle[2])
    return region.shape()
