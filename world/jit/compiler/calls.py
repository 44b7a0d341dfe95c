"""The code for calls to Teem's own functions and intrinsics.

A caller needs only its callee's signature, so each function is compiled apart from all others.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, errors, types
from numba.core.typing.templates import signature as make_signature

from world.jit.compiler.type_rules import (
    WORD,
    TablesType,
    cell_address,
    check_bounds,
    load_field,
    numba_type,
)
from world.jit.functions import Function
from world.jit.hints import fields_of
from world.jit.intrinsics import CallPython, Intrinsic, Prefetch, RowZeroer, Switch, WriteBytes
from world.jit.linker import LOAD_SYMBOL, slot_symbol

LINE_BYTES = 64
_READ, _INTO_ALL_CACHES, _DATA = 0, 3, 1  # the arguments of `llvm.prefetch`
_INT32 = ir.IntType(32)


def declared_signature(function: Function) -> Any:
    return make_signature(numba_type(function.result), *map(numba_type, function.parameters))


def intrinsic_signature(intrinsic: Intrinsic, arguments: Any) -> Any:
    whole = types.int64
    match intrinsic, arguments:
        case Switch(), _:
            case = declared_signature(intrinsic.cases[0])
            return make_signature(case.return_type, whole, *case.args)
        case CallPython(), _:
            return make_signature(types.float64, whole, whole, whole)
        case WriteBytes(), _:
            return make_signature(whole, whole, whole, whole)
        case Prefetch(), [types.Record()]:
            return make_signature(types.none, *arguments)
        case RowZeroer(), [TablesType(), _]:
            return make_signature(types.none, arguments[0], whole)
    raise errors.TypingError(f"{intrinsic!r} does not take {arguments}")


def call_by_name(context: Any, builder: Any, symbol: str, signature: Any, values: Any) -> Any:
    """Call a function that the back end will copy into the kernel."""
    form = context.call_conv.get_function_type(signature.return_type, signature.args)
    callee = cgutils.get_or_insert_function(builder.module, form, symbol)
    return _call(context, builder, callee, signature, values)


def call_kernel(context: Any, builder: Any, kernel: Function, signature: Any, values: Any) -> Any:
    slot = _slot(context, builder.module, kernel, signature)
    return _call(context, builder, builder.load(slot), signature, values)


def call_intrinsic(
    context: Any, builder: Any, intrinsic: Intrinsic, signature: Any, values: Any
) -> Any:
    match intrinsic:
        case Switch():
            return _call_case(context, builder, intrinsic, values[0], values[1:])
        case CallPython():
            form = ir.FunctionType(ir.DoubleType(), [WORD, WORD])
            return builder.call(builder.inttoptr(values[0], form.as_pointer()), values[1:])
        case WriteBytes():
            form = ir.FunctionType(WORD, [_INT32, WORD, WORD])
            write = cgutils.get_or_insert_function(builder.module, form, "write")
            return builder.call(write, [builder.trunc(values[0], _INT32), *values[1:]])
        case Prefetch():
            _prefetch(builder, values[0], signature.args[0].size)
        case RowZeroer():
            for name in intrinsic.tables:
                _zero_row(context, builder, signature.args[0], name, *values)
    return context.get_dummy_value()


def _call(context: Any, builder: Any, callee: Any, signature: Any, values: Any) -> Any:
    """Call in numba's convention, and pass on any exception."""
    convention, result = context.call_conv, signature.return_type
    status, value = convention.call_function(builder, callee, result, signature.args, values)
    with builder.if_then(builder.icmp_signed(">", status.code, _INT32(0)), likely=False):
        convention.return_status_propagate(builder, status)
    return value


def _slot(context: Any, module: Any, kernel: Function, signature: Any) -> Any:
    """Return the global that holds a kernel's address."""
    name = slot_symbol(kernel)
    form = context.call_conv.get_function_type(signature.return_type, signature.args)
    return module.globals.get(name) or ir.GlobalVariable(module, form.as_pointer(), name)


def _call_case(context: Any, builder: Any, switch: Switch, number: Any, values: Any) -> Any:
    signature = declared_signature(switch.cases[0])
    if odd := [each.symbol for each in switch.cases if declared_signature(each) != signature]:
        raise errors.TypingError(f"{odd[0]} should have the signature {signature}")
    slots = [_slot(context, builder.module, each, signature) for each in switch.cases]
    listed = ir.Constant(ir.ArrayType(slots[0].type, len(slots)), slots)
    table = cgutils.global_constant(builder.module, builder.module.get_unique_name("cases"), listed)
    if context.enable_boundscheck:
        check_bounds(context, builder, number, WORD(len(slots)))
    slot = builder.load(builder.gep(table, [WORD(0), number]))
    with builder.if_then(cgutils.is_null(builder, builder.load(slot)), likely=False):
        form = ir.FunctionType(ir.VoidType(), [slot.type])
        builder.call(cgutils.get_or_insert_function(builder.module, form, LOAD_SYMBOL), [slot])
        with builder.if_then(cgutils.is_null(builder, builder.load(slot))):
            context.call_conv.return_user_exc(builder, OSError, ("a kernel cannot be loaded",))
    return _call(context, builder, builder.load(slot), signature, values)


def _prefetch(builder: Any, record: Any, size: int) -> None:
    start = builder.bitcast(record, cgutils.voidptr_t)
    form = ir.FunctionType(ir.VoidType(), [start.type, _INT32, _INT32, _INT32])
    fetch = cgutils.get_or_insert_function(builder.module, form, "llvm.prefetch.p0")
    for offset in (*range(0, size - 1, LINE_BYTES), size - 1):
        line = builder.gep(start, [_INT32(offset)])
        builder.call(fetch, [line, *map(_INT32, (_READ, _INTO_ALL_CACHES, _DATA))])


def _zero_row(
    context: Any, builder: Any, owner: TablesType, name: str, block: Any, row: Any
) -> None:
    of_type = numba_type(fields_of(owner.tables)[name])
    table = load_field(context, builder, owner, block, name)
    _, *slots, rows = cgutils.unpack_tuple(builder, table)
    size = WORD(context.get_abi_sizeof(context.get_data_type(of_type.cell)))
    with cgutils.for_range(builder, slots[0] if slots else WORD(1)) as loop:
        index = builder.add(builder.mul(loop.index, rows), row)
        cgutils.memset(builder, cell_address(context, builder, of_type, table, index), size, 0)
