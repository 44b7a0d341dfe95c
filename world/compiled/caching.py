"""A cache of machine code alone.

numba also stores each function's LLVM code, for callers to copy, and parses it at every load. That
would be a sixth of a server's start, for nothing: kernels are called by address.
"""

from typing import Any

from llvmlite import binding, ir
from numba.core.caching import CompileResultCacheImpl, FunctionCache


class _MachineCodeOnly(CompileResultCacheImpl):
    def reduce(self, cres: Any) -> Any:
        (name, kind, (machine_code, _)), *rest = cres._reduce()
        entries = cres.fndesc.llvm_func_name, cres.fndesc.llvm_cpython_wrapper_name
        return ((name, kind, (machine_code, _empty_functions(entries))), *rest)


class KernelCache(FunctionCache):
    _impl_class = _MachineCodeOnly


def _empty_functions(names: tuple[str, ...]) -> bytes:
    """numba looks up only those names in the machine code that the LLVM code defines."""
    module = ir.Module()
    for name in names:
        function = ir.Function(module, ir.FunctionType(ir.VoidType(), []), name)
        ir.IRBuilder(function.append_basic_block()).ret_void()
    return bytes(binding.parse_assembly(str(module)).as_bitcode())
