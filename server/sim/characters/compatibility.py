"""Which of a character's saved values the present content has a place for.

One that has none is set aside, by its variable's name; or, of a single item, as `sabre#12.edge`.
A second value of one name has a `~` added. What a `max` of 100 has cut off is under `gold>100`.
"""

import math
from collections.abc import Collection, Mapping
from typing import Any

from server.sim.data.character import Character
from world.content.specs.variables import VariableSpec
from world.content.specs.world import WorldSpec
from world.core.values import ValueType


def fits_type(value: Any, of_type: ValueType, items: Collection[str]) -> bool:
    match value:
        case None:
            return of_type in (ValueType.ITEM, ValueType.PLACE)
        case bool():
            return of_type is ValueType.TRUTH
        case int() | float():
            return of_type is ValueType.NUMBER
        case str():
            return of_type is ValueType.TEXT
        case [str(name), _]:
            return of_type is ValueType.ITEM and name in items
    return of_type is ValueType.PLACE


def fits_variable(value: Any, variable: VariableSpec | None, items: Collection[str]) -> bool:
    if variable is None or (variable.one_of and value not in variable.one_of):
        return False
    return fits_type(value, variable.value_type, items)


def partition_variables(
    has: Character, declared: Mapping[str, VariableSpec], stats: Collection[str], spec: WorldSpec
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Into those to use and those to set aside.

    A stat keeps what it has gained, on top of its present default. A value that had been set aside
    comes back once it fits, unless the variable has been given another since.
    """
    used, aside = dict[str, Any](), dict[str, Any]()
    misfits = dict[str, Any]()
    for key, value in has.aside_variables.items():
        if fits_variable(value, declared.get(key.rstrip("~")), spec.items):
            used[key.rstrip("~")] = value
        elif "#" not in key:
            aside[key] = value
    for name, value in has.variables.items():
        variable = declared.get(name)
        if variable is None or not fits_variable(value, variable, spec.items):
            misfits |= {} if value is None else {name: value}
            continue
        if name in stats and name in has.defaults:
            value += float(variable.default or 0) - has.defaults[name]
        if name not in used or value not in (None, variable.default):
            used[name] = value
    saved = {name: each for name, each in used.items() if declared[name].saved}
    aside = _merge(aside, misfits)
    for name in saved.keys() - set(stats):
        saved[name] = _clamp_to_max(name, saved[name], declared[name], aside)
    return saved, aside


def _clamp_to_max(name: str, value: Any, variable: VariableSpec, aside: dict[str, Any]) -> Any:
    """Moves the excess into `aside`, and takes back what a lower `max` left there. A gauge that
    refills by itself loses nothing by being cut."""
    if (
        variable.value_type is not ValueType.NUMBER
        or variable.regen
        or isinstance(variable.max, str)
    ):
        return value
    most = math.inf if variable.max is None else variable.max
    for key in sorted(each for each in aside if each.startswith(f"{name}>")):
        if float(key.partition(">")[2].rstrip("~")) < most:
            value += aside.pop(key)
    if value > most:
        key = f"{name}>{most:.15g}"
        aside[key] = aside.get(key, 0) + value - most
    return min(value, most)


def partition_properties(
    single: dict[str, Any], set_aside: Mapping[str, Any], spec: WorldSpec
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Likewise, of an item that the world has."""
    item, prefix = spec.items[single["item"]], f"{single['item']}#{single['id']}."
    types, used, aside = item.property_types, dict[str, Any](), dict[str, Any]()
    earlier = [(k.removeprefix(prefix), v) for k, v in set_aside.items() if k.startswith(prefix)]
    for key, value in (*earlier, *single["properties"].items()):
        name = key.rstrip("~")
        if name not in types or not fits_type(value, types[name], spec.items):
            aside = _merge(aside, {prefix + name: value})
        elif name not in used or value != item.properties[name]:
            used[name] = value
    return used, aside


def _merge(earlier: dict[str, Any], later: dict[str, Any]) -> dict[str, Any]:
    return Character(later).merged_with(Character(earlier)).variables
