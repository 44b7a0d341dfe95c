"""Maps written in YAML: a size, and obstacles that are rectangles, circles or polygons."""

import math
from typing import Annotated, Any, Self

import shapely
from pydantic import Field, field_validator, model_validator
from shapely.geometry.base import BaseGeometry

from world.schema import MAX_COORDINATE, Coordinate, Length, Model, Point, numbers

CIRCLE_SIDES = 16  # the polygon encloses the circle, and strays from it by 2% of the radius
MAX_OBSTACLES = 50_000

Rect = Annotated[
    tuple[Coordinate, Coordinate, Length, Length], numbers("x", "y", "width", "height")
]
Circle = Annotated[tuple[Coordinate, Coordinate, Length], numbers("x", "y", "radius")]


def why_invalid(polygon: BaseGeometry) -> str | None:
    if polygon.is_valid:
        return None
    reason = shapely.is_valid_reason(polygon)
    return f"its outline must enclose an area without crossing or touching itself ({reason})"


class Shape(Model):
    """An obstacle or a region."""

    stand_in = {"rect": [-MAX_COORDINATE, -MAX_COORDINATE, 1, 1]}

    rect: Rect | None = None
    """`[x, y, width, height]`."""
    circle: Circle | None = None
    """`[x, y, radius]`. As an obstacle, it becomes the 16-sided polygon round it."""
    polygon: Annotated[list[Point], Field(min_length=3)] | None = None
    """A list of `[x, y]`, either way round, but not crossing itself."""

    @field_validator("polygon")
    @classmethod
    def _simple(cls, points: list[Point]) -> list[Point]:
        if problem := why_invalid(shapely.Polygon(points)):
            raise ValueError(problem)
        return points

    @model_validator(mode="after")
    def _one_shape(self) -> Self:
        if len(self.model_fields_set) != 1:
            raise ValueError("each is one of rect, circle or polygon; start each with a dash")
        return self

    def shape(self) -> shapely.Polygon:
        if self.rect:
            x, y, width, height = self.rect
            return shapely.box(x, y, x + width, y + height)
        if self.circle:
            x, y, radius = self.circle
            reach = radius / math.cos(math.pi / CIRCLE_SIDES)
            angles = [(side + 0.5) * math.tau / CIRCLE_SIDES for side in range(CIRCLE_SIDES)]
            return shapely.Polygon(
                [(x + reach * math.cos(a), y + reach * math.sin(a)) for a in angles]
            )
        return shapely.Polygon(self.polygon)


class MapSpec(Model):
    """What stands under `map:`. A bare file name is short for `{file: ...}`."""

    stand_in = {"size": [1, 1]}

    file: Annotated[str, Field(min_length=1, max_length=1000, pattern=r"^[^\x00]*$")] | None = None
    """A map file, relative to this file."""
    size: Annotated[tuple[Length, Length], numbers("width", "height")] | None = None
    """`[width, height]`."""
    obstacles: Annotated[list[Shape], Field(max_length=MAX_OBSTACLES)] = []
    """They block movement, sight and attacks."""

    @model_validator(mode="before")
    @classmethod
    def _from_file_name(cls, data: Any) -> Any:
        return {"file": data} if isinstance(data, str) else data

    @model_validator(mode="after")
    def _file_or_shapes(self) -> Self:
        if (self.file is None) == (self.size is None) or (self.file and self.obstacles):
            raise ValueError("should be a file name, or have `size: [width, height]` and obstacles")
        return self
