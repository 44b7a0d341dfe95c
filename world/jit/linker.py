"""Loading machine code into this process.

Each kernel has a *slot*: a named word that holds its address, or 0 until it is loaded. Machine code
calls a kernel through its slot, so it stays valid when that kernel is recompiled.
"""

import ctypes
from collections.abc import Callable, Mapping

from llvmlite import binding

from world.jit.functions import Function
from world.jit.target import target_machine

LOAD_SYMBOL = "teem.load"  # a `Switch` calls this with the address of a slot that is empty


def slot_symbol(kernel: Function) -> str:
    return f"teem.slot.{kernel.symbol}"


class Linker:
    def __init__(self, load_late: Callable[[Function], None]) -> None:
        """`load_late` tries to `load` a kernel that running code needs."""
        self._engine = binding.create_mcjit_compiler(binding.parse_assembly(""), target_machine())
        self._slots: dict[Function, ctypes.c_void_p] = {}
        self._kernels: dict[int, Function] = {}  # by the slot's address
        callback = ctypes.CFUNCTYPE(None, ctypes.c_void_p)
        self._load_late = callback(lambda slot: load_late(self._kernels[slot]))
        binding.add_symbol(LOAD_SYMBOL, ctypes.cast(self._load_late, ctypes.c_void_p).value)

    def declare(self, kernel: Function) -> None:
        """Give a kernel its slot. Do this before loading any code that calls it."""
        if kernel not in self._slots:
            self._slots[kernel] = slot = ctypes.c_void_p()
            self._kernels[ctypes.addressof(slot)] = kernel
            binding.add_symbol(slot_symbol(kernel), ctypes.addressof(slot))

    def address_of(self, kernel: Function) -> int:
        """Return the address of a kernel's machine code, or 0 if it is not loaded."""
        return self._slots.get(kernel, ctypes.c_void_p()).value or 0

    def load(self, object_files: Mapping[Function, bytes]) -> None:
        for code in object_files.values():
            self._engine.add_object_file(binding.ObjectFileRef.from_data(code))
        self._engine.finalize_object()
        for kernel in object_files:
            self._slots[kernel].value = self._engine.get_function_address(kernel.symbol)
