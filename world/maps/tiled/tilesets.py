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
    """A tile with its tileset and flip flags, which together decide its shapes."""

    tile: TiledTile
    tileset: TiledTileset
    file: Path  # the tileset's file, to which template paths are relative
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
        self._tiles: dict[int, dict[int, TiledTile]] = {}  # by the tileset's `id()`
        self._types = CustomTypes(file)

    def resolve_properties(self, part: TiledElement, use: str) -> ResolvedProperties:
        """Resolve the properties of a "map", a "layer" or a "tile". Raises `ValueError`."""
        return self._types.resolve_properties(use, part.name, part.class_name, part.properties)

    def find_tile(self, gid: int) -> ResolvedTile | None:
        """Return the tile for a gid, or None if no tileset has it."""
        count = bisect(self._tilesets, gid & NUMBER_BITS, key=lambda each: each.firstgid)
        return self._resolve_tile(gid, self._tilesets[count - 1], self.file) if count else None

    def resolve_object(
        self, own: TiledObject, file: Path
    ) -> tuple[TiledObject, ResolvedTile | None, ResolvedProperties]:
        """Return an object from `file` with its template applied, its tile and its properties."""
        drawn, resolved = own, self.find_tile(own.gid) if own.gid else None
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
                resolved = self._resolve_tile(drawn.gid, template.tileset, place)
        if resolved:
            saved.insert(0, resolved.tile.properties)
        class_name = drawn.class_name or (resolved.tile.class_name if resolved else "")
        return (
            drawn,
            resolved,
            self._types.resolve_properties("object", drawn.name, class_name, *saved),
        )

    def _resolve_tile(self, gid: int, entry: TiledTileset, file: Path) -> ResolvedTile:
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
        """Read a tileset. A missing one is only a warning, since most hold only pictures."""
        if is_file(file):
            return parse_tiled(TiledTileset, read_tiled_file(file), file)
        self.warnings.append(f"there is no tileset {file.name!r}, so its shapes are left out")
        return TiledTileset()


def _apply_template(model: TiledObject, own: TiledObject) -> TiledObject:
    """Overlay a template with an instance's own keys. Its own shape replaces the template's."""
    changes = dict(_FORMS) if own.model_fields_set.intersection(_FORMS) else {}
    changes |= {name: getattr(own, name) for name in own.model_fields_set}
    return model.model_copy(update=changes | {"class_name": own.class_name or model.class_name})


def _beside(file: Path, name: str) -> Path:
    if not name.isprintable() or len(name.encode()) > 255:
        raise WorldError(Diagnostic(file, None, f"{name[:60]!r} is not a file's name"))
    return file.parent / name.replace("\\", "/")
