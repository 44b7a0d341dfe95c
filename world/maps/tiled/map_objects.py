"""Collecting gameplay objects: portals, spawns, routes, regions, entries, doors and waypoints."""

from collections.abc import Callable
from typing import Any, NamedTuple

from shapely.geometry.base import BaseGeometry

from world.maps.model.map_data import MapObject
from world.maps.tiled.models import TiledObject, fold_name
from world.maps.tiled.properties import ObjectReference, PropertyValues, ResolvedProperties

OBJECT_TYPES = {
    **{
        word: type_name
        for type_name in ("portal", "spawn", "route", "region", "entry", "door", "waypoint")
        for word in (type_name, f"{type_name}s")
    },
    "entries": "entry",
}
PATHS = "route", "waypoint"  # read as lines, even when they are drawn closed


def object_type(*labels: str) -> str:
    """Return the object type named by the first of `labels` that names one, or else ""."""
    return next((OBJECT_TYPES[each] for each in map(fold_name, labels) if each in OBJECT_TYPES), "")


class _Placed(NamedTuple):
    drawn: TiledObject
    type: str
    path: Callable[[], BaseGeometry]


class MapObjectCollector:
    """Collects gameplay objects. References may point forwards, so `finish` resolves them."""

    def __init__(self) -> None:
        self._objects: list[tuple[int, MapObject]] = []  # each with its Tiled id
        self._by_id: dict[int, _Placed] = {}
        self._routes: dict[int, str] = {}  # the names of referenced routes, by id
        self._route_names = set[str]()

    def register(
        self, drawn: TiledObject, type_name: str, path: Callable[[], BaseGeometry]
    ) -> None:
        """Record an object of any type, since a property may refer to it."""
        self._by_id[drawn.id] = _Placed(drawn, type_name, path)

    def add(
        self,
        type_name: str,
        drawn: TiledObject,
        props: ResolvedProperties,
        shape: BaseGeometry,
        of_layer: PropertyValues,
    ) -> None:
        inherited = {name: v for name, v in of_layer.items() if name not in props.values}
        obj = MapObject(type_name, props.name, shape, {**inherited, **props.tree}, str(drawn))
        self._objects.append((drawn.id, obj))
        if type_name == "route":
            self._route_names.add(props.name)

    def finish(self) -> list[MapObject]:
        """Return the objects, with each reference replaced by the name of its target.

        The target of a spawn's `route` becomes a route, even if it has no class or no name.
        """
        objects = [
            obj._replace(
                properties=self._resolve_references(obj.properties, "", obj.type == "spawn")
            )
            for _, obj in self._objects
        ]
        for index, (number, obj) in enumerate(self._objects):
            if obj.type == "route" and not obj.name:
                objects[index] = objects[index]._replace(name=self._routes.get(number, ""))
        for number, name in self._routes.items():
            drawn, type_name, path = self._by_id[number]
            if type_name != "route":
                objects.append(MapObject("route", name, path(), {}, str(drawn)))
        return objects

    def _resolve_references(self, value: Any, key: str, is_spawn: bool) -> Any:
        is_route = is_spawn and key == "route"
        if isinstance(value, dict):
            return {
                name: self._resolve_references(each, name, is_spawn) for name, each in value.items()
            }
        if isinstance(value, list):
            return [self._resolve_references(each, key, is_spawn) for each in value if each != ""]
        if is_route and type(value) is int and str(value) not in self._route_names:
            # JSON saves no types for a class's members.
            value = ObjectReference(value) if value else ""
        if not isinstance(value, ObjectReference):
            return value
        if value.id not in self._by_id:
            return f"object {value.id}, which the map lacks"
        drawn = self._by_id[value.id].drawn
        return self._route_name(value.id) if is_route else drawn.name.strip() or str(drawn)

    def _route_name(self, number: int) -> str:
        if number not in self._routes:
            drawn, type_name, _ = self._by_id[number]
            name = drawn.name.strip()
            if not name or (type_name != "route" and name in self._route_names):
                name = f"route_{number}"
            self._routes[number] = name
            self._route_names.add(name)
        return self._routes[number]
