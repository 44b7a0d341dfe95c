"""Default shapes and colours, for looks that a world leaves out or gives only in part."""

import colorsys
import re
import zlib

from world.looks.shapes import SHAPE_HINTS, ShapeColours
from world.looks.specs import BodyLook, Look

ResolvedLook = dict[str, str | float]  # shape, colour and trim; for a body, also size

GENERIC_SHAPES = "critter", "person", "bag", "star"  # too generic to tell two kinds apart


def resolve_look(
    look: Look | None, shapes: ShapeColours, otherwise: str, *names: str | None
) -> ResolvedLook:
    """Return a complete look, with defaults for whatever `look` leaves out.

    With no shape given, the first of `names` that suggests a shape decides it, or else `otherwise`
    is used. The first name is the thing's own. It tints the colour when the shape is only a guess.
    """
    look = look or Look()
    guesses = (shape for name in names if name and (shape := _suggested(name, shapes)))
    shape = look.shape or next(guesses, otherwise)
    colour, trim = shapes[shape]
    if not look.shape and names and names[0] and names[0] != shape:
        colour = _tinted(colour, names[0], 1 if shape in GENERIC_SHAPES else 0.15)
    resolved: ResolvedLook = {
        "shape": shape,
        "colour": look.colour or colour,
        "trim": look.trim or trim,
    }
    return resolved | ({"size": look.size} if isinstance(look, BodyLook) and look.size != 1 else {})


def _suggested(name: str, shapes: ShapeColours) -> str | None:
    """Return the shape that a name suggests, trying its last word first: `wolf_cloak` is a
    cloak.
    """
    for word in reversed(re.findall(r"[a-z]+", name.lower())):
        for shape in (word, SHAPE_HINTS.get(word), word.removesuffix("s")):
            if shape in shapes:
                return shape
    return None


def _tinted(colour: str, name: str, share: float) -> str:
    """Blend `colour` by `share` towards a colour that is hashed from `name`.

    The hashed colour is never green, which would not show against grass.
    """
    number = zlib.crc32(name.encode(errors="replace"))
    hue, light = (0.47 + 0.68 * (number % 997) / 997) % 1, 0.46 + 0.1 * (number // 997 % 3)
    pairs = zip(bytes.fromhex(colour[1:]), colorsys.hls_to_rgb(hue, light, 0.6), strict=True)
    return "#" + bytes(round(old + (255 * new - old) * share) for old, new in pairs).hex()
