"""What stands on the ground: trees, rocks and buildings, each a picture of its own."""

import numpy as np
from PIL import Image

from maps.cove.source.pixels import INK, LEAF, STONE, WOOD, ball, blank, finished

ROOF = "#8e3540", "#b8454a", "#d9604f", "#ee8a62"


def _tree() -> Image.Image:
    image, pen = blank(40, 48)
    pen.polygon([(17, 26), (22, 26), (22, 41), (25, 44), (14, 44), (17, 41)], WOOD[1])
    pen.polygon([(21, 26), (22, 26), (22, 41), (25, 44), (21, 44)], WOOD[0])
    pen.line((18, 36, 18, 42), WOOD[2])
    ball(image, (4, 10, 35, 33), LEAF[:2])
    for x, y, size in ((11, 1, 17), (3, 7, 15), (21, 7, 15), (1, 16, 14), (24, 16, 14)):
        ball(image, (x, y, x + size, y + size - 2), LEAF)
    ball(image, (10, 13, 28, 30), LEAF)
    return finished(image, (5, 39, 36, 47))


def _palm() -> Image.Image:
    image, pen = blank(40, 48)
    for y in range(14, 45):
        x = round(18 + 4 * ((44 - y) / 30) ** 2)
        pen.line((x, y, x + 3, y), WOOD[2 if y % 4 else 1])
        pen.point((x + 3, y), WOOD[1])
    for reach, rise in ((-8, 11), (7, 11), (-17, 6), (13, 6), (-13, -3), (10, -4)):
        shares = np.linspace(0, 1, 24)
        for shade, down in ((1, 2), (2, 1), (3, 0)):
            for share in shares:
                x, y = 23 + reach * share, 13 - rise * share * 1.7 + 11 * share**2.5 - 3 * share
                thick = round(down * 1.6 * np.sin(np.pi * share))
                pen.line((round(x), round(y), round(x), round(y) + thick), LEAF[shade])
    ball(image, (20, 14, 23, 17), WOOD[:3])
    ball(image, (24, 15, 27, 18), WOOD[:3])
    return finished(image, (11, 41, 32, 47))


def _rock() -> Image.Image:
    image, _ = blank(24, 18)
    ball(image, (2, 1, 17, 14), STONE)
    ball(image, (13, 8, 21, 15), STONE)
    return finished(image, (0, 10, 23, 17))


def _bush() -> Image.Image:
    image, pen = blank(20, 16)
    for box in ((5, 1, 14, 10), (1, 5, 10, 13), (9, 5, 18, 13)):
        ball(image, box, LEAF)
    pen.point([(5, 8), (10, 4), (14, 9), (8, 11)], "#ff7a68")
    return finished(image, (0, 10, 19, 15))


def _hut() -> Image.Image:
    image, pen = blank(68, 64)
    pen.rectangle((6, 32, 61, 59), "#f6e9cb")
    pen.rectangle((6, 32, 61, 38), "#cdb898")
    pen.rectangle((6, 56, 61, 59), STONE[1])
    for x in (6, 25, 41, 60):
        pen.rectangle((x, 32, x + 1, 55), WOOD[1])
    pen.rounded_rectangle((28, 41, 39, 59), 4, WOOD[1], WOOD[0], corners=(True, True, False, False))
    pen.line((33, 42, 33, 58), WOOD[0])
    pen.point((37, 51), "#ffd75e")
    for x in (11, 46):
        pen.rectangle((x, 42, x + 10, 50), "#78c4e0", WOOD[0])
        pen.line((x + 5, 42, x + 5, 50), WOOD[0])
        pen.line((x + 1, 45, x + 3, 43), "#f2fcf8")
        pen.rectangle((x - 1, 51, x + 11, 52), WOOD[2])
    for row, top in enumerate(range(7, 35, 4)):
        left, right = 8 - row, 59 + row
        pen.rectangle((left, top, right, top + 3), ROOF[2 if row < 4 else 1])
        pen.line((left, top + 3, right, top + 3), ROOF[row < 4])
        for x in range(left + 2 + row % 2 * 2, right, 6):
            pen.line((x, top + 1, x, top + 2), ROOF[row < 4])
    pen.rectangle((8, 6, 59, 7), ROOF[3])
    pen.rectangle((47, 2, 53, 13), STONE[2])
    pen.rectangle((52, 2, 53, 13), STONE[1])
    pen.rectangle((46, 1, 54, 3), STONE[3])
    pen.line((48, 2, 52, 2), INK)
    return finished(image, (1, 53, 67, 63))


def _barrel() -> Image.Image:
    image, pen = blank(14, 18)
    pen.rounded_rectangle((2, 3, 11, 15), 2, WOOD[2])
    pen.rectangle((9, 5, 11, 14), WOOD[1])
    for y in (7, 12):
        pen.line((2, y, 11, y), STONE[0])
    pen.ellipse((2, 1, 11, 5), WOOD[3], WOOD[1])
    return finished(image, (0, 12, 13, 17))


def _pole() -> Image.Image:
    image, pen = blank(8, 36)
    pen.line((3, 1, 3, 33), WOOD[2])
    pen.line((4, 1, 4, 33), WOOD[1])
    return finished(image, (0, 31, 7, 35))


def _fire(frame: int) -> Image.Image:
    image, pen = blank(20, 22)
    for x, y in ((3, 13), (12, 13), (1, 15), (14, 15), (5, 17), (10, 17)):
        ball(image, (x, y, x + 4, y + 3), STONE)
    pen.line((6, 16, 13, 14), WOOD[0], 2)
    image = finished(image)
    flames, pen = blank(20, 22)
    sway = (-2, 0, 2)[frame]
    for inset, colour in ((0, "#e8544e"), (1, "#ff9d42"), (3, "#fff0a0")):
        tip = 10 + sway, 2 + frame % 2 * 2 + 3 * inset
        pen.polygon([(5 + inset, 12), tip, (14 - inset, 12), (12, 15), (7, 15)], colour)
    pen.point((9 - 2 * sway, 3 - frame), "#ffd75e")
    return Image.alpha_composite(image, flames)


def pictures() -> dict[str, Image.Image]:
    still = _tree, _palm, _rock, _bush, _hut, _barrel, _pole
    fires = {f"fire_{frame}": _fire(frame) for frame in range(3)}
    return {each.__name__.removeprefix("_"): each() for each in still} | fires
