"""Decides which of a character's saved values fit the current content.

A value that does not fit is set aside under its variable's name, or under a key such as
`sabre#12.edge` for a property of an item instance. A second value for one name gets a `~` appended.
The excess that a `max` of 100 cuts off `gold` is kept under `gold>100`.
"""

import math
from collections.abc import Collection, Mapping
from typing import Any

from server.sim.data.character import Character
from world.content.specs.variables import VariableSpec
from world.content.specs.world import WorldSpec
from world.core.containers import ItemContainer, stored_type
from world.core.values import ValueType


def fits_type(value: Any, of_type: ValueType, items: Collection[str]) -> bool:
    match value:
        case None:
            return of_type in (ValueType.ITEM, ValueType.PLACE, ValueType.CHARACTER)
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
    if isinstance(value, dict):
        return stored_type(value) == variable.data_type
    return fits_type(value, variable.value_type, items)


def partition_variables(
    character: Character,
    declared: Mapping[str, VariableSpec],
    stats: Collection[str],
    spec: WorldSpec,
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Split a character's variables into those to use and those to set aside.

    A stat keeps what it has gained, on top of its current default. A value that was set aside comes
    back once it fits, unless the variable has been given another value since.
    """
    used, aside = dict[str, Any](), dict[str, Any]()
    misfits = dict[str, Any]()
    for key, value in character.aside_variables.items():
        if fits_variable(value, declared.get(key.rstrip("~")), spec.items):
            used[key.rstrip("~")] = _with_earlier_items(value, used.get(key.rstrip("~")))
        elif "#" not in key:
            aside[key] = value
    for name, value in character.variables.items():
        variable = declared.get(name)
        if variable is None or not fits_variable(value, variable, spec.items):
            misfits |= {} if value is None else {name: value}
            continue
        if name in stats and name in character.defaults:
            value += float(variable.default or 0) - character.defaults[name]
        if name not in used or value not in (None, variable.saved_default):
            used[name] = _with_earlier_items(value, used.get(name))
    saved = {name: each for name, each in used.items() if declared[name].saved}
    aside = _merge(aside, misfits)
    for name in saved.keys() - set(stats):
        saved[name] = _clamp_to_max(name, saved[name], declared[name], aside)
    return saved, aside


def _with_earlier_items(value: Any, earlier: Any) -> Any:
    """Return the value that replaces `earlier`. A container keeps the items of both."""
    if not (isinstance(earlier, dict) and "container" in earlier):
        return value
    return (
        ItemContainer(**value["container"])
        .merged_with(ItemContainer(**earlier["container"]))
        .stored
    )


def _clamp_to_max(name: str, value: Any, variable: VariableSpec, aside: dict[str, Any]) -> Any:
    """Return the value limited to the variable's `max`, and move the excess into `aside`.

    The excess that a lower `max` left in `aside` is added back first. A variable that regenerates
    is skipped, since it loses nothing by being cut.
    """
    if (
        variable.value_type is not ValueType.NUMBER
        or variable.regen
        or isinstance(variable.max, str)
    ):
        return value
    limit = math.inf if variable.max is None else variable.max
    for key in sorted(each for each in aside if each.startswith(f"{name}>")):
        if float(key.partition(">")[2].rstrip("~")) < limit:
            value += aside.pop(key)
    if value > limit:
        key = f"{name}>{limit:.15g}"
        aside[key] = aside.get(key, 0) + value - limit
    return min(value, limit)


def partition_properties(
    instance: dict[str, Any], set_aside: Mapping[str, Any], spec: WorldSpec
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Split an item instance's properties into those to use and those to set aside. The world must
    have the item's type."""
    item, prefix = spec.items[instance["item"]], f"{instance['item']}#{instance['id']}."
    types, used, aside = item.property_types, dict[str, Any](), dict[str, Any]()
    earlier = [(k.removeprefix(prefix), v) for k, v in set_aside.items() if k.startswith(prefix)]
    for key, value in (*earlier, *instance["properties"].items()):
        name = key.rstrip("~")
        if name not in types or not fits_type(value, types[name], spec.items):
            aside = _merge(aside, {prefix + name: value})
        elif name not in used or value != item.properties[name]:
            used[name] = value
    return used, aside


def _merge(earlier: dict[str, Any], later: dict[str, Any]) -> dict[str, Any]:
    return Character(later).merged_with(Character(earlier)).variables
