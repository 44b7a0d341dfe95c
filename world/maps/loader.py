"""Loading a `Map`: picks the format's reader, then applies overrides, scale and simplification."""

import hashlib
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import shapely
from shapely.geometry.base import BaseGeometry

from world.maps.checks import map_errors, map_warnings
from world.maps.formats.geojson import read_geojson
from world.maps.formats.movingai import read_grid
from world.maps.formats.png_mask import read_mask
from world.maps.geometry.polygons import to_polygons
from world.maps.geometry.simplification import simplify_ground
from world.maps.model.features import MapFeatures
from world.maps.model.map_data import MapData, MapObject
from world.maps.model.overrides import apply_overrides
from world.maps.model.scenery import Scenery, with_looks
from world.maps.model.specs import MapSpec
from world.maps.tiled.reader import read_tiled
from world.parsing.diagnostics import Diagnostic, WorldError
from world.parsing.files import read_json
from world.parsing.validation import validate
from world.parsing.yaml_document import YamlDocument

SUFFIXES = ".yaml", ".yml", ".tmx", ".tmj", ".png", ".geojson", ".json", ".map"


@dataclass(frozen=True)
class Map:
    bounds: tuple[float, float, float, float]  # left, top, right, bottom
    ground: BaseGeometry
    file: Path
    objects: tuple[MapObject, ...] = ()
    warnings: tuple[Diagnostic, ...] = ()
    features: MapFeatures = field(default_factory=MapFeatures)
    scenery: Scenery = field(default_factory=Scenery)

    @cached_property
    def digest(self) -> str:
        """A hash of all the map's shapes, which identifies the data that is baked from it."""
        doors, terrain = self.features.doors.values(), self.features.terrain.values()
        shapes = [self.ground], [each.shape for each in doors], [each.area for each in terrain]
        digests = [[hashlib.sha256(each.wkb).digest() for each in group] for group in shapes]
        return hashlib.sha256(
            repr((self.bounds, digests, self.features.lines)).encode()
        ).hexdigest()


def load_map(file: Path, **settings: object) -> Map:
    """Load a map file. `settings` are the other keys of a `MapSpec`."""
    spec = validate(
        MapSpec, {"file": file.name, **settings}, lambda _, text: Diagnostic(file, None, text)
    )
    return map_from_spec(spec, file)


def map_from_spec(spec: MapSpec, written_in: Path) -> Map:
    file = written_in.parent / spec.file.replace("\\", "/") if spec.file else written_in
    map_data = _apply_spec(
        _read(file, spec) if spec.file else _build_from_shapes(spec, file), spec, written_in
    )
    if errors := [Diagnostic(file, None, each) for each in map_errors(map_data)]:
        raise WorldError(*errors)
    outline, ground, objects, warnings, features, scenery = map_data
    warnings += tuple(Diagnostic(file, None, f"warning: {each}") for each in map_warnings(map_data))
    return Map(outline.bounds, ground, file, objects, warnings, features, scenery)


def _read(file: Path, spec: MapSpec) -> MapData:
    suffix = file.suffix.lower()
    if suffix not in SUFFIXES:
        raise WorldError(
            Diagnostic(file, None, f"a map's name ends in one of {', '.join(SUFFIXES)}")
        )
    data = read_json(file) if suffix in (".json", ".geojson") else None
    if suffix in (".tmx", ".tmj") or (isinstance(data, dict) and "tilewidth" in data):
        return read_tiled(file, spec.blocking, spec.terrain, data)
    _refuse_blocking(spec, file)
    if suffix in (".json", ".geojson"):
        return read_geojson(file, data)
    if suffix in (".yaml", ".yml"):
        return _read_yaml(file, spec)
    return read_mask(file) if suffix == ".png" else read_grid(file)


def _build_from_shapes(spec: MapSpec, file: Path) -> MapData:
    assert spec.size
    _refuse_blocking(spec, file)
    outline, obstacles = shapely.box(0, 0, *spec.size), [each.shape() for each in spec.obstacles]
    return MapData(outline, outline.difference(shapely.union_all(obstacles)))


def _read_yaml(file: Path, outer: MapSpec) -> MapData:
    """Read a YAML map file, and apply its own settings.

    Two simplifications would add up, so the outer spec's `simplify` replaces the file's.
    """
    document = YamlDocument(file)
    if document.duplicates:
        raise WorldError(*document.duplicates)
    spec = validate(MapSpec, document.data, document.diagnostic)
    if spec.file:
        raise WorldError(document.diagnostic((), "a map file needs `size: [width, height]`"))
    spec = spec.model_copy(update={"simplify": 0}) if outer.simplify else spec
    return _apply_spec(_build_from_shapes(spec, file), spec, file)


def _refuse_blocking(spec: MapSpec, file: Path) -> None:
    if spec.blocking:
        raise WorldError(
            Diagnostic(file, None, "`blocking` is for Tiled maps, and this is not one")
        )


def _apply_spec(map_data: MapData, spec: MapSpec, written_in: Path) -> MapData:
    try:
        map_data = map_data._replace(features=apply_overrides(map_data.features, spec))
    except ValueError as error:
        raise WorldError(Diagnostic(written_in, None, str(error))) from None
    map_data = map_data._replace(scenery=with_looks(map_data.scenery, spec))
    if spec.scale != 1:
        map_data = _scaled(map_data, spec.scale)
    if spec.simplify and map_data.ground.area:
        map_data = map_data._replace(ground=simplify_ground(map_data.ground, spec.simplify))
    return map_data


def _scaled(map_data: MapData, scale: float) -> MapData:
    def scaled(shape: BaseGeometry) -> BaseGeometry:
        return shapely.transform(shape, lambda points: points * scale)

    def area(shape: BaseGeometry) -> BaseGeometry:
        """Scale an area and repair it, since rounding may push a corner through a side."""
        return to_polygons(scaled(shape))

    outline, ground, objects, warnings, old, scenery = map_data
    features = MapFeatures(
        {name: each._replace(shape=area(each.shape)) for name, each in old.doors.items()},
        {name: each._replace(area=area(each.area)) for name, each in old.terrain.items()},
        [
            each._replace(points=[(x * scale, y * scale) for x, y in each.points])
            for each in old.lines
        ],
    )
    objects = tuple(each._replace(shape=scaled(each.shape)) for each in objects)
    scenery = replace(
        scenery,
        solids=tuple(each._replace(area=area(each.area)) for each in scenery.solids),
        surfaces=tuple(each._replace(area=area(each.area)) for each in scenery.surfaces),
    )
    return MapData(scaled(outline), area(ground), objects, warnings, features, scenery)
