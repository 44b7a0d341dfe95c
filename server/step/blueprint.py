"""A world made ready to run: checked, its brains compiled and its maps baked."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ai.actions.dispatch import ACTIONS
from ai.brains.compiler import Brains, compile_brains
from ai.navigation.chart import Chart, bake_chart
from ai.navigation.growing import GRID, standing_room
from ai.navigation.mesh import Mesh, build_mesh
from ai.zone import ThinkingZone
from world.catalog import Catalog, build_catalog, indexes
from world.content.loading import World, read_world
from world.content.models import WorldSpec
from world.content.references import body_sizes
from world.events import EVENTS
from world.faults import Fault, WorldError
from world.maps import Map


@dataclass(frozen=True)
class Blueprint:
    """All about one zone of a world that never changes. Many zones can run from one."""

    name: str
    spec: WorldSpec
    map: Map
    brains: Brains
    catalog: Catalog
    sight: Mesh
    charts: tuple[Chart, ...]

    @property
    def max_players(self) -> int:
        return self.spec.zones[self.name].max_players

    @cached_property
    def item_numbers(self) -> dict[str, int]:
        return indexes(self.spec.items)

    @cached_property
    def fingerprint(self) -> str:
        """Equal for two blueprints in which every index in a zone's tables means the same."""
        content = self.spec.model_dump_json(exclude={"scenarios"}), self.name
        engine = list(ACTIONS), list(EVENTS), ThinkingZone.layout()
        return hashlib.sha256(repr((content, engine, self.map.ground.wkb)).encode()).hexdigest()


def check_world(folder: Path) -> tuple[World, Brains]:
    """Read a world and compile its brains, or raise `WorldError` with all its faults."""
    faults: list[Fault] = []
    world = read_world(folder, faults)
    brains = compile_brains(world, faults)
    if faults:
        raise WorldError(*faults)
    return world, brains


def bake_world(world: World, brains: Brains) -> list[Blueprint]:
    """One blueprint for each zone, in the world's order."""
    return [_bake_zone(world, brains, name) for name in world.spec.zones]


def _bake_zone(world: World, brains: Brains, name: str) -> Blueprint:
    zone, zone_map = world.spec.zones[name], world.maps[name]
    # A true point could stand exactly in a pinch, and forget from which side it came.
    charts = {
        size: bake_chart(zone_map.ground, max(size, GRID)) for size in body_sizes(world.spec, zone)
    }
    for size, chart in charts.items():
        if not len(chart.mesh.triangles):
            message = f"the map has no room for a body of radius {size:g}"
            raise WorldError(world.sources.fault(("zones", name, "map"), message))
    return Blueprint(
        name=name,
        spec=world.spec,
        map=zone_map,
        brains=brains,
        catalog=build_catalog(world.spec, zone),
        sight=build_mesh(standing_room(zone_map.ground, 0)),
        charts=tuple(charts.values()),
    )
