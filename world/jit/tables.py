"""`Tables`: named arrays that compiled code receives as one pointer.

numba copies a tuple of arrays, and counts references to each, at every call. So a `Tables` writes
its arrays' addresses and shapes into one block of words, and this file teaches numba to read them:

    Table       address, length
    Slots       address, slots, rows
    Row         address
    Tables      address of its block
    tuple of    address of a list of blocks, length

The Python object keeps the arrays alive, and is frozen so that the block cannot go stale.
"""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, Self, dataclass_transform, get_args, get_origin, get_type_hints

import numpy as np
from llvmlite import ir
from numba import from_dtype
from numba.core import cgutils, types
from numba.core.datamodel import models
from numba.core.datamodel.registry import register_default
from numba.core.imputils import lower_builtin, lower_cast, lower_getattr_generic
from numba.core.pythonapi import NativeValue, unbox
from numba.core.typeconv.castgraph import Conversion
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import type_callable
from numba.np.arrayobj import populate_array

from world.jit.rows import Row, Slots, Table, dtype_of

WORD = ir.IntType(64)


@dataclass_transform(kw_only_default=True, frozen_default=True)
class Tables:
    """Annotate fields as `Table`, `Slots`, a `Row`, another `Tables`, or a tuple of `Tables`."""

    def __init_subclass__(cls) -> None:
        dataclass(cls, frozen=True, kw_only=True, eq=False, repr=False)
        cls._numba_type_ = numba_type(cls)  # type: ignore[attr-defined]

    def __post_init__(self) -> None:
        words: list[int] = []
        lists = []
        for name, hint in _hints(type(self)).items():
            value = getattr(self, name)
            if isinstance(value, tuple):
                lists.append(np.array([each.address for each in value], np.int64))
                words += [lists[-1].ctypes.data, len(value)]
            elif isinstance(value, Tables):
                words.append(value.address)
            else:
                words += _describe_array(name, hint, value)
        vars(self).update(_block=np.array(words, np.int64), _lists=lists)
        vars(self)["_address"] = vars(self)["_block"].ctypes.data

    @property
    def address(self) -> int:
        return int(vars(self)["_address"])

    def __reduce__(self) -> Any:
        raise TypeError("a copy of Tables would point at the original's arrays; take a snapshot")

    @classmethod
    def layout(cls) -> str:
        """Describe the names and types of the fields that `own_bytes` returns."""
        fields = numba_type(cls).fields
        return repr([each for each in fields if not isinstance(each[1], TablesType | TupleType)])

    def arrays(self, prefix: str = "") -> dict[str, Any]:
        """Return every array, including nested ones, by dotted name. Tuples are not supported."""
        found: dict[str, Any] = {}
        for name in _hints(type(self)):
            value, key = getattr(self, name), prefix + name
            found |= value.arrays(f"{key}.") if isinstance(value, Tables) else {key: value}
        return found

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any], prefix: str = "") -> Self:
        fields = {}
        for name, hint in _hints(cls).items():
            if not get_args(hint) and issubclass(hint, Tables):
                fields[name] = hint.from_arrays(arrays, f"{prefix}{name}.")
            else:
                array = np.asarray(arrays[prefix + name]).view(
                    dtype_of((get_args(hint) or [hint])[0])
                )
                fields[name] = (array.view(np.recarray) if array.dtype.names else array)[()]
        return cls(**fields)

    def own_bytes(self) -> dict[str, memoryview]:
        """Return a writable view of the memory of each field that is not a nested `Tables`."""
        fields = {name: getattr(self, name) for name in _hints(type(self))}
        return {
            name: np.asarray(value).reshape(-1).view(np.uint8).data
            for name, value in fields.items()
            if not isinstance(value, Tables | tuple)
        }


_hints: Callable[[type], dict[str, Any]] = cache(partial(get_type_hints, include_extras=True))


def _describe_array(name: str, hint: Any, value: Any) -> list[int]:
    array = np.asarray(value)  # for a record, this is a zero-dimensional view
    dimensions = {Table: 1, Slots: 2}.get(get_origin(hint), 0)
    dtype = dtype_of(get_args(hint)[0] if dimensions else hint)
    if array.dtype != dtype or array.ndim != dimensions or not array.flags.c_contiguous:
        raise TypeError(f"{name} is not a contiguous {hint}")
    return [array.ctypes.data, *array.shape]


