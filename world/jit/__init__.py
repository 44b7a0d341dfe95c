"""How Teem's tables and kernels meet numba. Nothing here knows about the game.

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
