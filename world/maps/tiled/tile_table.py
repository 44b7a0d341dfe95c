"""The tiles and images that a tilemap draws, numbered afresh so that clients need no tilesets."""

from pathlib import Path
from typing import Any

from PIL import ImageColor

from world.looks.art_specs import MAX_IMAGE_SIDE
from world.looks.assets import AssetCollector, ImageAsset
from world.maps.tiled.models import TiledImage, TiledTile, TiledTileset
from world.maps.tiled.tilesets import NUMBER_BITS, ResolvedTile

MAX_TILES = 100_000  # including the frames of animations
MAX_FRAMES = 1000

Rect = tuple[float, float, float, float]
Colour = tuple[float, ...]  # red, green, blue and alpha, from 0 to 1


def parse_colour(text: str) -> Colour:
    """Read a colour in Tiled's form, `#rrggbb` or `#aarrggbb`. Raises `ValueError`."""
    digits = text.removeprefix("#")
    if len(digits) not in (6, 8):
        raise ValueError(f"{text[:20]!r} is not a colour")
    channels = ImageColor.getrgb(f"#{digits[-6:]}{digits[:-6] or 'ff'}")
    return tuple(each / 255 for each in channels)


class TileTable:
    """Its methods raise `ValueError`."""

    def __init__(self, assets: AssetCollector) -> None:
        self.images: list[dict[str, Any]] = []
        self.tiles: list[dict[str, Any]] = []  # tile 1 is the first, since 0 is an empty cell
        self.warnings: list[str] = []
        self._assets = assets
        self._images: dict[tuple[Path, str, str], tuple[int, ImageAsset]] = {}
        self._numbers: dict[tuple[int, int], int] = {}  # by the tileset's `id()` and the tile's id
        self._own_tiles: dict[int, dict[int, TiledTile]] = {}

    def cell(self, resolved: ResolvedTile) -> int:
        """Return the tile's new number, with its flip flags."""
        number = self._number(resolved.tileset, resolved.tile.id, resolved.file)
        if resolved.tile.animation and "frames" not in self.tiles[number - 1]:
            if len(resolved.tile.animation) > MAX_FRAMES:
                raise ValueError(f"a tile's animation has at most {MAX_FRAMES:,} frames")
            self.tiles[number - 1]["frames"] = [
                (self._number(resolved.tileset, each.tileid, resolved.file), each.duration)
                for each in resolved.tile.animation
            ]
        return number | (resolved.gid & ~NUMBER_BITS)

    def image(self, owner: TiledImage, file: Path) -> tuple[int, ImageAsset]:
        """Return the index and the asset of an image that is named in `file`."""
        key = file, owner.image or "", owner.transparentcolor or ""
        if key not in self._images:
            if not owner.image:
                raise ValueError(f"{file.name} embeds an image; save the image as a file")
            image = self._assets.add_image(file, owner.image)
            saved = owner.imagewidth or image.width, owner.imageheight or image.height
            if saved != (image.width, image.height):
                self.warnings.append(
                    f"{owner.image!r} is {image.width} by {image.height} pixels, but {file.name} "
                    f"says {saved[0]:g} by {saved[1]:g}; open it in Tiled and save it again"
                )
            self._images[key] = len(self.images), image
            self.images.append(image._asdict())
            if owner.transparentcolor:
                self.images[-1]["transparent"] = parse_colour(owner.transparentcolor)[:3]
        return self._images[key]

    def _number(self, tileset: TiledTileset, tile_id: int, file: Path) -> int:
        if (key := (id(tileset), tile_id)) not in self._numbers:
            if len(self.tiles) >= MAX_TILES:
                raise ValueError(f"a map draws at most {MAX_TILES:,} different tiles")
            image, rect = self._source(tileset, tile_id, file)
            tile: dict[str, Any] = {"image": image, "rect": rect}
            if any(offset := (tileset.tileoffset.x, tileset.tileoffset.y)):
                if max(map(abs, offset)) > MAX_IMAGE_SIDE:
                    raise ValueError(f"a tileset's offset is at most {MAX_IMAGE_SIDE:,} pixels")
                tile["offset"] = offset
            if tileset.tilerendersize == "grid":
                tile["fills_cell"] = True
            if tileset.fillmode == "preserve-aspect-fit":
                tile["keeps_aspect"] = True
            self.tiles.append(tile)
            self._numbers[key] = len(self.tiles)
        return self._numbers[key]

    def _source(self, tileset: TiledTileset, tile_id: int, file: Path) -> tuple[int, Rect]:
        if tileset.image is not None:
            index, image = self.image(tileset, file)
            rect = _rect_in_grid(tileset, tile_id, image)
            name = tileset.image
        else:
            if id(tileset) not in self._own_tiles:
                self._own_tiles[id(tileset)] = {each.id: each for each in tileset.tiles}
            tile = self._own_tiles[id(tileset)].get(tile_id)
            if not tile or tile.image is None:
                raise ValueError(f"tile {tile_id} of {file.name} has no image")
            index, image = self.image(tile, file)
            rect = tile.x, tile.y, tile.width or image.width, tile.height or image.height
            name = tile.image
        x, y, width, height = rect
        if (
            min(x, y, width - 1, height - 1) < 0
            or x + width > image.width
            or y + height > image.height
        ):
            size = f"{image.width} by {image.height} pixels"
            raise ValueError(f"{name!r} is {size}, which is too small to hold tile {tile_id}")
        return index, rect


def _rect_in_grid(tileset: TiledTileset, tile_id: int, image: ImageAsset) -> Rect:
    """Find a tile as Tiled does: the number of columns follows from the image's real width."""
    across, down = tileset.tilewidth + tileset.spacing, tileset.tileheight + tileset.spacing
    columns = (image.width - tileset.margin + tileset.spacing) // max(across, 1)
    row, column = divmod(tile_id, max(columns, 1))
    left, top = tileset.margin + column * across, tileset.margin + row * down
    return left, top, tileset.tilewidth, tileset.tileheight
