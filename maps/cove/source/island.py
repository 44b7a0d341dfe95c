"""Lays out the island, and writes it as Tiled's map and tilesets."""

from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

import numpy as np

from maps.cove.source import props, terrain
from maps.cove.source.terrain import TILE

WIDTH, HEIGHT = 48, 36
FIRST_PROP = 1001  # the first gid of the second tileset
PIER = slice(22, 29), slice(16, 18)  # rows and columns
TRAIL = (17, 20), (17, 15), (22, 15), (27, 16), (33, 16)
FOOTPRINTS = {"tree": (10, 6), "palm": (6, 4), "rock": (18, 8), "bush": (14, 6), "hut": (56, 26)}
FOOTPRINTS |= {"barrel": (10, 6), "pole": (3, 3), "fire_0": (16, 7)}
PLACES = {
    "hut": [(17, 13.6)],
    "barrel": [(19.5, 13.7), (20.3, 13.4), (18.8, 22.2)],
    "fire_0": [(13.5, 17.5)],
    "pole": [(15, 20.2), (19, 20.2)],
    "palm": [(9, 21), (12, 22.8), (22, 22.5), (27, 21.5), (35, 11), (38.5, 14), (8, 13), (37, 26)],
    "rock": [(33, 22), (40, 19), (34.5, 27), (24.5, 19), (10.5, 15.5), (29, 10.5)],
    "bush": [(14.2, 14), (21.5, 18), (11.5, 19), (25, 13.6), (28, 14), (20.2, 17.4)],
    "tree": [
        *((12.5, 12.5), (14, 10.2), (17, 9), (20, 9.6), (22, 11.8), (23.5, 9.4), (26, 11.4)),
        *((23, 19.4), (30, 13.2), (27.5, 18.8)),
    ],
}

_Y, _X = np.mgrid[: HEIGHT + 1, : WIDTH + 1]  # of the cells' corners


def _inland(*ellipses: tuple[float, float, float, float]) -> np.ndarray:
    """Return about how many cells inside the ellipses each corner is."""
    each = [(1 - np.hypot((_X - x) / a, (_Y - y) / b)) * min(a, b) for x, y, a, b in ellipses]
    return np.max(each, axis=0) + 0.35 * np.sin(0.9 * _X) * np.cos(0.7 * _Y)


def _corners(filled: np.ndarray) -> np.ndarray:
    return filled[:-1, :-1] + 2 * filled[:-1, 1:] + 4 * filled[1:, :-1] + 8 * filled[1:, 1:]


def _gids(first: int, corners: np.ndarray) -> np.ndarray:
    return np.where(corners, 1 + first + corners, 0)


def _layers() -> dict[str, np.ndarray]:
    random, shape = np.random.default_rng(7), (HEIGHT, WIDTH)
    land = _inland((18, 15, 12.5, 9.5), (31, 16, 10, 7.5), (36, 22, 6.5, 7))
    shallows, sand = _corners(land > -2.2), _corners(land > 0)
    grass = _corners(_inland((18, 14, 9.5, 7.2), (26, 14.5, 7, 5.6)) > 0)
    trail = np.zeros(land.shape, bool)
    for x, y in np.concatenate([np.linspace(a, b) for a, b in pairwise(TRAIL)]):
        trail |= np.hypot(_X - x, _Y - y) < 0.75
    trail[14:17, 16:19] = True
    path = _corners(trail & (_inland((18, 14, 9.5, 7.2), (26, 14.5, 7, 5.6)) > 0.4))
    details, pier, bunting = (np.zeros(shape, int) for _ in range(3))
    for where, share, tiles in (
        ((grass == 15) & (path == 0), 0.4, terrain.TUFTS),
        ((grass == 15) & (path == 0), 0.14, terrain.FLOWERS),
        ((sand == 15) & (grass == 0), 0.12, terrain.SHELLS),
        (sand == 0, 0.12, [terrain.GLINT, terrain.GLINT + 2]),
    ):
        chosen = where & (random.random(shape) < share)
        details[chosen] = 1 + random.choice(tiles, chosen.sum())
    pier[PIER], pier[PIER[0].stop, PIER[1]] = 1 + terrain.PLANKS, 1 + terrain.PIER_END
    bunting[18, 15:19] = 1 + terrain.BUNTING
    is_dry = (np.bitwise_count(sand) >= 3) | (pier == 1 + terrain.PLANKS)
    return {
        "shallows": _gids(terrain.SHALLOWS, shallows),
        "sand": _gids(terrain.SHORE, sand),
        "grass": _gids(terrain.GRASS, grass),
        "path": _gids(terrain.PATH, path),
        "details": details,
        "pier": pier,
        "bunting": bunting,
        "collision": np.where(is_dry, 0, 1 + terrain.BLOCK),
    }


