"""Choosing a map's reader, and the checks that every format shares."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import shapely
from shapely.geometry.base import BaseGeometry

from world.documents import Document
from world.faults import Fault, WorldError, read_json
from world.maps.features import Door, Features, Line, Terrain
from world.maps.geojson import read_geojson
from world.maps.masks import read_mask
from world.maps.movingai import read_grid
from world.maps.reading import Mark, Reading
from world.maps.shapes import MapSpec
from world.maps.simplifying import simplified
from world.maps.tiled.reading import read_tiled
from world.schema import MAX_COORDINATE
from world.validation import validate

MAX_VERTICES = 200_000
SUFFIXES = ".yaml", ".yml", ".tmx", ".tmj", ".png", ".geojson", ".json", ".map"


@dataclass(frozen=True)
class Map:
    bounds: tuple[float, float, float, float]  # left, top, right, bottom
    ground: BaseGeometry
    file: Path
    marks: tuple[Mark, ...] = ()
    warnings: tuple[Fault, ...] = ()
    features: Features = field(default_factory=Features)

    @cached_property
    def digest(self) -> str:
        """Of all its shapes, and so of all that is baked from it."""
        doors, terrain = self.features.doors.values(), self.features.terrain.values()
        shapes = [self.ground], [each.shape for each in doors], [each.area for each in terrain]
        digests = [[hashlib.sha256(each.wkb).digest() for each in group] for group in shapes]
        return hashlib.sha256(
            repr((self.bounds, digests, self.features.lines)).encode()
        ).hexdigest()

    def outlines(self) -> list[list[list[list[float]]]]:
        """Each piece of ground as rings of [x, y]: its outline first, then its holes."""
        return [
            [shapely.get_coordinates(ring)[:-1].tolist() for ring in shapely.get_rings(polygon)]
            for polygon in shapely.get_parts(self.ground)
        ]


def load_map(file: Path, **settings: object) -> Map:
    """`settings` are the other keys of a `MapSpec`."""
    spec = validate(
        MapSpec, {"file": file.name, **settings}, lambda _, text: Fault(file, None, text)
    )
    return _checked(_adjusted(_read(file, spec), spec, file), file)


def map_from_spec(spec: MapSpec, written_in: Path) -> Map:
    file = written_in.parent / spec.file.replace("\\", "/") if spec.file else written_in
    return _checked(
        _adjusted(_read(file, spec) if spec.file else _draw(spec, file), spec, file), file
    )


def _read(file: Path, spec: MapSpec) -> Reading:
    suffix = file.suffix.lower()
    if suffix not in SUFFIXES:
        raise WorldError(Fault(file, None, f"a map's name ends in one of {', '.join(SUFFIXES)}"))
    data = read_json(file) if suffix in (".json", ".geojson") else None
    if suffix in (".tmx", ".tmj") or (isinstance(data, dict) and "tilewidth" in data):
        return read_tiled(file, spec.blocking, data)
    _refuse_blocking(spec, file)
    if suffix in (".json", ".geojson"):
        return read_geojson(file, data)
    return {".png": read_mask, ".map": read_grid}.get(suffix, _read_yaml)(file)


def _draw(spec: MapSpec, file: Path) -> Reading:
    assert spec.size
    _refuse_blocking(spec, file)
    outline, obstacles = shapely.box(0, 0, *spec.size), [each.shape() for each in spec.obstacles]
    return Reading(outline, outline.difference(shapely.union_all(obstacles)))


def _read_yaml(file: Path) -> Reading:
    document = Document(file)
    if document.duplicates:
        raise WorldError(*document.duplicates)
    spec = validate(MapSpec, document.data, document.fault)
    if spec.file:
        raise WorldError(document.fault((), "a map file needs `size: [width, height]`"))
    return _adjusted(_draw(spec, file), spec, file)


def _refuse_blocking(spec: MapSpec, file: Path) -> None:
    if spec.blocking:
        raise WorldError(Fault(file, None, "`blocking` is for Tiled maps, and this is not one"))


def _adjusted(reading: Reading, spec: MapSpec, file: Path) -> Reading:
    def scaled(shape: BaseGeometry) -> BaseGeometry:
        return shapely.transform(shape, lambda points: points * spec.scale)

    outline, ground = scaled(reading.outline), scaled(reading.ground)
    if max(map(abs, outline.bounds)) > MAX_COORDINATE:
        raise WorldError(Fault(file, None, f"a map lies within ±{MAX_COORDINATE:,}, after `scale`"))
    if spec.simplify and not ground.is_empty:
        ground = simplified(ground, spec.simplify)
    marks = tuple(each._replace(shape=scaled(each.shape)) for each in reading.marks)
    whole = _with_written(reading.features, spec)
    features = Features(
        {name: each._replace(shape=scaled(each.shape)) for name, each in whole.doors.items()},
        {name: each._replace(area=scaled(each.area)) for name, each in whole.terrain.items()},
        [
            each._replace(points=[(x * spec.scale, y * spec.scale) for x, y in each.points])
            for each in whole.lines
        ],
    )
    return Reading(outline, ground, marks, reading.warnings, features)


def _with_written(drawn: Features, spec: MapSpec) -> Features:
    doors = {name: Door(each.shape(), each.open) for name, each in spec.doors.items()}
    terrain = {
        name: Terrain(shapely.union_all([s.shape() for s in each.areas]), each.cost, each.pace)
        for name, each in spec.terrain.items()
    }
    lines = [Line(each.points, each.one_way) for each in spec.waypoints]
    return Features(drawn.doors | doors, drawn.terrain | terrain, drawn.lines + lines)


def _checked(reading: Reading, file: Path) -> Map:
    outline, ground, marks, warnings, features = reading
    if not ground.area:
        raise WorldError(Fault(file, None, "the map has no walkable ground"))
    if shapely.get_num_coordinates(ground) > MAX_VERTICES:
        problem = f"the map has more than {MAX_VERTICES:,} vertices; try `simplify`"
        raise WorldError(Fault(file, None, problem))
    return Map(outline.bounds, ground, file, marks, warnings, features)
