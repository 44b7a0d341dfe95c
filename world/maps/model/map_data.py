"""The data that the reader of each map format returns."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from shapely.geometry.base import BaseGeometry

from world.maps.model.features import MapFeatures
from world.maps.model.scenery import Scenery
from world.parsing.diagnostics import Diagnostic


class MapObject(NamedTuple):
    """A gameplay object drawn on a map. `world.content.resolved.map_objects` interprets it."""

    type: str  # spawn, route, region, portal or entry
    name: str
    shape: BaseGeometry
    properties: Mapping[str, Any]  # a property whose type is a class is a dict of its members
    label: str  # names the object in messages, so that its author can find it


def flatten_properties(properties: Mapping[str, Any]) -> dict[str, Any]:
    """Return the properties with class members added at the top level. The outer name wins."""
    classes = {name: flatten_properties(v) for name, v in properties.items() if isinstance(v, dict)}
    members = {name: value for each in classes.values() for name, value in each.items()}
    plain = {name: value for name, value in properties.items() if name not in classes}
    return classes | members | plain


class MapData(NamedTuple):
    outline: BaseGeometry
    ground: BaseGeometry
    objects: tuple[MapObject, ...] = ()
    warnings: tuple[Diagnostic, ...] = ()
    features: MapFeatures = MapFeatures()
    scenery: Scenery = Scenery()
