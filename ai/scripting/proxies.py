"""The objects through which a script reaches a `Mob`'s variables, items and item properties."""

from collections.abc import Iterator, Mapping
from typing import Any

from ai.scripting.call_buffer import CallBuffer
from ai.scripting.inventory import read_item_instance
from world.agents.variables import stored_variable
from world.content.resolved.engine_variables import is_engine_variable
from world.core.constants import NONE
from world.core.values import INSTANCE_INDEX_BITS, ValueType
from world.gameplay.item_instances import instance_index
from world.parsing.diagnostics import unknown_name


class Item(str):
    """An item's name. If `id` is not 0, it also refers to one particular item instance."""

    _call: CallBuffer
    _number: int

    def __new__(cls, call: CallBuffer, number: int) -> "Item":
        self = super().__new__(cls, call.values.display(number, ValueType.ITEM))
        self._call, self._number = call, number
        return self

    @property
    def id(self) -> int:
        """The id by which clients know the item instance, or 0 if this is not an instance."""
        return (
            0
            if instance_index(self._call.values.zone, self._number) == NONE
            else self._number >> INSTANCE_INDEX_BITS
        )

    @property
    def properties(self) -> "PropertyMap":
        return PropertyMap(self._call, self)


class VariableMap(Mapping[str, Any]):
    """An entity's declared variables, by name."""

    def __init__(self, call: CallBuffer, row: int, handle: int) -> None:
        self._call, self._row, self._handle = call, row, handle
        self._declared = (
            {} if row < 0 else call.roster[call.values.zone.entities[row].kind].variables
        )

    def __iter__(self) -> Iterator[str]:
        return (each for each in self._declared if not is_engine_variable(each))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __getitem__(self, name: str) -> Any:
        call, of_type = self._call, self._type_of(name)
        held = stored_variable(call.values.zone, self._row, list(self._declared).index(name))
        return call.decode(float(call.writes.get((self._handle, name), held)), of_type)

    def __setitem__(self, name: str, value: Any) -> None:
        of_type, choices = self._type_of(name), self._declared[name].one_of
        if of_type.is_collection or of_type is ValueType.CHARACTER:
            raise TypeError(f"{name} is a {of_type.noun}, which only a rule can change")
        if choices and value not in choices:
            raise ValueError(unknown_name(name, str(value), choices))
        self._call.write("_set", self._handle, name, value, of_type)

    def _type_of(self, name: str) -> ValueType:
        if name not in self._declared:
            raise KeyError(
                unknown_name("variable", str(name), self._declared) + " (declare it in `vars`)"
            )
        return self._declared[name].value_type


class PropertyMap(Mapping[str, Any]):
    """An item's properties, by name. Only those of a single item (an instance) can be set."""

    def __init__(self, call: CallBuffer, item: Item) -> None:
        self._call, self._item, self._declared = call, item, call.items[item]

    def __iter__(self) -> Iterator[str]:
        return iter(self._declared.properties)

    def __len__(self) -> int:
        return len(self._declared.properties)

    def __getitem__(self, name: str) -> Any:
        call, number, of_type = self._call, self._item._number, self._type_of(name)
        if not self._item.id:
            return self._declared.properties[name]
        if (-number, name) in call.writes:
            return call.decode(float(call.writes[-number, name]), of_type)
        return read_item_instance(
            call.values, call.items, instance_index(call.values.zone, number)
        ).properties[name]

    def __setitem__(self, name: str, value: Any) -> None:
        if not self._item.id:
            raise RuntimeError("only a single item's property can be set")
        self._call.write("_set_property", self._item._number, name, value, self._type_of(name))

    def _type_of(self, name: str) -> ValueType:
        if name not in self._declared.properties:
            raise KeyError(unknown_name("property", str(name), self._declared.properties))
        return self._declared.property_types[name]
