"""Calling one of several compiled functions by its number."""

from collections.abc import Callable, Sequence
from typing import Any

from numba.core import cgutils, types
from numba.extending import intrinsic


def switch(functions: Sequence[Callable[..., Any]], result: type) -> Callable[..., Any]:
    """Make `call(number, arguments)`, which in compiled code is `functions[number](*arguments)`.

    It spares a vocabulary the hand-written chain of `if`s that would repeat its declarations.
    `result` is int or float.
    """
    result_type = {int: types.int64, float: types.float64}[result]

    def call(typing: Any, number: Any, arguments: Any) -> Any:
        callees = [typing.resolve_value_type(function) for function in functions]
        signatures = [typing.resolve_function_type(each, arguments.types, {}) for each in callees]

        def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
            answer = cgutils.alloca_once(builder, context.get_value_type(result_type), zfill=True)
            unpacked = cgutils.unpack_tuple(builder, values[1])
            end = builder.append_basic_block("end")
            jump = builder.switch(values[0], end)
            for case, (callee, signature) in enumerate(zip(callees, signatures, strict=True)):
                block = builder.append_basic_block(f"case{case}")
                jump.add_case(case, block)
                builder.position_at_end(block)
                value = context.get_function(callee, signature)(builder, unpacked)
                builder.store(
                    context.cast(builder, value, signature.return_type, result_type), answer
                )
                builder.branch(end)
            builder.position_at_end(end)
            return builder.load(answer)

        return result_type(types.int64, arguments), generate

    made: Callable[..., Any] = intrinsic(call)
    return made