class TablesType(types.Type):
    def __init__(self, tables: type[Tables]) -> None:
        self.tables = tables
        self.fields = tuple((name, numba_type(each)) for name, each in _hints(tables).items())
        super().__init__(tables.__name__)

    @property
    def key(self) -> Any:
        return self.tables

    def __reduce__(self) -> Any:
        """Pickle by name: each cached kernel stores its types, and a zone's type is very large."""
        return numba_type, (self.tables,)

    def can_convert_to(self, _: Any, other: Any) -> Any:
        """Allow conversion to a base class, whose block is a prefix of the subclass's block."""
        is_base = isinstance(other, TablesType) and other.fields == self.fields[: len(other.fields)]
        return Conversion.safe if is_base else None

    def offset_of(self, field: str) -> int:
        before = self.fields[: [name for name, _ in self.fields].index(field)]
        return sum(
            1 + each.ndim if isinstance(each, types.Array) else 1 + isinstance(each, TupleType)
            for _, each in before
        )


class TupleType(types.Type):
    def __init__(self, member: TablesType) -> None:
        self.member = member
        super().__init__(f"tuple[{member.name}]")

    @property
    def key(self) -> Any:
        return self.member


def numba_type(hint: Any) -> Any:
    """Return the numba type for an annotation."""
    return _numba_type(hint)


@cache
def _numba_type(hint: Any) -> Any:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Table, Slots):
        return types.Array(numba_type(arguments[0]), 1 if origin is Table else 2, "C")
    if origin is tuple:
        return TupleType(numba_type(arguments[0]))
    if not arguments and issubclass(hint, Tables):
        return TablesType(hint)
    if not arguments and issubclass(hint, tuple):  # a NamedTuple of numbers
        return types.BaseTuple.from_types([numba_type(h) for h in _hints(hint).values()], hint)
    assert arguments or issubclass(hint, Row | int | float), hint
    return from_dtype(dtype_of(hint))


@register_default(TablesType)
@register_default(TupleType)
class _PointerModel(models.PrimitiveModel):
    def __init__(self, manager: Any, of_type: Any) -> None:
        models.PrimitiveModel.__init__(self, manager, of_type, WORD.as_pointer())


def _unbox(_: TablesType, python_object: Any, c: Any) -> NativeValue:
    address = c.pyapi.object_getattr_string(python_object, "_address")
    pointer = c.builder.bitcast(c.pyapi.long_as_voidptr(address), WORD.as_pointer())
    c.pyapi.decref(address)
    return NativeValue(pointer)


@infer_getattr
class _FieldTypes(AttributeTemplate):
    key = TablesType

    def generic_resolve(self, tables: TablesType, field: str) -> Any:  # type: ignore[override]
        return dict(tables.fields).get(field)


def _load_word(builder: Any, block: Any, index: Any) -> Any:
    word = builder.load(builder.gep(block, [WORD(index) if isinstance(index, int) else index]))
    word.set_metadata("invariant.load", builder.module.add_metadata([]))  # so loops hoist it
    return word


def load_field(context: Any, builder: Any, tables: TablesType, block: Any, field: str) -> Any:
    of_type, offset = dict(tables.fields)[field], tables.offset_of(field)
    if isinstance(of_type, TupleType):
        return builder.gep(block, [WORD(offset)])
    address = _load_word(builder, block, offset)
    if not isinstance(of_type, types.Array):
        return builder.inttoptr(address, context.get_value_type(of_type))
    array = context.make_array(of_type)(context, builder)
    item_size = WORD(context.get_abi_sizeof(context.get_data_type(of_type.dtype)))
    shape = [_load_word(builder, block, offset + 1 + axis) for axis in range(of_type.ndim)]
    strides = [builder.mul(length, item_size) for length in shape[1:]] + [item_size]
    populate_array(
        array, builder.inttoptr(address, array.data.type), shape, strides, item_size, None
    )
    return array._getvalue()


def _member_type(_: Any) -> Any:
    def typer(members: Any, index: Any) -> Any:
        indexed = isinstance(members, TupleType) and isinstance(index, types.Integer)
        return members.member if indexed else None

    return typer


def _load_member(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    members, index = (
        arguments[0],
        context.cast(builder, arguments[1], signature.args[1], types.intp),
    )
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, index, _load_word(builder, members, 1))
    blocks = builder.inttoptr(_load_word(builder, members, 0), WORD.as_pointer())
    return builder.inttoptr(_load_word(builder, blocks, index), WORD.as_pointer())


unbox(TablesType)(_unbox)
lower_cast(TablesType, TablesType)(lambda _context, _builder, _from, _to, block: block)
lower_getattr_generic(TablesType)(load_field)
type_callable(operator.getitem)(_member_type)
lower_builtin(operator.getitem, TupleType, types.Integer)(_load_member)
