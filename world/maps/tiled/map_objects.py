"""Objects that stand for something other than an obstacle."""

from collections.abc import Callable
from typing import Any, NamedTuple

from shapely.geometry.base import BaseGeometry

from world.maps.model.map_data import MapObject
from world.maps.tiled.models import TiledObject, fold_name
from world.maps.tiled.properties import ObjectReference, PropertyValues, ResolvedProperties

OBJECT_TYPES = {
    **{
        word: sort
        for sort in ("portal", "spawn", "route", "region", "entry", "door", "waypoint")
        for word in (sort, f"{sort}s")
    },
    "entries": "entry",
}
PATHS = "route", "waypoint"  # drawn as lines, even when they are closed


def object_type(*labels: str) -> str:
    """By the first of those classes or names that gives one. Else empty."""
    return next((OBJECT_TYPES[each] for each in map(fold_name, labels) if each in OBJECT_TYPES), "")


class _Placed(NamedTuple):
    drawn: TiledObject
    sort: str
    path: Callable[[], BaseGeometry]


class MapObjectCollector:
    """An object may refer to one that comes later, so references are followed at the end."""

    def __init__(self) -> None:
        self._marks: list[tuple[int, MapObject]] = []  # with their objects' ids
        self._objects: dict[int, _Placed] = {}
        self._routes: dict[int, str] = {}  # the names of those that are referred to, by id
        self._route_names = set[str]()

    def note(self, drawn: TiledObject, sort: str, path: Callable[[], BaseGeometry]) -> None:
        """Any object, since any may be referred to."""
        self._objects[drawn.id] = _Placed(drawn, sort, path)

    def add(
        self,
        sort: str,
        drawn: TiledObject,
        traits: ResolvedProperties,
        shape: BaseGeometry,
        of_layer: PropertyValues,
    ) -> None:
        inherited = {name: v for name, v in of_layer.items() if name not in traits.values}
        mark = MapObject(sort, traits.name, shape, {**inherited, **traits.tree}, str(drawn))
        self._marks.append((drawn.id, mark))
        if sort == "route":
            self._route_names.add(traits.name)

    def finish(self) -> list[MapObject]:
        """A reference becomes the name of its object. What a spawn's `route` refers to is a route,
        even with no class or no name."""
        marks = [
            mark._replace(properties=self._followed(mark.properties, "", mark.sort == "spawn"))
            for _, mark in self._marks
        ]
        for index, (number, mark) in enumerate(self._marks):
            if mark.sort == "route" and not mark.name:
                marks[index] = marks[index]._replace(name=self._routes.get(number, ""))
        for number, name in self._routes.items():
            drawn, sort, path = self._objects[number]
            if sort != "route":
                marks.append(MapObject("route", name, path(), {}, str(drawn)))
        return marks

    def _followed(self, value: Any, key: str, is_spawn: bool) -> Any:
        is_route = is_spawn and key == "route"
        if isinstance(value, dict):
            return {name: self._followed(each, name, is_spawn) for name, each in value.items()}
        if isinstance(value, list):
            return [self._followed(each, key, is_spawn) for each in value if each != ""]
        if is_route and type(value) is int and str(value) not in self._route_names:
            value = (
                ObjectReference(value) if value else ""
            )  # JSON saves no types for a class's members
        if not isinstance(value, ObjectReference):
            return value
        if value.id not in self._objects:
            return f"object {value.id}, which the map lacks"
        drawn = self._objects[value.id].drawn
        return self._route_name(value.id) if is_route else drawn.name.strip() or str(drawn)

    def _route_name(self, number: int) -> str:
        if number not in self._routes:
            drawn, sort, _ = self._objects[number]
            name = drawn.name.strip()
            if not name or (sort != "route" and name in self._route_names):
                name = f"route_{number}"
            self._routes[number] = name
            self._route_names.add(name)
        return self._routes[number]
