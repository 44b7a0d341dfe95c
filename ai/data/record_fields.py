"""The values that a record's fields hold."""

from typing import Any

from world.content.specs.variables import VariableSpec
from world.core.collections import empty_member
from world.core.containers import stored_type
from world.core.values import ValueType

_PYTHON_TYPES = {ValueType.NUMBER: (int, float), ValueType.TRUTH: (bool,)}


def default_of(field: VariableSpec) -> Any:
    if field.value_type.is_collection:
        return field.default_contents
    is_empty = field.default is None or field.value_type is ValueType.CHARACTER
    return empty_member(field.value_type) if is_empty else field.default


def fits_field(stored: Any, field: VariableSpec) -> bool:
    if isinstance(stored, dict):
        return stored_type(stored) == field.data_type
    fitting = () if field.value_type.is_collection else _PYTHON_TYPES.get(field.value_type, (str,))
    return type(stored) in fitting
