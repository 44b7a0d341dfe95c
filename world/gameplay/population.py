"""Counts of the living entities of a kind. A scenario's actors count as their kind."""

from world.jit import compiled
from world.state.zone import Zone


@compiled
def count_population(zone: Zone, name: int) -> int:
    total = 0
    if zone.catalog.settings.counts_population:
        for kind in range(len(zone.catalog.kinds)):
            total += zone.grid.census[kind] * (zone.catalog.kinds[kind].name == name)
    else:
        for row in range(zone.clock.rows_used):
            total += is_living_kind(zone, row, name)
    return total


@compiled
def is_living_kind(zone: Zone, row: int, kind_name: int) -> bool:
    entity = zone.entities[row]
    return entity.handle != 0 and zone.catalog.kinds[entity.kind].name == kind_name
