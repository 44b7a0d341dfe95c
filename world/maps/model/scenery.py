"""How a map looks: its ground, its obstacles and its decoration."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from world.looks.shapes import SOLIDS
from world.looks.specs import Look, MapLook, merge_looks
from world.maps.geometry.polygons import to_polygons
from world.maps.model.specs import MapSpec


class SceneryPatch(NamedTuple):
    look: Look
    area: BaseGeometry


@dataclass(frozen=True)
class Scenery:
    ground: Look | None = None
    obstacles: Look | None = None  # for obstacles that no patch covers
    solids: tuple[SceneryPatch, ...] = ()  # each shows only where something blocks
    surfaces: tuple[SceneryPatch, ...] = ()  # later ones cover earlier ones
    doors: dict[str, Look | None] = field(default_factory=dict)
    terrain: dict[str, Look | None] = field(default_factory=dict)


def with_patches(scenery: Scenery, patches: list[SceneryPatch]) -> Scenery:
    solids = tuple(each for each in patches if each.look.shape in SOLIDS)
    surfaces = tuple(each for each in patches if each.look.shape not in SOLIDS)
    return replace(scenery, solids=scenery.solids + solids, surfaces=scenery.surfaces + surfaces)


def with_looks(drawn: Scenery, spec: MapSpec) -> Scenery:
    """Return the map file's scenery with the spec's looks applied over it."""
    look = spec.look or MapLook()
    doors = {
        name: merge_looks(drawn.doors.get(name), each.look) for name, each in spec.doors.items()
    }
    terrain = {
        name: merge_looks(drawn.terrain.get(name), e.look) for name, e in spec.terrain.items()
    }
    written = replace(
        drawn,
        ground=merge_looks(drawn.ground, look.ground),
        obstacles=merge_looks(drawn.obstacles, look.obstacles),
        solids=drawn.solids
        + tuple(SceneryPatch(e.look, e.shape()) for e in spec.obstacles if e.look),
        doors=drawn.doors | doors,
        terrain=drawn.terrain | terrain,
    )
    return with_patches(written, [SceneryPatch(each.look, each.area()) for each in spec.scenery])


def surface_patches(scenery: Scenery) -> Iterator[SceneryPatch]:
    """Yield the surfaces, merging consecutive ones that look alike so that roads have no seams."""
    for look, patches in groupby(scenery.surfaces, lambda each: each.look):
        yield SceneryPatch(look, to_polygons(shapely.union_all([each.area for each in patches])))


def solid_patches(
    scenery: Scenery, outline: BaseGeometry, ground: BaseGeometry
) -> Iterator[SceneryPatch]:
    """Yield one patch for each look. Together they cover all obstacles and none of the ground.

    Yields nothing if no obstacle has a look of its own.
    """
    if not scenery.solids:
        return
    by_look: dict[Look, list[BaseGeometry]] = {}
    for look, area in scenery.solids:
        by_look.setdefault(look, []).append(area)
    areas = {look: shapely.union_all(each) for look, each in by_look.items()}
    rest = outline.difference(shapely.union_all([ground, *areas.values()]))
    yield SceneryPatch(scenery.obstacles or Look(), _without_slivers(rest))
    for look, area in areas.items():
        yield SceneryPatch(look, _without_slivers(area.difference(ground)))


def _without_slivers(shape: BaseGeometry) -> BaseGeometry:
    """Drop the slivers that rounding leaves between two outlines that should coincide."""
    parts = shapely.get_parts(to_polygons(shape))
    return shapely.MultiPolygon([each for each in parts if each.area > 1e-7 * each.length])
