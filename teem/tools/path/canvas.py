"""A canvas for drawing in map units, with y downwards, rulers and a legend."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw, ImageFont
from shapely.geometry.base import BaseGeometry

Colour = tuple[int, int, int, int]  # RGBA

FINE = 2  # Pillow does not smooth lines, so draw this much larger and then scale down
LEAST_PIXELS, MOST_PIXELS, PIXELS_A_UNIT = 800, 1600, 6  # along the map's longer side
MARGIN, LINE, LEAST_WIDTH = 44, 22, 640  # pixels
INK, PAPER = (30, 30, 36, 255), (255, 255, 255, 255)


class Canvas:
    def __init__(self, bounds: tuple[float, float, float, float]) -> None:
        self._origin, size = np.array(bounds[:2]), np.subtract(bounds[2:], bounds[:2])
        longer = min(max(PIXELS_A_UNIT * size.max(), LEAST_PIXELS), MOST_PIXELS)
        self.scale = float(longer / size.max())  # pixels per map unit
        width, height = (math.ceil(each) + 2 * MARGIN for each in size * self.scale)
        self._image = Image.new("RGB", (FINE * max(width, LEAST_WIDTH), FINE * height), PAPER[:3])
        self._draw = ImageDraw.Draw(self._image, "RGBA")
        self._font = ImageFont.load_default(13 * FINE)
        self._legend: dict[str, Colour] = {}
        self._draw_rulers(bounds)

    def explain(self, text: str, colour: Colour) -> None:
        """Add an entry to the legend."""
        self._legend[text] = colour

    def fill(self, area: BaseGeometry, colour: Colour) -> None:
        polygons = [each for each in shapely.get_parts(area) if each.area]
        if not polygons:
            return
        # The mask covers only the area's bounds, since a map may have a thousand doors.
        corner, far = self._pixels(np.reshape(area.bounds, (2, 2))).astype(int)
        mask = Image.new("L", tuple((far - corner + 2).tolist()))
        draw = ImageDraw.Draw(mask)
        for polygon in sorted(polygons, key=lambda each: -each.envelope.area):  # islands come later
            for index, ring in enumerate(shapely.get_rings(polygon)):
                points = self._pixels(shapely.get_coordinates(ring)) - corner
                draw.polygon(points.ravel().tolist(), 0 if index else colour[3])
        self._image.paste(colour[:3], tuple(corner.tolist()), mask)

    def triangles(self, corners: ArrayLike, colours: Iterable[Colour]) -> None:
        for points, colour in zip(self._pixels(corners).reshape(-1, 6), colours, strict=True):
            self._draw.polygon(points.tolist(), colour)

    def lines(self, lines: ArrayLike, colour: Colour, width: float = 1) -> None:
        """`lines` has shape (lines, points, 2)."""
        for line in self._pixels(lines):
            self._draw.line(line.ravel().tolist(), colour, round(FINE * width), "curve")

    def dots(self, points: ArrayLike, colour: Colour, radius: float) -> None:
        for point in self._pixels(points).reshape(-1, 2).tolist():
            self._draw.circle(point, FINE * radius, colour)

    def label(self, point: ArrayLike, text: str) -> None:
        """Draw text just above a point."""
        x, y = self._pixels(point).tolist()
        self._draw.text(
            (x, y - 9 * FINE), text, INK, self._font, "ms", stroke_width=3, stroke_fill=PAPER
        )

    def finished(self, caption: str) -> Image.Image:
        """Return the final image, with the caption and the legend below the map."""
        left, top, places = FINE * MARGIN, self._image.height - FINE * LINE, []
        x, y = left, top + FINE * LINE
        for text in self._legend:
            width = round(self._font.getlength(text)) + 36 * FINE
            if x > left and x + width > self._image.width:
                x, y = left, y + FINE * LINE
            places.append((x, y))
            x += width
        whole = Image.new("RGB", (self._image.width, y + FINE * LINE), PAPER[:3])
        whole.paste(self._image)
        draw = ImageDraw.Draw(whole, "RGBA")
        draw.text((left, top), caption, INK, self._font, "lm")
        for (x, y), (text, colour) in zip(places, self._legend.items(), strict=True):
            draw.rectangle((x, y - 6 * FINE, x + 12 * FINE, y + 6 * FINE), colour, INK)
            draw.text((x + 17 * FINE, y), text, INK, self._font, "lm")
        return whole.reduce(FINE)

    def _pixels(self, points: ArrayLike) -> NDArray[Any]:
        return np.asarray(FINE * (np.subtract(points, self._origin) * self.scale + MARGIN))

    def _draw_rulers(self, bounds: tuple[float, float, float, float]) -> None:
        least, edge = 60 / self.scale, FINE * MARGIN
        power = 10.0 ** math.floor(math.log10(least))
        step = next(each * power for each in (1, 2, 5, 10) if each * power >= least)
        for axis in range(2):
            for count in range(math.ceil(bounds[axis] / step), int(bounds[axis + 2] // step) + 1):
                at = float(self._pixels([count * step] * 2)[axis])
                tick = [(at, edge - 5 * FINE), (at, edge), (at, edge - 8 * FINE)]
                *line, place = [each[::-1] for each in tick] if axis else tick
                self._draw.line(line, INK, FINE)
                self._draw.text(place, f"{count * step:g}", INK, self._font, "rm" if axis else "ms")
