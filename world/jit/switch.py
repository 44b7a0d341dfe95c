"""Jump tables: calling one of several compiled functions by its index."""

from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from world.jit.linker import call_through


def switch(functions: Sequence[Callable[..., Any]], result: type) -> Callable[..., Any]:
    """Make `call(number, arguments)`, which in compiled code is `functions[number](*arguments)`.

    This lets actions and terms be dispatched without a chain of `if`s that repeats their
    declarations. `result` is int or float.
    """
    result_type = {int: types.int64, float: types.float64}[result]

    def call(typing: Any, number: Any, arguments: Any) -> Any:
        callees = [typing.resolve_value_type(function) for function in functions]
        signatures = [typing.resolve_function_type(each, arguments.types, {}) for each in callees]

        def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
            form = context.call_conv.get_function_type(result_type, arguments.types)
            cases = [
                _case(context, builder.module, form, callee, signature, result_type)
                for callee, signature in zip(callees, signatures, strict=True)
            ]
            listed = ir.Constant(ir.ArrayType(form.as_pointer(), len(cases)), cases)
            table = cgutils.global_constant(builder.module, "cases", listed)
            if context.enable_boundscheck:
                cgutils.do_boundscheck(context, builder, values[0], values[0].type(len(cases)))
            chosen = builder.load(builder.gep(table, [values[0].type(0), values[0]]))
            unpacked = cgutils.unpack_tuple(builder, values[1])
            return call_through(context, builder, chosen, result_type(*arguments.types), unpacked)

        return result_type(types.int64, arguments), generate

    made: Callable[..., Any] = intrinsic(call)
    return made


def _case(context: Any, module: Any, form: Any, callee: Any, signature: Any, result: Any) -> Any:
    """Emit one case as a separate function.

    If the cases were blocks of one function, every call would clear the locals of all of them.
    """
    case, convention = ir.Function(module, form, module.get_unique_name("case")), context.call_conv
    case.linkage, builder = "internal", ir.IRBuilder(case.append_basic_block())
    arguments = convention.decode_arguments(builder, signature.args, case)
    value = context.get_function(callee, signature)(builder, arguments)
    convention.return_value(builder, context.cast(builder, value, signature.return_type, result))
    return case
