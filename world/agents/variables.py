"""An entity's declared variables, found by string id. `world.gameplay.stats` sets them."""

from world.catalog.defs.kinds import VariableDef
from world.core.constants import NONE
from world.entities.handles import kind_of
from world.jit import compiled
from world.state.zone import Zone


@compiled
def variable_def(zone: Zone, row: int, slot: int) -> VariableDef:
    return zone.catalog.variables[kind_of(zone, row).first_variable + slot]


@compiled
def variable_slot(zone: Zone, row: int, name: int) -> int:
    for slot in range(kind_of(zone, row).variable_count):
        if variable_def(zone, row, slot).name == name:
            return slot
    return NONE


@compiled
def is_stat(zone: Zone, row: int, slot: int) -> bool:
    return slot >= kind_of(zone, row).variable_count - kind_of(zone, row).stat_count


@compiled
def store_variable(zone: Zone, row: int, slot: int, value: float) -> None:
    """Store a variable's value, or a stat's base value. The caller then refreshes the stats."""
    if is_stat(zone, row, slot):
        zone.bases[slot, row] = value
    else:
        zone.variables[slot, row] = value


@compiled
def stored_variable(zone: Zone, row: int, slot: int) -> float:
    return zone.bases[slot, row] if is_stat(zone, row, slot) else zone.variables[slot, row]


@compiled
def clear_variables(zone: Zone, row: int, even_kept: bool) -> None:
    for slot in range(kind_of(zone, row).variable_count):
        if even_kept or not variable_def(zone, row, slot).keep:
            store_variable(zone, row, slot, variable_def(zone, row, slot).default)


@compiled
def number_or_slot(zone: Zone, row: int, number: float, slot: int) -> float:
    return number if slot == NONE else zone.variables[slot, row]


@compiled
def variable_min(zone: Zone, row: int, slot: int) -> float:
    variable = variable_def(zone, row, slot)
    return number_or_slot(zone, row, variable.least, variable.least_slot)


@compiled
def clamp_variables(zone: Zone, row: int) -> None:
    """Clamp each variable to its bounds.

    Variables with constant bounds go first, since they may be the bounds of the others.
    """
    for are_plain in (True, False):
        for slot in range(kind_of(zone, row).variable_count):
            variable = variable_def(zone, row, slot)
            if are_plain == (variable.least_slot == NONE and variable.most_slot == NONE):
                maximum = number_or_slot(zone, row, variable.most, variable.most_slot)
                value = min(zone.variables[slot, row], maximum)
                zone.variables[slot, row] = max(value, variable_min(zone, row, slot))