def _add(parent: Element, tag: str, **attributes: object) -> Element:
    return SubElement(parent, tag, {key: str(value) for key, value in attributes.items()})


def _flag(layer: Element, name: str) -> None:
    _add(_add(layer, "properties"), "property", name=name, type="bool", value="true")


def _animate(tile: Element, frames: Iterable[int], milliseconds: int) -> None:
    animation = _add(tile, "animation")
    for frame in frames:
        _add(animation, "frame", tileid=frame, duration=milliseconds)


def _terrain_tileset() -> Element:
    (width, height), size = terrain.sheet().size, {"tilewidth": TILE, "tileheight": TILE}
    counts = {"tilecount": width * height // TILE**2, "columns": terrain.COLUMNS}
    tileset = _add(Element(""), "tileset", version="1.8", name="terrain", **size, **counts)
    _add(tileset, "image", source="terrain.png", width=width, height=height)
    for first in range(terrain.SHORE + 1, terrain.SHORE + 15):
        waves = range(first, first + terrain.WAVES * terrain.COLUMNS, terrain.COLUMNS)
        _animate(_add(tileset, "tile", id=first), waves, 420)
    for start in (0, 2):
        glints = (terrain.GLINT + (start + step) % 4 for step in range(4))
        _animate(_add(tileset, "tile", id=terrain.GLINT + start), glints, 420)
    _animate(_add(tileset, "tile", id=terrain.BUNTING), (terrain.BUNTING, terrain.BUNTING + 1), 420)
    return tileset


def _props_tileset() -> Element:
    pictures = props.pictures()
    keys = {"tilewidth": 68, "tileheight": 64, "tilecount": len(pictures), "columns": 0}
    tileset = _add(Element(""), "tileset", version="1.8", name="props", **keys)
    tileset.set("objectalignment", "bottom")
    _add(tileset, "tileoffset", x=0, y=3)  # so that an object's position is at its foot
    for number, (name, picture) in enumerate(pictures.items()):
        tile, (width, height) = _add(tileset, "tile", id=number), picture.size
        _add(tile, "image", source=f"{name}.png", width=width, height=height)
        if name in FOOTPRINTS:
            across, down = FOOTPRINTS[name]
            box = {"x": (width - across) / 2, "y": height - 3 - down, "width": across}
            _add(_add(tile, "objectgroup"), "object", id=1, **box, height=down)
        if name == "fire_0":
            _animate(tile, (number, number + 1, number + 2, number + 1), 130)
    return tileset


def _map() -> Element:
    size = {"width": WIDTH, "height": HEIGHT}
    keys = {"tilewidth": TILE, "tileheight": TILE, "backgroundcolor": terrain.SEA}
    root = _add(Element(""), "map", version="1.8", orientation="orthogonal", **size, **keys)
    _add(root, "tileset", firstgid=1, source="art/terrain.tsx")
    _add(root, "tileset", firstgid=FIRST_PROP, source="art/props.tsx")
    for name, gids in _layers().items():
        if name == "bunting":
            _add_props(root)
        layer = _add(root, "layer", id=len(root), name=name, **size)
        if name == "bunting":
            _flag(layer, "above")
        if name == "collision":
            layer.set("visible", "0")
        rows = ",\n".join(",".join(map(str, row)) for row in gids)
        _add(layer, "data", encoding="csv").text = f"\n{rows}\n"
    return root


def _add_props(root: Element) -> None:
    layer = _add(root, "objectgroup", id=len(root), name="props")
    _flag(layer, "y_sort")
    for number, (name, picture) in enumerate(props.pictures().items()):
        for x, y in PLACES.get(name, ()):
            at = {"x": round(x * TILE), "y": round(y * TILE)}
            size = {"width": picture.width, "height": picture.height}
            _add(layer, "object", id=len(layer), gid=FIRST_PROP + number, **at, **size)


def write(folder: Path) -> None:
    tilesets = {"art/terrain.tsx": _terrain_tileset(), "art/props.tsx": _props_tileset()}
    for name, root in {"island.tmx": _map(), **tilesets}.items():
        indent(root, " ")
        ElementTree(root).write(folder / name, "UTF-8", xml_declaration=True)
