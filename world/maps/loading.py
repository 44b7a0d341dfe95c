"""Choosing a map's reader, and the checks that every format shares."""

from dataclasses import dataclass
from pathlib import Path

import shapely
from shapely.geometry.base import BaseGeometry

from world.documents import Document
from world.faults import Fault, WorldError
from world.maps.geojson import read_geojson
from world.maps.movingai import read_grid
from world.maps.shapes import MapSpec
from world.validation import validate

MAX_VERTICES = 200_000


@dataclass(frozen=True)
class Map:
    bounds: tuple[float, float, float, float]  # left, top, right, bottom
    ground: BaseGeometry

    def outlines(self) -> list[list[list[list[float]]]]:
        """Each piece of ground as rings of [x, y]: its outline first, then its holes."""
        return [
            [shapely.get_coordinates(ring)[:-1].tolist() for ring in shapely.get_rings(polygon)]
            for polygon in shapely.get_parts(self.ground)
        ]


def load_map(file: Path) -> Map:
    reader = _READERS.get(file.suffix.lower())
    if reader is None:
        raise WorldError(Fault(file, None, f"a map's name ends in one of {', '.join(_READERS)}"))
    return _checked(*reader(file), file)


def map_from_spec(spec: MapSpec, written_in: Path) -> Map:
    if spec.file:
        return load_map(written_in.parent / spec.file.replace("\\", "/"))
    return _checked(*_draw(spec), written_in)


def _draw(spec: MapSpec) -> tuple[BaseGeometry, BaseGeometry]:
    assert spec.size
    outline = shapely.box(0, 0, *spec.size)
    return outline, outline.difference(shapely.union_all([each.shape() for each in spec.obstacles]))


def _read_yaml(file: Path) -> tuple[BaseGeometry, BaseGeometry]:
    document = Document(file)
    if document.duplicates:
        raise WorldError(*document.duplicates)
    spec = validate(MapSpec, document.data, document.fault)
    if spec.file:
        raise WorldError(document.fault((), "a map file needs `size: [width, height]`"))
    return _draw(spec)


def _checked(outline: BaseGeometry, ground: BaseGeometry, file: Path) -> Map:
    if ground.is_empty:
        raise WorldError(Fault(file, None, "the map has no walkable ground"))
    if shapely.get_num_coordinates(ground) > MAX_VERTICES:
        raise WorldError(Fault(file, None, f"the map has more than {MAX_VERTICES:,} vertices"))
    return Map(outline.bounds, ground)


_READERS = {
    ".yaml": _read_yaml,
    ".yml": _read_yaml,
    ".geojson": read_geojson,
    ".json": read_geojson,
    ".map": read_grid,
}
