"""What the reader of any format gives."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from shapely.geometry.base import BaseGeometry

from world.faults import Fault
from world.maps.features import Features
from world.maps.scenery import Scenery


class Mark(NamedTuple):
    """Something drawn on a map that is not ground. `world.content.drawn` gives it a meaning."""

    sort: str  # spawn, route, region or entry
    name: str
    shape: BaseGeometry
    properties: Mapping[str, Any]
    label: str  # by which its author can find it


class Reading(NamedTuple):
    outline: BaseGeometry
    ground: BaseGeometry
    marks: tuple[Mark, ...] = ()
    warnings: tuple[Fault, ...] = ()
    features: Features = Features()
    scenery: Scenery = Scenery()
