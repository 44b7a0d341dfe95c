"""What the reader of any format gives."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from shapely.geometry.base import BaseGeometry

from world.maps.model.features import MapFeatures
from world.maps.model.scenery import Scenery
from world.parsing.diagnostics import Diagnostic


class MapObject(NamedTuple):
    """Something drawn on a map that is not ground. `world.content.resolved.map_objects` gives it a meaning."""

    sort: str  # spawn, route, region, portal or entry
    name: str
    shape: BaseGeometry
    properties: Mapping[str, Any]  # one whose type is a class is a dict of its members
    label: str  # by which its author can find it


def flatten_properties(properties: Mapping[str, Any]) -> dict[str, Any]:
    """With the members of classes beside them. Of two with one name, the outer wins."""
    classes = {name: flatten_properties(v) for name, v in properties.items() if isinstance(v, dict)}
    members = {name: value for each in classes.values() for name, value in each.items()}
    plain = {name: value for name, value in properties.items() if name not in classes}
    return classes | members | plain


class MapData(NamedTuple):
    outline: BaseGeometry
    ground: BaseGeometry
    marks: tuple[MapObject, ...] = ()
    warnings: tuple[Diagnostic, ...] = ()
    features: MapFeatures = MapFeatures()
    scenery: Scenery = Scenery()
