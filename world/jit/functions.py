"""The functions that are compiled, and the decorators that declare them."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property
from types import FunctionType
from typing import Any, ParamSpec, TypeVar

from world.jit.hints import is_concrete

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

_symbols: Counter[str] = Counter()


class Function:
    """A Python function that compiled code can call. Its annotations are its signature.

    A function is *generic* if an annotation is missing or is not one exact type. It is then
    compiled as part of each caller, for that caller's arguments.
    """

    is_kernel = False

    def __init__(self, python: Callable[..., Any], is_inlined: bool = False) -> None:
        assert isinstance(python, FunctionType)
        self.python, self.is_inlined = python, is_inlined
        name = f"{python.__module__}.{python.__qualname__}"
        _symbols[name] += 1
        self.symbol = name if _symbols[name] == 1 else f"{name}.{_symbols[name]}"

    @cached_property
    def parameters(self) -> list[Any]:
        code = self.python.__code__
        hints = self.python.__annotations__
        return [hints.get(name, Any) for name in code.co_varnames[: code.co_argcount]]

    @cached_property
    def result(self) -> Any:
        return self.python.__annotations__.get("return", Any)

    @cached_property
    def is_generic(self) -> bool:
        return not all(map(is_concrete, [*self.parameters, self.result]))


def compiled(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Let compiled code call this function. Called from Python, it runs as plain Python."""
    vars(function)["compiled"] = Function(function)
    return function


def inlined(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Like `compiled`, but always inlined. Use it on a hot path that LLVM would judge too large."""
    vars(function)["compiled"] = Function(function, is_inlined=True)
    return function


def as_function(value: object) -> Function | None:
    """Return the `Function` behind a name that compiled code calls, if there is one."""
    if isinstance(value, FunctionType):
        return vars(value).get("compiled")
    return value if isinstance(value, Function) else None
