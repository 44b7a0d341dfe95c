"""YAML models of a map: its size or file, obstacles, doors, terrain, waypoints and scenery."""

import math
from itertools import pairwise
from typing import Annotated, Any, Self

import shapely
from pydantic import BeforeValidator, Field, field_validator, model_validator
from shapely.geometry.base import BaseGeometry

from world.looks.specs import Cosmetic, DoorLook, MapLook, SceneryLook, SolidLook, SurfaceLook
from world.maps.model.features import MAX_DOORS, MAX_TERRAINS, MAX_WAYPOINTS
from world.parsing.error_messages import describe_value
from world.parsing.schema import (
    MAX_COORDINATE,
    MAX_NAME_CHARS,
    Coordinate,
    Distance,
    Length,
    Name,
    Number,
    OneOrMore,
    Point,
    Spec,
    number_tuple,
)

CIRCLE_SIDES = 16  # the polygon encloses the circle, and strays from it by 2% of the radius
MAX_OBSTACLES = 50_000
MAX_SCENERY = 10_000
MAX_LINE_POINTS = 1000

Rect = Annotated[
    tuple[Coordinate, Coordinate, Length, Length], number_tuple("x", "y", "width", "height")
]
Circle = Annotated[tuple[Coordinate, Coordinate, Length], number_tuple("x", "y", "radius")]
Ellipse = Annotated[
    tuple[Coordinate, Coordinate, Length, Length], number_tuple("x", "y", "x radius", "y radius")
]


def ellipse_polygon(x: float, y: float, across: float, down: float) -> shapely.Polygon:
    """Return the polygon that encloses the ellipse with the given centre and radii."""
    across, down = (each / math.cos(math.pi / CIRCLE_SIDES) for each in (across, down))
    angles = [(side + 0.5) * math.tau / CIRCLE_SIDES for side in range(CIRCLE_SIDES)]
    return shapely.Polygon([(x + across * math.cos(a), y + down * math.sin(a)) for a in angles])


def ellipse_in_box(left: float, top: float, width: float, height: float) -> shapely.Polygon:
    return ellipse_polygon(left + width / 2, top + height / 2, width / 2, height / 2)


def polygon_error(polygon: BaseGeometry) -> str | None:
    if polygon.is_valid:
        return None
    reason = shapely.is_valid_reason(polygon)
    return f"its outline must enclose an area without crossing or touching itself ({reason})"


class ShapeSpec(Spec):
    """The shape of an obstacle or a region."""

    placeholder = {"rect": [-MAX_COORDINATE, -MAX_COORDINATE, 1, 1]}

    rect: Rect | None = None
    """A rectangle: `[x, y, width, height]`."""
    circle: Circle | None = None
    """A circle: `[x, y, radius]`. As an obstacle, it becomes the 16-sided polygon that encloses
    it.
    """
    ellipse: Ellipse | None = None
    """An ellipse: `[x, y, x radius, y radius]`. It becomes the 16-sided polygon that encloses
    it.
    """
    polygon: Annotated[list[Point], Field(min_length=3)] | None = None
    """A polygon: a list of `[x, y]`, clockwise or anticlockwise. It must not cross itself."""

    @field_validator("polygon")
    @classmethod
    def _simple(cls, points: list[Point]) -> list[Point]:
        if problem := polygon_error(shapely.Polygon(points)):
            raise ValueError(problem)
        return points

    @model_validator(mode="after")
    def _one_shape(self) -> Self:
        if len(self.model_fields_set & set(ShapeSpec.model_fields)) != 1:
            raise ValueError(
                "each shape is one of rect, circle, ellipse or polygon; start each with a dash"
            )
        return self

    @property
    def corners(self) -> list[tuple[float, float]]:
        """The vertices of a polygon or an ellipse. The list is empty for a rectangle or a
        circle.
        """
        return (
            [(x, y) for x, y in self.shape().exterior.coords[:-1]]
            if self.ellipse
            else self.polygon or []
        )

    def shape(self) -> shapely.Polygon:
        if self.rect:
            x, y, width, height = self.rect
            return shapely.box(x, y, x + width, y + height)
        if self.circle:
            return ellipse_polygon(*self.circle, self.circle[2])
        if self.ellipse:
            return ellipse_polygon(*self.ellipse)
        return shapely.Polygon(self.polygon)


