"""Typed tables, and decorators that compile functions over them to machine code.

    class Body(Row):            # one record
        x: float

    class Zone(Tables):         # a few named tables, passed to compiled code as one pointer
        bodies: Table[Body]

    @compiled                   # for other compiled code to call
    def nudge(zone: Zone, row: int) -> None:
        zone.bodies[row].x += 1

    @kernel                     # for Python, or other compiled code, to call
    def nudge_all(zone: Zone) -> None:
        for row in range(len(zone.bodies)):
            nudge(zone, row)

Compiled code cannot allocate: no lists, strings or new arrays. Give it scratch tables instead.
A function's annotations are its signature, and arguments are passed by position.
numba cannot type `if name := ...`, and its message does not say so.

kernels       the `kernel` decorator, and loading kernels
build         compiling into the cache, in worker processes
compiler/     what those workers run: numba's front end, and LLVM
fingerprints  each function's dependencies, and the cache's keys
linker        putting machine code into this process
native_call   calling that code from Python
code_cache    the checksummed files of bitcode and machine code
intrinsics    jump tables, prefetching, and calls back into Python
tables        `Tables`, a set of arrays that is passed as one pointer
target        the CPU to compile for, and the bounds-check flag
functions     the `compiled` and `inlined` decorators
hints         the annotations that compiled code understands
rows          `Row`, `Table` and `Slots`, and their allocation

Nothing here knows about the game. Of the rest of Teem, this package imports only `world.cache_dir`.
"""

from world.jit.build import BuildError, CompileProgress
from world.jit.functions import compiled, inlined
from world.jit.intrinsics import (
    PythonFunction,
    RowZeroer,
    Switch,
    call_python,
    prefetch,
    write_bytes,
)
from world.jit.kernels import Kernel, export_machine_code, kernel, load_kernels, long_kernel
from world.jit.rows import (
    Byte,
    Float32,
    Int32,
    Row,
    Slots,
    Table,
    new_row,
    new_slots,
    new_table,
    raw,
    run_starts,
    sparse_tables,
    table_from,
)
from world.jit.tables import Tables

__all__ = [
    "BuildError",
    "Byte",
    "CompileProgress",
    "Float32",
    "Int32",
    "Kernel",
    "PythonFunction",
    "Row",
    "RowZeroer",
    "Slots",
    "Switch",
    "Table",
    "Tables",
    "call_python",
    "compiled",
    "export_machine_code",
    "inlined",
    "kernel",
    "load_kernels",
    "long_kernel",
    "new_row",
    "new_slots",
    "new_table",
    "prefetch",
    "raw",
    "run_starts",
    "sparse_tables",
    "table_from",
    "write_bytes",
]
