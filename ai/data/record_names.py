"""Translates between the names that a world gives its records and those that they are stored by.

A renamed type or field stays stored under the first name in its `was`. So a rename rewrites no row,
and the earlier world can still use the same rows.
"""

from typing import Any

from ai.data.lookups import RecordFields
from ai.data.record_fields import default_of, fits_field
from world.content.resolved.namespaces import ITEMS, RECORDS
from world.content.resolved.renamed_values import rename_value
from world.content.resolved.renames import Renames
from world.content.specs.records import RecordSpec
from world.content.specs.variables import VariableSpec
from world.content.specs.world import WorldSpec
from world.core.containers import ItemContainer
from world.core.values import ValueType
from world.parsing.diagnostics import KeyPath


class RecordNames:
    def __init__(self, types: dict[str, RecordSpec], renames: Renames) -> None:
        self._types, self._renames = types, renames

    def stored_key(self, of: str, key: str) -> tuple[str, str]:
        return self._types[of].stored_name(of), key

    def read(self, of: str, stored: RecordFields | None) -> RecordFields | None:
        """Return a stored record with the current names, for its fields and in their values."""
        if not (stored and self._renames):
            return stored
        fields = dict(stored)
        for name, field in self._types[of].fields.items():
            if field.was:
                _gather(fields, name, field)
            if name in fields:
                fields[name] = self._rename(fields[name], field, (*RECORDS, of, "fields", name))
        return fields

    def to_store(self, of: str, fields: RecordFields) -> RecordFields:
        declared = self._types[of].fields if self._renames else {}
        return {declared[n].stored_name(n) if n in declared else n: e for n, e in fields.items()}

    def _rename(self, value: Any, field: VariableSpec, path: KeyPath) -> Any:
        if field.value_type is ValueType.ITEM and isinstance(value, str):
            return self._renames.current(ITEMS, value)
        return rename_value(value, self._renames, path)


def stored_record_names(spec: WorldSpec) -> dict[str, str]:
    """Return the stored name for each present or former name of a type of record.

    Worlds that differ in one cannot run together, or follow each other in a hot reload.
    """
    return {
        each: record.stored_name(name)
        for name, record in spec.records.items()
        for each in (name, *record.was)
    }


def stored_field_names(spec: WorldSpec) -> dict[str, str]:
    """Return the same for fields, each as `type.field`. A hot reload may change these."""
    return {
        f"{record.stored_name(of)}.{each}": field.stored_name(name)
        for of, record in spec.records.items()
        for name, field in record.fields.items()
        for each in (name, *field.was)
    }


def field_names(name: str, field: VariableSpec) -> list[str]:
    """Return the names that a stored record may have for a field. The first with a value wins."""
    return [name, *field.was[::-1]]


def _gather(fields: RecordFields, name: str, field: VariableSpec) -> None:
    """Move a field from its former names to its current one.

    A record has several only if `was` was added late. Containers are then merged, and any other
    value that loses is kept in the record under a spare name.
    """
    default = default_of(field)
    found = [fields.pop(each) for each in field_names(name, field) if each in fields]
    values = [each for each in found if each != getattr(default, "stored", default)] or found[:1]
    for value in sorted(values, key=lambda each: not fits_field(each, field)):
        if name not in fields:
            fields[name] = value
        elif field.value_type is ValueType.CONTAINER and fits_field(value, field):
            first, second = (ItemContainer(**each["container"]) for each in (fields[name], value))
            fields[name] = first.merged_with(second).stored
        else:
            spares = (name + "~" * count for count in range(1, len(fields) + 2))
            fields[next(each for each in spares if each not in fields)] = value
