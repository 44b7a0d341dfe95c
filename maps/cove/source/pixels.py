"""Helpers for drawing pixel art."""

import numpy as np
from PIL import Image, ImageColor, ImageDraw

INK = "#2b2238"
SHADOW = (24, 34, 56, 70)
WOOD = "#5e3b2e", "#8a5a3b", "#b07c4c", "#d2a468"  # each ramp goes from dark to light
LEAF = "#24594a", "#2f7a4b", "#4a9e4e", "#7cc455"
STONE = "#565a75", "#7b819b", "#a2a9bd", "#cdd3de"


def blank(width: int, height: int) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    image = Image.new("RGBA", (width, height))
    return image, ImageDraw.Draw(image)


def stamp(image: Image.Image, x: int, y: int, rows: str, colours: dict[str, str]) -> None:
    """Draw rows of letters, which are separated by spaces. A dot is left clear."""
    pen = ImageDraw.Draw(image)
    for down, row in enumerate(rows.split()):
        for across, letter in enumerate(row):
            if letter != ".":
                pen.point((x + across, y + down), colours[letter])


def ball(image: Image.Image, box: tuple[int, int, int, int], ramp: tuple[str, ...]) -> None:
    """Draw an ellipse that is lit from the upper left."""
    left, top, right, bottom = box
    pen = ImageDraw.Draw(image)
    for y in range(top, bottom + 1):
        for x in range(left, right + 1):
            u = (2 * x - left - right) / (right - left + 1)
            v = (2 * y - top - bottom) / (bottom - top + 1)
            if u * u + v * v <= 1:
                light = 1 - np.hypot(u + 0.35, v + 0.55) / 1.55 + 0.03 * (-1) ** (x + y)
                pen.point((x, y), ramp[int(np.clip(light * len(ramp), 0, len(ramp) - 1))])


def finished(image: Image.Image, shadow: tuple[int, int, int, int] | None = None) -> Image.Image:
    """Return the image with a dark outline, over a shadow in the given box."""
    solid = np.pad(np.array(image)[..., 3] > 0, 1)
    near = solid[:-2, 1:-1] | solid[2:, 1:-1] | solid[1:-1, :-2] | solid[1:-1, 2:]
    result, pen = blank(*image.size)
    if shadow:
        pen.ellipse(shadow, SHADOW)
    result.paste(ImageColor.getrgb(INK), mask=Image.fromarray(near))
    result.alpha_composite(image)
    return result


def grid(rows: list[list[Image.Image]]) -> Image.Image:
    width, height = rows[0][0].size
    sheet, _ = blank(width * max(map(len, rows)), height * len(rows))
    for row, frames in enumerate(rows):
        for column, frame in enumerate(frames):
            sheet.paste(frame, (column * width, row * height))
    return sheet
