"""The sprite sheets of the hero, the fisher and the crab, and the icons."""

from PIL import Image

from maps.cove.source.pixels import INK, STONE, WOOD, ball, blank, finished, grid, stamp

SIDE = 32
SHELL = "#9c3340", "#d24d45", "#f07a55", "#ffb088"
HERO = {"h": "#7a4430", "H": "#a8643a", "c": "#3e6fc4", "C": "#6a9ae6", "b": "#fbd0a4"}
FISHER = {"h": "#d9a233", "H": "#ffd75e", "c": "#35806f", "C": "#57a88a", "b": "#f1f1f4"}
SHARED = {"s": "#fbd0a4", "e": INK, "r": "#e8544e", "w": WOOD[0], "y": "#ffd75e"}
BODIES = {  # head and trunk
    "south": "..hHHHhh.. .hHHHHHhh. hhHHhhhhhh hhhsshsshh hssessessh .ssessess. .bbbbbbbb. "
    "..rbbbbr.. ..Crrrrc.. ..CCccrc.. ..wwyyww.. ..cccccc..",
    "east": "..hHHHhh.. .hHHHHHhh. hhHHhhhhhh hhhhhsshs. hhhssssse. .hhssssses ..hbbbbbb. "
    "..rrrbbb.. .rrCCcc... ...Cccc... ...wwwy... ...cccc...",
    "north": "..hHHHhh.. .hHHHHHhh. hhHHHHhhhh hhhHhhhhhh hhhhhhhhhh .hhhhhhhh. .shhhhhhs. "
    "..rrrrrr.. ..CCrrcc.. ..CCcrcc.. ..wwwwww.. ..cccccc..",
}
SWINGS = {  # the hand and the sword's tip, in each frame of a strike
    "south": [(11, 16, 6, 9), (13, 21, 11, 29), (19, 21, 26, 26)],
    "east": [(15, 15, 11, 5), (20, 17, 28, 12), (20, 19, 29, 23)],
    "north": [(21, 17, 27, 13), (19, 12, 20, 2), (12, 13, 5, 7)],
}


def _person(
    colours: dict[str, str], way: str, stride: int = 0, dip: int = 0, swing: int | None = None
) -> Image.Image:
    image, pen = blank(SIDE, SIDE)
    if swing is not None:
        pen.line(SWINGS[way][swing], STONE[3], 2)
    for side in (-1, 1):
        if way == "east":
            x, bottom = 15 + side * stride * 2 + (side > 0 and not stride), 24
        else:
            x, bottom = 15 + 2 * side, 24 - (side * stride > 0) * 2
        pen.rectangle((x, 21, x + 1, bottom), WOOD[side > 0])
    stamp(image, 11, 10 + dip, BODIES[way], SHARED | colours)
    arms = [(15 - 2 * stride, 0)] if way == "east" else [(12, stride), (19, -stride)]
    for x, reach in arms:
        pen.line((x, 18 + dip, x, 19 + dip + reach), colours["C"])
        pen.point((x, 20 + dip + reach), SHARED["s"])
    if swing is not None:
        if way != "north":
            pen.line(SWINGS[way][swing], STONE[3], 2)
        x, y = SWINGS[way][swing][:2]
        pen.rectangle((x, y, x + 1, y + 1), SHARED["y"])
    return image


def _person_sheet(colours: dict[str, str]) -> Image.Image:
    poses = [(0, 0), (0, 1), (1, 1), (-1, 1), *((1, swing % 2, swing) for swing in range(3))]
    rows = [[_person(colours, way, *pose) for pose in poses] for way in BODIES]
    standing = _person(colours, "south")
    falls = (20, 0), (50, 2), (90, 6)
    rows.append([standing.rotate(turn, center=(16, 23), translate=(x, 0)) for turn, x in falls])
    return grid([[finished(each, (10, 22, 21, 27)) for each in row] for row in rows])


def _crab(step: int = 0, claws: int = 0, dip: int = 0) -> Image.Image:
    image, pen = blank(SIDE, SIDE)
    for side in (-1, 1):
        for leg in range(3):
            lift = (leg + step) % 2 if step else 0
            foot = 15.5 + side * (9 - 2 * leg), 22 + leg - lift
            pen.line((15.5 + side * 3, 20, *foot), SHELL[0])
        x, y = 13 + side * (8 - claws // 2), 13 - claws + dip
        pen.line((15.5 + side * 4, 20, x + 2, y + 3), SHELL[1], 2)
        ball(image, (x, y, x + 5, y + 5), SHELL)
        pen.line((x + 2 + (side < 0), y, x + 2 + (side < 0), y + 1 + (claws > 2)), (0, 0, 0, 0))
    ball(image, (10, 16 + dip, 21, 23), SHELL)
    stamp(image, 13, 14 + dip, "ww..ww we..ew", {"w": "#ffffff", "e": INK})
    return image


def _crab_sheet() -> Image.Image:
    alive = [_crab(), _crab(dip=1), _crab(1), _crab(2, dip=1), _crab(0, 5), _crab(0, -3, 1)]
    falls = (60, -5), (130, -4), (180, 1)
    dying = [_crab().rotate(turn, center=(16, 19), translate=(0, y)) for turn, y in falls]
    return grid([[finished(each, (8, 21, 23, 26)) for each in row] for row in (alive, dying)])


def _icons() -> Image.Image:
    sword, pen = blank(16, 16)
    pen.line((5, 10, 13, 2), STONE[3], 3)
    pen.line((6, 10, 13, 3), STONE[2])
    pen.line((2, 13, 4, 11), WOOD[1], 2)
    pen.line((3, 8, 7, 12), SHARED["y"], 2)
    pearl, _ = blank(16, 16)
    ball(pearl, (4, 5, 11, 12), ("#b9a5d8", "#e3d7f2", "#f8f2ff", "#ffffff"))
    coconut, pen = blank(16, 16)
    ball(coconut, (2, 4, 13, 13), WOOD[:3])
    pen.ellipse((3, 3, 12, 8), "#fff6ea")
    pen.ellipse((5, 5, 10, 7), "#d8cfc4")
    return grid([[finished(each) for each in (sword, pearl, coconut)]])


def sheets() -> dict[str, Image.Image]:
    people = {"hero": _person_sheet(HERO), "fisher": _person_sheet(FISHER)}
    return people | {"crab": _crab_sheet(), "icons": _icons()}