class ObstacleSpec(ShapeSpec):
    look: Cosmetic[SolidLook | None] = None
    """The look of this obstacle, which overrides the map's look for obstacles."""


class ScenerySpec(ShapeSpec):
    """A decorative shape, which blocks nothing."""

    published_as = "ScenerySpec"
    placeholder = {**ShapeSpec.placeholder, "look": "dirt"}

    look: SceneryLook
    """How the shape is drawn."""
    line: Annotated[list[Point], Field(min_length=2, max_length=MAX_LINE_POINTS)] | None = None
    """In place of a shape, a list of `[x, y]`. A strip with rounded bends is drawn along it."""
    width: Length = 2
    """The width of the strip along `line`."""

    @model_validator(mode="after")
    def _one_shape(self) -> Self:
        if len(self.model_fields_set - {"look", "width"}) != 1:
            raise ValueError(
                "each piece of scenery is one of rect, circle, ellipse, polygon or line; start "
                "each with a dash"
            )
        if "width" in self.model_fields_set and not self.line:
            raise ValueError("only a `line` has a `width`")
        return self

    def area(self) -> BaseGeometry:
        if not self.line:
            return self.shape()
        points = self.line
        for _ in range(2):  # Chaikin's corner cutting
            cuts = [
                (ax + (bx - ax) * share, ay + (by - ay) * share)
                for (ax, ay), (bx, by) in pairwise(points)
                for share in (0.25, 0.75)
            ]
            points = [points[0], *cuts[1:-1], points[-1]]
        return shapely.LineString(points).buffer(self.width / 2, quad_segs=4)


class DoorSpec(ShapeSpec):
    """A shape that blocks while it is closed. Draw it all the way across its doorway."""

    published_as = "DoorSpec"

    open: bool = False
    """Whether the door starts open. For a door that is drawn in the map's `file`, this key can be
    given without a shape.
    """
    look: Cosmetic[DoorLook | None] = None
    """How it is [drawn](../topics/looks.md)."""

    @property
    def has_shape(self) -> bool:
        return bool(self.model_fields_set - {"open", "look"})

    @model_validator(mode="after")
    def _one_shape(self) -> Self:
        if len(self.model_fields_set - {"open", "look"}) > 1:
            raise ValueError("a door is one of rect, circle, ellipse or polygon")
        return self


class TerrainCostSpec(Spec):
    """The cost and speed of crossing a terrain. A bare number is short for `{cost: ...}`."""

    published_as = "Going"

    cost: Annotated[Number, Field(ge=0.1, le=1000)] = 1
    """The pathfinding cost of each unit walked, from 0.1 to 1,000. Plain ground costs 1."""
    speed: Annotated[Number, Field(ge=0.001, le=10)] | None = None
    """Multiplies walking speed, from 0.001 to 10. The default is 1 divided by `cost`."""

    @model_validator(mode="before")
    @classmethod
    def _from_number(cls, data: Any) -> Any:
        return {"cost": data} if isinstance(data, int | float) else data

    @property
    def pace(self) -> float:
        return self.speed or 1 / self.cost


def _flag_or_name(value: Any) -> Any:
    """Check for a boolean or a name. Pydantic would give an error for each member of the union."""
    if not isinstance(value, str | int | float) or not 0 < len(str(value)) <= MAX_NAME_CHARS:
        raise ValueError(f"should be true, false or an effect's name, not {describe_value(value)}")
    return value


