"""Calls by address: from compiled code to a kernel, and from compiled code back to Python."""

import ctypes
from collections.abc import Callable
from typing import Any, cast

from llvmlite import binding, ir
from numba.core import types
from numba.core.imputils import lower_builtin
from numba.core.typing.templates import make_concrete_template
from numba.extending import intrinsic

# What `call_python` can call. Its address is `ctypes.cast(function, ctypes.c_void_p).value`.
PythonFunction = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_int64, ctypes.c_int64)


class KernelLink:
    """A named symbol that holds a kernel's address. Cached code refers to it only by name."""

    def __init__(self, name: str) -> None:
        self._symbol, self._word = f"teem.{name}", ctypes.c_void_p()
        binding.add_symbol(self._symbol, ctypes.addressof(self._word))

    def point_at(self, dispatcher: Any) -> None:
        (built,) = dispatcher.overloads.values()
        self._word.value = built.library.get_pointer_to_function(built.fndesc.llvm_func_name)

    def callable_as(self, signature: Any) -> Any:
        """Return the numba type of a function that is called through this link."""
        lower_builtin(self, *signature.args)(self._call)
        return types.Function(make_concrete_template(self._symbol, self, [signature]))

    def _call(self, context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        convention, result = context.call_conv, signature.return_type
        pointer = convention.get_function_type(result, signature.args).as_pointer()
        word = builder.module.globals.get(self._symbol)
        if word is None:
            word = ir.GlobalVariable(builder.module, pointer, self._symbol)
        return call_through(context, builder, builder.load(word), signature, arguments)


def call_through(context: Any, builder: Any, pointer: Any, signature: Any, arguments: Any) -> Any:
    """Emit a call through a function pointer in numba's convention, propagating exceptions."""
    convention, result = context.call_conv, signature.return_type
    status, value = convention.call_function(builder, pointer, result, signature.args, arguments)
    with builder.if_then(status.is_error, likely=False):
        convention.return_status_propagate(builder, status)
    return value


def _call_python(_: Any, address: Any, first: Any, second: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        form = ir.FunctionType(ir.DoubleType(), [ir.IntType(64)] * 2)
        return builder.call(builder.inttoptr(values[0], form.as_pointer()), values[1:])

    return types.float64(types.int64, types.int64, types.int64), generate


# For compiled code: `call_python(address, first, second)`. The function must not raise.
call_python: Callable[[int, int, int], float] = cast("Any", intrinsic(_call_python))
