"""The numba types of Teem's annotations, and the code that reads tables.

A table is an address and a shape. numba's own arrays have seven fields, and each access to one
would make ten times as much code for LLVM to throw away.
"""

import operator
from enum import IntEnum
from functools import cache
from typing import Any, get_args, get_origin

from llvmlite import ir
from numba import from_dtype
from numba.core import cgutils, types
from numba.core.datamodel import models
from numba.core.datamodel.registry import register_default
from numba.core.imputils import (
    RefType,
    iternext_impl,
    lower_builtin,
    lower_cast,
    lower_getattr_generic,
)
from numba.core.typeconv.castgraph import Conversion
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import type_callable

from world.jit.hints import DIMENSIONS, cell_of, fields_of, is_a, members_of
from world.jit.rows import dtype_of
from world.jit.tables import Tables

WORD = ir.IntType(64)


class TableType(types.IterableType):
    """A `Table` or `Slots`."""

    def __init__(self, cell: Any, dimensions: int) -> None:
        self.cell, self.dimensions = cell, dimensions
        super().__init__(f"{'Table' if dimensions == 1 else 'Slots'}[{cell}]")

    @property
    def iterator_type(self) -> Any:
        return _IteratorType(self)


class _IteratorType(types.SimpleIteratorType):
    def __init__(self, table: TableType) -> None:
        self.table = table
        super().__init__(f"iter({table})", table.cell)


class TablesType(types.Type):
    def __init__(self, tables: Any) -> None:
        self.tables = tables
        super().__init__(f"{tables.__module__}.{tables.__qualname__}")

    def can_convert_to(self, _: Any, other: Any) -> Any:
        """Allow conversion to a base class, whose block is a prefix of the subclass's block."""
        is_base = isinstance(other, TablesType) and issubclass(self.tables, other.tables)
        return Conversion.safe if is_base else None


class TablesListType(types.Type):
    """A tuple of `Tables`, of any length."""

    def __init__(self, member: TablesType) -> None:
        self.member = member
        super().__init__(f"tuple[{member.name}, ...]")


@cache
def numba_type(hint: Any) -> Any:
    """Return the numba type for an annotation."""
    if hint is None:
        return types.none
    if get_origin(hint) in DIMENSIONS:
        return TableType(from_dtype(dtype_of(cell_of(hint))), DIMENSIONS[get_origin(hint)])
    if get_args(hint)[1:] == (...,):
        return TablesListType(numba_type(get_args(hint)[0]))
    if (members := members_of(hint)) is not None:
        named = hint if is_a(hint, tuple) else None
        return types.BaseTuple.from_types(list(map(numba_type, members)), named)
    if is_a(hint, Tables):
        return TablesType(hint)
    if is_a(hint, IntEnum):
        return types.IntEnumMember(hint, types.int64)
    return from_dtype(dtype_of(hint))


@register_default(TablesType)
@register_default(TablesListType)
class _PointerModel(models.PrimitiveModel):
    def __init__(self, manager: Any, of_type: Any) -> None:
        models.PrimitiveModel.__init__(self, manager, of_type, WORD.as_pointer())


@register_default(TableType)
class _TableModel(models.StructModel):
    def __init__(self, manager: Any, of_type: TableType) -> None:
        names = ("address", "length", "rows")[: 1 + of_type.dimensions]
        models.StructModel.__init__(self, manager, of_type, [(n, types.int64) for n in names])


@register_default(_IteratorType)
class _IteratorModel(models.StructModel):
    def __init__(self, manager: Any, of_type: _IteratorType) -> None:
        members = [("table", of_type.table), ("index", types.EphemeralPointer(types.int64))]
        models.StructModel.__init__(self, manager, of_type, members)


@infer_getattr
class _FieldTypes(AttributeTemplate):
    key = TablesType

    def generic_resolve(self, owner: TablesType, field: str) -> Any:
        hint = fields_of(owner.tables).get(field)
        return hint and numba_type(hint)


def _load_word(builder: Any, block: Any, index: Any) -> Any:
    word = builder.load(builder.gep(block, [WORD(index) if isinstance(index, int) else index]))
    word.set_metadata("invariant.load", builder.module.add_metadata([]))  # so loops hoist it
    return word


def load_field(context: Any, builder: Any, owner: TablesType, block: Any, field: str) -> Any:
    of_type, offset = numba_type(fields_of(owner.tables)[field]), owner.tables.block_layout()[field]
    if isinstance(of_type, TablesListType):
        return builder.gep(block, [WORD(offset)])
    if isinstance(of_type, TableType):
        words = [_load_word(builder, block, offset + n) for n in range(1 + of_type.dimensions)]
        return cgutils.make_anonymous_struct(builder, words)
    return builder.inttoptr(_load_word(builder, block, offset), context.get_value_type(of_type))