class TerrainSpec(TerrainCostSpec):
    published_as = "TerrainSpec"

    areas: Annotated[list[ShapeSpec], Field(max_length=MAX_OBSTACLES)] = []
    """The shapes that the terrain covers. In a Tiled map, it also covers any layer, object or tile
    that has its name.
    """
    hazard: Annotated[bool | Name, BeforeValidator(_flag_or_name)] = False
    """Makes the terrain a hazard: `true`, or the name of an effect to apply to a player who stands
    in it. A mob never enters a hazard, unless the mob's own `terrain` names it. A hazard's `cost`
    is 100 by default, and its `speed` is 1.
    """
    holds_scent: bool = True
    """With `false`, a scent trail breaks off at the terrain's edge."""
    look: Cosmetic[SurfaceLook | None] = None
    """How it is [drawn](../topics/looks.md)."""


class LineSpec(Spec):
    """Waypoints, each linked to the next. A bare list of points is short for `{points: ...}`."""

    published_as = "LineSpec"
    placeholder = {"points": [[0, 0], [0, 0]]}

    points: Annotated[list[Point], Field(min_length=2, max_length=MAX_WAYPOINTS)]
    """A list of `[x, y]`. Lines are joined where they share a point."""
    one_way: bool = False
    """Whether the line can be walked only in the order of its points."""

    @model_validator(mode="before")
    @classmethod
    def _from_points(cls, data: Any) -> Any:
        return {"points": data} if isinstance(data, list) else data


class MapSpec(Spec):
    """The value of a `map` key. A bare file name is short for `{file: ...}`."""

    published_as = "MapSpec"
    placeholder = {"size": [1, 1]}

    file: Annotated[str, Field(min_length=1, max_length=1000, pattern=r"^[^\x00]*$")] | None = None
    """The path of a map file, relative to this YAML file."""
    size: Annotated[tuple[Length, Length], number_tuple("width", "height")] | None = None
    """In place of `file`, the map's size: `[width, height]`."""
    obstacles: Annotated[list[ObstacleSpec], Field(max_length=MAX_OBSTACLES)] = []
    """Shapes that block movement, sight and attacks."""
    doors: Annotated[dict[Name, DoorSpec], Field(max_length=MAX_DOORS)] = {}
    """Doors, by name."""
    terrain: Annotated[dict[Name, TerrainSpec], Field(max_length=MAX_TERRAINS)] = {}
    """Terrains, by name. Where two overlap, the later one applies."""
    waypoints: Annotated[list[LineSpec], Field(max_length=MAX_WAYPOINTS)] = []
    """Lines of waypoints. They form the graph that the routing method `waypoints` follows."""
    scale: Annotated[Number, Field(ge=0.001, le=1000)] = 1
    """The number of map units in each tile, pixel or unit of this map. The rest of the world is not
    scaled.
    """
    simplify: Distance = 0
    """Lets obstacles grow by up to this many map units, so that they have fewer corners."""
    blocking: Annotated[OneOrMore[Name], Field(max_length=64)] = []
    """For a Tiled map, the names of the layers, classes or properties that block. They replace the
    default names.
    """
    look: Cosmetic[MapLook | None] = None
    """How the map's ground and obstacles are [drawn](../topics/looks.md)."""
    scenery: Cosmetic[Annotated[list[ScenerySpec], Field(max_length=MAX_SCENERY)]] = []
    """Decoration that blocks nothing, such as roads, floors and flowers. Later entries are drawn
    over earlier ones.
    """

    @model_validator(mode="before")
    @classmethod
    def _from_file_name(cls, data: Any) -> Any:
        return {"file": data} if isinstance(data, str) else data

    @field_validator("waypoints")
    @classmethod
    def _few_enough(cls, lines: list[LineSpec]) -> list[LineSpec]:
        if (total := sum(len(each.points) for each in lines)) > MAX_WAYPOINTS:
            raise ValueError(f"a map has at most {MAX_WAYPOINTS:,} waypoints, not {total:,}")
        return lines

    @model_validator(mode="after")
    def _file_or_shapes(self) -> Self:
        if (self.file is None) == (self.size is None) or (self.file and self.obstacles):
            raise ValueError("should be a file name, or have `size: [width, height]` and obstacles")
        return self
