"""The ground's tileset. In a row of sixteen, a tile's column says which of its corners are filled:
1 for the top left, 2 for the top right, 4 for the bottom left and 8 for the bottom right.
"""

import numpy as np
from PIL import Image, ImageColor

from maps.cove.source.pixels import LEAF, SHADOW, WOOD, blank, grid, stamp

TILE, COLUMNS, WAVES = 16, 16, 4
SEA = "#2f7fb5"
SHALLOWS, SHORE, GRASS, PATH, DETAILS, PARTS = (COLUMNS * row for row in (0, 1, 5, 6, 7, 8))
TUFTS, FLOWERS, SHELLS = (range(DETAILS + at, DETAILS + at + 4) for at in (0, 4, 8))
GLINT, PLANKS, PIER_END, BUNTING, BLOCK = DETAILS + 12, PARTS, PARTS + 1, PARTS + 2, PARTS + 4

_Y, _X = np.mgrid[:TILE, :TILE] + 0.5


def _depth(corners: int, lift: float = 0) -> np.ndarray:
    """Return how far inside the filled area each pixel is. The wobble repeats with the tiles."""
    u, v, turn = _X / TILE, np.clip((_Y - lift) / TILE, 0, 1), 2 * np.pi / TILE
    weights = (1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v
    filled = sum(weight * (corners >> bit & 1) for bit, weight in enumerate(weights))
    wobble = np.sin(turn * (_X + _Y - lift)) + np.sin(turn * (2 * _X - _Y + lift) + 1)
    return filled - 0.45 + 0.03 * wobble


def _painted(*coats: tuple[np.ndarray, str]) -> Image.Image:
    pixels = np.zeros((TILE, TILE, 4), np.uint8)
    for mask, colour in coats:
        pixels[mask] = ImageColor.getcolor(colour, "RGBA")
    return Image.fromarray(pixels)


def _specks(seed: int, share: float) -> np.ndarray:
    return np.random.default_rng(seed).random((TILE, TILE)) < share


def _shallows(corners: int) -> Image.Image:
    depth = _depth(corners)
    return _painted((depth > -0.2, "#3892c2"), (depth > 0.15, "#4aaed0"))


def _shore(corners: int, wave: int) -> Image.Image:
    depth, swell = _depth(corners), (0.0, 0.06, 0.13, 0.06)[wave]
    return _painted(
        (depth > -0.24 - swell, "#78d2dc"),
        (depth > -0.07 - swell, "#f2fcf8"),
        (depth > 0.02 - swell, "#a9e3dc"),
        (depth > 0.02, "#d9bd85"),
        (depth > 0.2, "#f0dba2"),
        ((depth > 0.2) & _specks(corners, 0.03), "#e2c98e"),
    )


def _grass(corners: int) -> Image.Image:
    depth = _depth(corners)
    return _painted(
        (_depth(corners, 3) > 0, "#d9bd85"),
        (_depth(corners, 2) > 0, LEAF[1]),
        (depth > -0.05, LEAF[2]),
        (depth > 0.02, "#93d060"),
        (depth > 0.12, "#76bd56"),
        ((depth > 0.12) & _specks(corners, 0.035), "#6db251"),
    )


def _path(corners: int) -> Image.Image:
    depth = _depth(corners)
    return _painted(
        (depth > -0.08, "#62a84e"),
        (depth > 0, "#b08c5a"),
        ((depth > 0) & (_depth(corners, 1.5) > 0.04), "#d4b378"),
        ((depth > 0.15) & _specks(corners, 0.04), "#bf9c66"),
    )


def _detail(x: int, y: int, rows: str, **colours: str) -> Image.Image:
    image, _ = blank(TILE, TILE)
    stamp(image, x, y, rows, {"g": LEAF[2], "l": "#a3d96c", "y": "#ffd75e", **colours})
    return image


def _details() -> list[Image.Image]:
    tufts = "l...l g.l.g .ggg.", "..l. l.g. g.gg", "l.l g.g", ".l...... .g...l.l gg...g.g"
    flower = ".p...... pyp..... .p....p. .g...pyp gg....p. ......g."
    petals = "#ffffff", "#ff9ec0", "#b9a5ff", "#ff7a68"
    shells = "..p.. ppppp .ppp. .p.p.", ".ww. wwww wsws .ss.", "ss... ...s. ...ss", "ww.. wws."
    glints = ".ww.", "w..w .ww.", "w....w .wwww.", "w....w"
    return [
        *(_detail(2 + 2 * at, 10 - 2 * at, rows) for at, rows in enumerate(tufts)),
        *(_detail(2 + at, 7 - at, flower, p=colour) for at, colour in enumerate(petals)),
        *(_detail(5, 6, rows, p="#f08a62", w="#fff6ea", s="#cdb086") for rows in shells),
        *(_detail(8 - len(rows.split()[0]) // 2, 7, rows, w="#8fd4ec") for rows in glints),
    ]


def _planks(is_end: bool) -> Image.Image:
    image, pen = blank(TILE, TILE)
    if is_end:
        pen.rectangle((0, 0, 15, 6), SHADOW)
        pen.rectangle((0, 0, 15, 1), WOOD[0])
        pen.rectangle((6, 0, 9, 6), WOOD[0])
        pen.line((5, 7, 10, 7), "#f2fcf8")
        return image
    for top in range(0, TILE, 4):
        pen.rectangle((0, top, 15, top + 3), WOOD[2])
        pen.line((0, top, 15, top), WOOD[3])
        pen.line((0, top + 3, 15, top + 3), WOOD[1])
        pen.point((2 + top * 5 % 11, top + 1), WOOD[1])
    return image


def _bunting(flutter: int) -> Image.Image:
    image, pen = blank(TILE, TILE)
    for left, colour in ((1, "#e8544e"), (9, "#fff3d6")):
        pen.polygon([(left, 3), (left + 5, 3), (left + 2 + flutter, 9)], colour)
    pen.line((0, 2, 15, 2), WOOD[0])
    return image


def sheet() -> Image.Image:
    sixteen = range(COLUMNS)
    block = Image.new("RGBA", (TILE, TILE), "#ff000060")
    return grid(
        [
            [_shallows(each) for each in sixteen],
            *([_shore(each, wave) for each in sixteen] for wave in range(WAVES)),
            [_grass(each) for each in sixteen],
            [_path(each) for each in sixteen],
            _details(),
            [_planks(False), _planks(True), _bunting(0), _bunting(1), block],
        ]
    )
