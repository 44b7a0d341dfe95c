"""The numba layer: typed tables, and decorators that compile functions over them.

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
numba cannot type `if name := ...`, and its message does not say so.

code_cache      the checksummed cache of machine code
kernels         the `compiled` and `kernel` decorators, and the cache's keys
linker          calls by address, between kernels and back into Python
parallel_build  compiling in several processes
prefetch_hint   the CPU's prefetch instruction
row_reset       zeroing one row of many tables
rows            `Row`, `Table` and `Slots`, and their allocation
switch          jump tables of compiled functions
tables          `Tables`, a set of arrays that is passed as one pointer

Nothing here knows about the game, and this package imports nothing else from Teem.
"""

from world.jit.kernels import compiled, inlined, kernel, load_kernels, long_kernel
from world.jit.linker import PythonFunction, call_python
from world.jit.prefetch_hint import prefetch
from world.jit.row_reset import row_zeroer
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
from world.jit.switch import switch
from world.jit.tables import Tables

__all__ = [
    "Byte",
    "Float32",
    "Int32",
    "PythonFunction",
    "Row",
    "Slots",
    "Table",
    "Tables",
    "call_python",
    "compiled",
    "inlined",
    "kernel",
    "load_kernels",
    "long_kernel",
    "new_row",
    "new_slots",
    "new_table",
    "prefetch",
    "raw",
    "row_zeroer",
    "run_starts",
    "sparse_tables",
    "switch",
    "table_from",
]
