"""Migrates variables and stats to edited content."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from server.sim.hot_reload.content_match import Numbers
from server.sim.hot_reload.renaming import rename_ids
from server.sim.zone.instance import ZoneInstance
from world.content.resolved.namespaces import ITEMS, owner_path
from world.content.resolved.renamed_values import rename_value
from world.content.resolved.renames import Renames
from world.content.specs.variables import VariableSpec
from world.core.containers import from_stored, from_text
from world.core.roles import Role
from world.core.values import FIRST_ID, ValueType, string_id
from world.parsing.diagnostics import KeyPath


def migrate_variables(
    old: ZoneInstance, new: ZoneInstance, kind: int, new_kind: int, rows: Numbers, renames: Renames
) -> list[str]:
    """Copy one kind's variables by name, and return messages about values that were reset.

    A variable may have become a stat, or a stat a variable. A stat keeps what it has gained, on top
    of its new default. A player's lost values get no message, because they are set aside instead.
    """
    before, after = old.template.roster[kind], new.template.roster[new_kind]
    earlier, declared = before.variables, after.variables
    values = {name: _cells(old, kind, name)[rows] for name in earlier}
    is_lost = {name: each != _default(old, kind, name) for name, each in values.items()}
    path = *owner_path(after), "vars"
    sources = {name: source for source, name in renames.match(path, earlier).items()}
    for name, variable in declared.items():
        kept = default = _default(new, new_kind, name)
        if (source := sources.get(name)) and earlier[source].data_type == variable.data_type:
            is_a_stat = source in before.stats.stats and name in after.stats.stats
            shift = default - _default(old, kind, source) if is_a_stat else 0
            if renames:
                _rename_values(values[source], variable, (*path, name), new, renames)
            fits = _fits(values[source], variable, new)
            kept = np.where(fits, values[source] + shift, default)
            is_lost[source] &= ~fits
        _cells(new, new_kind, name)[rows] = kept
    return [
        f"the value of {name!r} went from {lost.sum()} of {after.name!r}, since it no longer fits"
        for name, lost in is_lost.items()
        if lost.any() and after.role is not Role.PLAYER
    ]


def _rename_values(
    values: NDArray[Any],
    variable: VariableSpec,
    path: KeyPath,
    zone: ZoneInstance,
    renames: Renames,
) -> None:
    if not variable.value_type.is_collection:
        is_item = variable.value_type is ValueType.ITEM
        rename_ids(values, renames.ids(ITEMS if is_item else (*path, "values")))
        return
    ids = {}
    for number in np.unique(values[values != 0]).tolist():
        stored = rename_value(from_text(zone.values.text(number)).stored, renames, path)
        ids[int(number)] = zone.values.number_for(from_stored(stored).text)
    rename_ids(values, ids)


def _fits(values: NDArray[Any], variable: VariableSpec, zone: ZoneInstance) -> NDArray[np.bool_]:
    if variable.one_of:
        return np.isin(values, [*map(string_id, variable.one_of)])
    if variable.value_type is ValueType.ITEM:
        return (values < FIRST_ID) | np.isin(values, [*map(string_id, zone.template.spec.items)])
    return np.ones(len(values), bool)


def _cells(zone: ZoneInstance, kind: int, name: str) -> NDArray[Any]:
    """Return a view of a variable's stored values, by row."""
    entry = zone.template.roster[kind]
    table = zone.tables.bases if name in entry.stats.stats else zone.tables.variables
    cells: NDArray[Any] = np.asarray(table)[list(entry.variables).index(name)]
    return cells


def _default(zone: ZoneInstance, kind: int, name: str) -> Any:
    catalog, slot = zone.template.catalog, list(zone.template.roster[kind].variables).index(name)
    return catalog.variables[catalog.kinds[kind].first_variable + slot].default