def cell_address(context: Any, builder: Any, of_type: TableType, table: Any, index: Any) -> Any:
    """Return a pointer to a cell. In a `Slots`, `index` runs through one slot after another."""
    pointer = context.get_data_type(of_type.cell).as_pointer()
    first = builder.inttoptr(builder.extract_value(table, 0), pointer)
    return builder.gep(first, [index], inbounds=True)


def _indexed(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Return a pointer to `table[index]`. A negative index counts from the end, as in Python."""
    (of_type, _, *_), (table, index, *_), flat = signature.args, arguments, None
    indexes = cgutils.unpack_tuple(builder, index) if of_type.dimensions > 1 else [index]
    for axis, (each, each_type) in enumerate(zip(indexes, _parts(signature.args[1]), strict=True)):
        size = builder.extract_value(table, 1 + axis)
        at = context.cast(builder, each, each_type, types.int64)
        if getattr(each_type, "signed", True):
            at = builder.select(builder.icmp_signed("<", at, WORD(0)), builder.add(at, size), at)
        if context.enable_boundscheck:
            check_bounds(context, builder, at, size)
        flat = at if flat is None else builder.add(builder.mul(flat, size), at)
    return cell_address(context, builder, of_type, table, flat)


def check_bounds(context: Any, builder: Any, index: Any, size: Any) -> None:
    with builder.if_then(builder.icmp_unsigned(">=", index, size), likely=False):
        context.call_conv.return_user_exc(builder, IndexError, ("index is out of bounds",))


def _parts(index: Any) -> list[Any]:
    return list(index) if isinstance(index, types.BaseTuple) else [index]


def _is_index(index: Any, dimensions: int) -> bool:
    whole = [isinstance(each, types.Integer | types.IntEnumMember) for each in _parts(index)]
    return whole == [True] * dimensions


def _type_getitem(_: Any) -> Any:
    def typer(owner: Any, index: Any) -> Any:
        if isinstance(owner, TableType) and _is_index(index, owner.dimensions):
            return owner.cell
        return owner.member if isinstance(owner, TablesListType) and _is_index(index, 1) else None

    return typer


def _type_setitem(typing: Any) -> Any:
    def typer(owner: Any, index: Any, value: Any) -> Any:
        fits = isinstance(owner, TableType) and _is_index(index, owner.dimensions)
        return types.none if fits and typing.can_convert(value, owner.cell) else None

    return typer


def _type_len(_: Any) -> Any:
    return lambda table: types.int64 if isinstance(table, TableType) else None


def _get_cell(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    pointer = _indexed(context, builder, signature, arguments)
    return context.unpack_value(builder, signature.return_type, pointer)


def _set_cell(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    cell, pointer = signature.args[0].cell, _indexed(context, builder, signature, arguments)
    value = context.cast(builder, arguments[2], signature.args[2], cell)
    if isinstance(cell, types.Record):
        cgutils.raw_memmove(builder, pointer, value, WORD(1), cell.size)
    else:
        context.pack_value(builder, cell, value, pointer)
    return context.get_dummy_value()


def _start_iterating(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    index = cgutils.alloca_once_value(builder, WORD(0))
    return cgutils.make_anonymous_struct(builder, [arguments[0], index])


@iternext_impl(RefType.UNTRACKED)
def _next_cell(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    of_type, (table, counter) = signature.args[0].table, cgutils.unpack_tuple(builder, arguments[0])
    index = builder.load(counter)
    has_more = builder.icmp_signed("<", index, builder.extract_value(table, 1))
    result.set_valid(has_more)
    with builder.if_then(has_more):
        pointer = cell_address(context, builder, of_type, table, index)
        result.yield_(context.unpack_value(builder, of_type.cell, pointer))
        builder.store(builder.add(index, WORD(1)), counter)


def _get_member(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    members = arguments[0]
    index = context.cast(builder, arguments[1], signature.args[1], types.int64)
    if context.enable_boundscheck:
        check_bounds(context, builder, index, _load_word(builder, members, 1))
    blocks = builder.inttoptr(_load_word(builder, members, 0), WORD.as_pointer())
    return builder.inttoptr(_load_word(builder, blocks, index), WORD.as_pointer())


type_callable(operator.getitem)(_type_getitem)
type_callable(operator.setitem)(_type_setitem)
type_callable(len)(_type_len)
lower_getattr_generic(TablesType)(load_field)
lower_cast(TablesType, TablesType)(lambda _context, _builder, _from, _to, block: block)
lower_builtin(operator.getitem, TableType, types.Any)(_get_cell)
lower_builtin(operator.getitem, TablesListType, types.Any)(_get_member)
lower_builtin(operator.setitem, TableType, types.Any, types.Any)(_set_cell)
lower_builtin("getiter", TableType)(_start_iterating)
lower_builtin("iternext", _IteratorType)(_next_cell)
lower_builtin(len, TableType)(lambda _context, builder, _, args: builder.extract_value(args[0], 1))
