"""How many of a kind there are, and what they are like. A scenario's actors count as their kind."""

import math

from world.catalog import NONE
from world.compiled import compiled
from world.stats import base_stat, is_built_in_stat
from world.variables import stored_variable, variable_slot
from world.zone import Zone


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


@compiled
def base_value(zone: Zone, row: int, name: int) -> float:
    """A variable, or a stat without equipment and effects. Unknown if it has none such."""
    slot = variable_slot(zone, row, name)
    if slot != NONE:
        return stored_variable(zone, row, slot)
    return base_stat(zone, row, name) if is_built_in_stat(name) else math.nan
