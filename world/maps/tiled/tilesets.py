"""The tilesets and templates that a map refers to. Each is read when it is first needed."""

from bisect import bisect
from functools import cache
from pathlib import Path
from typing import NamedTuple

from world.maps.tiled.files import read_tiled_file
from world.maps.tiled.models import (
    TiledElement,
    TiledObject,
    TiledTemplate,
    TiledTile,
    TiledTileset,
    parse_tiled,
)
from world.maps.tiled.project import CustomTypes
from world.maps.tiled.properties import ResolvedProperties
from world.parsing.diagnostics import Diagnostic, WorldError
from world.parsing.files import is_file

NUMBER_BITS = 0x0FFFFFFF  # of a gid; the rest are flags
_FORMS = {"ellipse": False, "capsule": False, "polygon": None, "polyline": None}


class ResolvedTile(NamedTuple):
    """A tile, with all that decides its shapes."""

    tile: TiledTile
    tileset: TiledTileset
    file: Path  # of the tileset, which its templates are named relative to
    gid: int

    @property
    def size(self) -> tuple[float, float]:
        tile, tileset = self.tile, self.tileset
        return (
            tile.width or tile.imagewidth or tileset.tilewidth or 1,
            tile.height or tile.imageheight or tileset.tileheight or 1,
        )


class TilesetLibrary:
    def __init__(self, file: Path, tilesets: list[TiledTileset]) -> None:
        self.warnings: list[str] = []
        self.file, self._tilesets = file, sorted(tilesets, key=lambda each: each.firstgid)
        self._template, self._outer_tileset = cache(self._read_template), cache(self._read_tileset)
        self._tiles: dict[int, dict[int, TiledTile]] = {}  # by the tileset's identity
        self._types = CustomTypes(file)

    def traits(self, part: TiledElement, use: str) -> ResolvedProperties:
        """Of a "map", a "layer" or a "tile". Raises `ValueError`."""
        return self._types.traits(use, part.name, part.sort, part.properties)

    def stamp(self, gid: int) -> ResolvedTile | None:
        """None for a number that no tileset has."""
        count = bisect(self._tilesets, gid & NUMBER_BITS, key=lambda each: each.firstgid)
        return self._stamp(gid, self._tilesets[count - 1], self.file) if count else None

    def whole(
        self, own: TiledObject, file: Path
    ) -> tuple[TiledObject, ResolvedTile | None, ResolvedProperties]:
        """An object of that file, with what its template and its tile give it; and that tile."""
        drawn, stamp = own, self.stamp(own.gid) if own.gid else None
        saved = [own.properties]
        if own.template:
            place = _beside(file, own.template)
            if not is_file(place):
                problem = f"{own}: there is no template {own.template!r}"
                raise WorldError(Diagnostic(file, None, problem))
            template = self._template(place)
            drawn = _apply_template(template.object, own)
            saved.insert(0, template.object.properties)
            if not own.gid and drawn.gid and template.tileset:
                stamp = self._stamp(drawn.gid, template.tileset, place)
        if stamp:
            saved.insert(0, stamp.tile.properties)
        sort = drawn.sort or (stamp.tile.sort if stamp else "")
        return drawn, stamp, self._types.traits("object", drawn.name, sort, *saved)

    def _stamp(self, gid: int, entry: TiledTileset, file: Path) -> ResolvedTile:
        file = _beside(file, entry.source) if entry.source else file
        tileset = self._outer_tileset(file) if entry.source else entry
        if id(tileset) not in self._tiles:
            self._tiles[id(tileset)] = {each.id: each for each in tileset.tiles}
        number = (gid & NUMBER_BITS) - entry.firstgid
        return ResolvedTile(
            self._tiles[id(tileset)].get(number) or TiledTile(id=number), tileset, file, gid
        )

    def _read_template(self, file: Path) -> TiledTemplate:
        return parse_tiled(TiledTemplate, read_tiled_file(file), file)

    def _read_tileset(self, file: Path) -> TiledTileset:
        """A map is often copied without them, and most have only pictures."""
        if is_file(file):
            return parse_tiled(TiledTileset, read_tiled_file(file), file)
        self.warnings.append(f"there is no tileset {file.name!r}, so its shapes are left out")
        return TiledTileset()


def _apply_template(model: TiledObject, own: TiledObject) -> TiledObject:
    """An instance has only what differs from its template. A form of its own replaces the other."""
    changes = dict(_FORMS) if own.model_fields_set.intersection(_FORMS) else {}
    changes |= {name: getattr(own, name) for name in own.model_fields_set}
    return model.model_copy(update=changes | {"sort": own.sort or model.sort})


def _beside(file: Path, name: str) -> Path:
    if not name.isprintable() or len(name.encode()) > 255:
        raise WorldError(Diagnostic(file, None, f"{name[:60]!r} is not a file's name"))
    return file.parent / name.replace("\\", "/")
