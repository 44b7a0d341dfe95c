"""A zone's spawns, routes and regions, as tables."""

from collections.abc import Iterator
from itertools import accumulate

from shapely.geometry.base import BaseGeometry

from world import catalog
from world.catalog import NEVER, Fields, table_of, whole_ticks
from world.compiled import Table
from world.content.stages import Stage
from world.faults import Keys
from world.maps import Shape
from world.values import id_of


def spawn_rows(stage: Stage, kind_at: dict[Keys, int], rate: int) -> Iterator[Fields]:
    routes = {name: route.value for name, route in stage.routes.items()}
    firsts = dict(zip(routes, accumulate(map(len, routes.values()), initial=0), strict=False))
    for (spawn, _), kind in stage.spawns():
        yield {
            "kind": kind_at[kind],
            "count": spawn.count,
            "anywhere": spawn.at is None,
            "x": spawn.at[0] if spawn.at else 0,
            "y": spawn.at[1] if spawn.at else 0,
            "spread": spawn.spread,
            "respawn_ticks": NEVER if spawn.respawn is None else whole_ticks(spawn.respawn, rate),
            "first_waypoint": firsts[spawn.route] if spawn.route else 0,
            "waypoint_count": len(routes[spawn.route]) if spawn.route else 0,
        }


def region_rows(regions: dict[str, Shape]) -> Iterator[Fields]:
    corners = 0
    for name, region in regions.items():
        outline = region.shape()
        x, y, radius = region.circle or (*middle_of(outline), 0)
        yield {
            **dict(zip(("left", "top", "right", "bottom"), outline.bounds, strict=True)),
            "name": id_of(name),
            "x": x,
            "y": y,
            "radius": radius,
            "first_corner": corners,
            "corner_count": len(region.corners),
        }
        corners += len(region.corners)


def middle_of(area: BaseGeometry) -> tuple[float, float]:
    middle = area.centroid if area.contains(area.centroid) else area.point_on_surface()
    return middle.x, middle.y


def point_table(lines: list[list[tuple[float, float]]]) -> Table[catalog.Waypoint]:
    return table_of(catalog.Waypoint, ({"x": x, "y": y} for line in lines for x, y in line))
