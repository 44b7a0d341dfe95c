"""Reading a Tiled map into its ground, features, gameplay objects and scenery."""

from collections.abc import Collection, Sequence
from pathlib import Path

import shapely
from shapely.geometry.base import BaseGeometry

from world.maps.geometry.polygons import to_polygons
from world.maps.model.features import MapFeatures
from world.maps.model.map_data import MapData
from world.maps.tiled.collision_labels import CollisionLabels
from world.maps.tiled.doors_and_waypoints import read_doors, read_waypoint_lines
from world.maps.tiled.files import read_tiled_file
from world.maps.tiled.layers import LayerContext, LayerReader
from world.maps.tiled.looks import raw_look
from world.maps.tiled.models import TiledMap, parse_tiled
from world.maps.tiled.terrain import TerrainCollector
from world.maps.tiled.tilesets import TilesetLibrary
from world.parsing.diagnostics import Diagnostic, WorldError, unknown_name
from world.parsing.files import is_stored_copy

# The snapping grid, in tiles. Rotated shapes that were drawn to touch do touch, and pixel
# coordinates stay exact.
SNAP = 2**-20


def read_tiled(
    file: Path, blocking: Sequence[str], terrain: Collection[str], data: object = None
) -> MapData:
    """Read a Tiled map. `blocking` and `terrain` are the names that the world declares."""
    tiled = parse_tiled(TiledMap, read_tiled_file(file) if data is None else data, file)
    try:
        return _read(
            tiled,
            TilesetLibrary(file, tiled.tilesets),
            CollisionLabels(blocking),
            TerrainCollector(file, terrain),
        )
    except WorldError:
        raise
    except ValueError as error:
        raise WorldError(Diagnostic(file, None, str(error))) from None


def _read(
    tiled: TiledMap, library: TilesetLibrary, labels: CollisionLabels, terrains: TerrainCollector
) -> MapData:
    if tiled.orientation != "orthogonal":
        problem = f"this map is {tiled.orientation}, and Teem reads only orthogonal ones"
        raise ValueError(f"{problem}; draw what blocks on an orthogonal map")
    found = LayerReader(tiled, library, labels, terrains)
    for layer in tiled.layers:
        found.read(layer, LayerContext())
    for name in () if is_stored_copy() else labels.unmatched():
        raise ValueError(f"blocking: {unknown_name('layer, class or property', name, labels.seen)}")
    found.looks.set_default(raw_look(library.resolve_properties(tiled, "map").values, {}))
    warnings = [*library.warnings, *([] if found.obstacles.shapes else [_nothing_blocks(labels)])]
    warnings += found.warnings + found.looks.warnings
    objects = found.objects.finish()
    features = MapFeatures(
        read_doors(each for each in objects if each.type == "door"),
        terrains.finish(SNAP),
        read_waypoint_lines((each for each in objects if each.type == "waypoint"), warnings),
    )
    outline = _outline(tiled, found)
    return MapData(
        outline,
        _ground(outline, found.obstacles.blocked(SNAP)),
        tuple(each for each in objects if each.type not in ("door", "waypoint")),
        tuple(Diagnostic(library.file, None, f"warning: {each}") for each in warnings),
        features,
        found.looks.finish(),
    )


def _outline(tiled: TiledMap, found: LayerReader) -> BaseGeometry:
    """Return the map's bounds. An infinite map ends where its tiles do, or else its objects."""
    if tiled.infinite and (extents := found.tile_extents or found.object_extents):
        left, top, right, bottom = (
            round(float(s) / SNAP) * SNAP for s in shapely.total_bounds(extents)
        )
        return shapely.box(left, top, right, bottom)
    return shapely.box(0, 0, tiled.width, tiled.height)


def _ground(outline: BaseGeometry, blocked: BaseGeometry) -> BaseGeometry:
    ground = to_polygons(shapely.difference(to_polygons(outline), blocked, grid_size=SNAP))
    return to_polygons(shapely.set_precision(ground, 0).simplify(0))


def _nothing_blocks(labels: CollisionLabels) -> str:
    how = "give a layer the name `collision`, or objects that class; or list names under `blocking`"
    has = f". This map has: {', '.join(list(labels.seen)[:20])}" if labels.seen else ""
    return f"nothing blocks. In Tiled, {how}{has}"
