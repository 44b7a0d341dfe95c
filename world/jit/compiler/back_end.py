"""Optimising LLVM bitcode, and turning it into machine code."""

import ctypes
from collections.abc import Iterable
from functools import cache

from llvmlite import binding

from world.jit.target import target_machine

_machine = cache(target_machine)


def to_bitcode(module: binding.ModuleRef, symbol: str) -> bytes:
    """Tidy one function's module, so that no kernel that copies it has to."""
    if any(each.name.startswith("numba.dynamic.globals") for each in module.global_variables):
        raise TypeError("it names a large or strided array; pass that in a table instead")
    _hide_all_but(module, symbol)
    passes = binding.create_new_module_pass_manager()
    passes.add_sroa_pass()
    passes.add_simplify_cfg_pass()
    passes.run(module, _pass_builder())
    return bytes(module.as_bitcode())


def to_machine_code(symbol: str, bitcodes: Iterable[bytes]) -> bytes:
    """Return an object file that defines one kernel. `bitcodes` has it first, then its helpers."""
    module, *helpers = map(binding.parse_bitcode, bitcodes)
    for helper in helpers:
        module.link_in(helper)
    _hide_all_but(module, symbol)
    module.verify()
    builder = _pass_builder()
    builder.getModulePassManager().run(module, builder)
    for each in (*module.functions, *module.global_variables):
        if each.is_declaration and not _is_linkable(each.name):
            raise TypeError(f"it needs {each.name}, which only numba's own runtime has")
    return bytes(_machine().emit_object(module))


def _is_linkable(symbol: str) -> bool:
    """Return whether a process that has not imported numba has the symbol."""
    return symbol.startswith(("llvm.", "teem.")) or hasattr(ctypes.CDLL(None), symbol)


def _hide_all_but(module: binding.ModuleRef, symbol: str) -> None:
    for each in (*module.functions, *module.global_variables):
        if not each.is_declaration and each.name != symbol:
            each.linkage = binding.Linkage.internal


def _pass_builder() -> binding.PassBuilder:
    options = binding.create_pipeline_tuning_options(speed_level=3)
    options.loop_vectorization, options.slp_vectorization = True, False  # as numba has them
    return binding.create_pass_builder(_machine(), options)
