"""The grid that neighbour queries read. It is rebuilt at the end of each step."""

from world.core.cell_grid import CellGrid
from world.jit import Int32, Row, Table, Tables
from world.state.records.clock import Count


class GridMember(Row):
    x: float
    y: float
    row: int
    marks: int


class UnsortedMember(Row):
    x: float
    y: float
    cell: Int32  # NONE for an entity that is left out of the grid
    kind: Int32


class SpatialGrid(Tables):
    """Where each entity was when the last step ended. See `world.movement.spatial_grid`."""

    cells: CellGrid
    starts: Table[Int32]  # cell c holds members[starts[c]:starts[c + 1]]
    marks: Table[int]  # by cell: the union of its members' marks
    members: Table[GridMember]
    unsorted: Table[UnsortedMember]  # by row
    gathered: Table[int]  # the stack of query results, as rows
    result_count: Count  # the height of that stack
    # By spawn slot, if the zone has squads; see `world.entities.squad_membership`.
    occupants: Table[int]
    census: Table[int]  # living entities by kind, including those bred since the count
    shares: Table[Int32]  # scratch, for counting piles by dropper; see `world.gameplay.piles`
