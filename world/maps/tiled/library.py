"""The tilesets and templates that a map refers to. Each is read when it is first needed."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from world.faults import Fault, WorldError
from world.maps.tiled.files import read_tiled_file
from world.maps.tiled.models import Object, Template, Tile, Tileset, checked

NUMBER_BITS = 0x0FFFFFFF  # of a gid; the rest are flags


class Stamp(NamedTuple):
    """A tile, with all that decides its shapes."""

    tile: Tile
    tileset: Tileset
    file: Path  # of the tileset, which its templates are named relative to
    gid: int

    @property
    def size(self) -> tuple[float, float]:
        tile, tileset = self.tile, self.tileset
        return (
            tile.width or tile.imagewidth or tileset.tilewidth or 1,
            tile.height or tile.imageheight or tileset.tileheight or 1,
        )


class Library:
    def __init__(self, file: Path, tilesets: list[Tileset]) -> None:
        self.warnings: list[Fault] = []
        self._file, self._tilesets = file, sorted(tilesets, key=lambda each: each.firstgid)
        self._template, self._outer_tileset = cache(self._read_template), cache(self._read_tileset)
        self._tiles: dict[int, dict[int, Tile]] = {}  # by the tileset's identity

    def stamp(self, gid: int) -> Stamp | None:
        """None for a number that no tileset has."""
        earlier = [each for each in self._tilesets if each.firstgid <= gid & NUMBER_BITS]
        return self._stamp(gid, earlier[-1], self._file) if earlier else None

    def whole(self, own: Object, file: Path) -> tuple[Object, Stamp | None]:
        """An object of that file with all that its template gives it; and its tile, if it is one."""
        stamp = self.stamp(own.gid) if own.gid else None
        if not own.template:
            return own, stamp
        place = _beside(file, own.template)
        if not place.is_file():
            raise WorldError(Fault(file, None, f"{own}: there is no template {own.template!r}"))
        template = self._template(place)
        changes = {name: getattr(own, name) for name in own.model_fields_set}
        changes["properties"] = [*template.object.properties, *own.properties]
        if not own.gid and template.object.gid and template.tileset:
            stamp = self._stamp(template.object.gid, template.tileset, place)
        return template.object.model_copy(update=changes), stamp

    def _stamp(self, gid: int, entry: Tileset, file: Path) -> Stamp:
        file = _beside(file, entry.source) if entry.source else file
        tileset = self._outer_tileset(file) if entry.source else entry
        if id(tileset) not in self._tiles:
            self._tiles[id(tileset)] = {each.id: each for each in tileset.tiles}
        number = (gid & NUMBER_BITS) - entry.firstgid
        return Stamp(self._tiles[id(tileset)].get(number) or Tile(id=number), tileset, file, gid)

    def _read_template(self, file: Path) -> Template:
        return checked(Template, read_tiled_file(file), file)

    def _read_tileset(self, file: Path) -> Tileset:
        """A map is often copied without them, and most have only pictures."""
        if file.is_file():
            return checked(Tileset, read_tiled_file(file), file)
        problem = f"there is no tileset {file.name!r}, so any collision shapes in it are left out"
        self.warnings.append(Fault(self._file, None, f"warning: {problem}"))
        return Tileset()


def _beside(file: Path, name: str) -> Path:
    if not name.isprintable() or len(name.encode()) > 255:
        raise WorldError(Fault(file, None, f"{name[:60]!r} is not a file's name"))
    return file.parent / name.replace("\\", "/")
