"""Records which elements, such as graph links or mesh faces, each door blocks while closed."""

from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray
from shapely.geometry.base import BaseGeometry

from ai.navigation.mesh.inflation import SNAP
from world.jit import Int32, Table, Tables, compiled, new_table, run_starts, table_from

DOOR_TOLERANCE = 4 * SNAP  # a line that goes no deeper into a door only runs along it


class DoorBlocks(Tables):
    starts: Table[Int32]  # door d blocks blocked[starts[d]:starts[d + 1]]
    blocked: Table[Int32]
    closed_count: Table[Int32]  # by element: how many doors block it now; empty with no doors


def new_door_blocks(pairs: NDArray[np.intp], doors: int, blocked: int) -> DoorBlocks:
    """Build the table with all doors open. `pairs` has shape (2, n): a door, and an element."""
    return DoorBlocks(
        starts=run_starts(pairs[0], doors),
        blocked=table_from(Int32, pairs[1][np.lexsort(pairs[::-1])]),
        closed_count=new_table(Int32, blocked if doors else 0),
    )


def find_door_blocks(lines: ArrayLike, doors: Sequence[BaseGeometry]) -> DoorBlocks:
    """Find which shapely lines each door blocks. `doors` are already inflated for the body."""
    tree, cores = shapely.STRtree(lines), [door.buffer(-DOOR_TOLERANCE) for door in doors]  # type: ignore[arg-type]
    pairs = tree.query(np.array(cores, object), predicate="intersects")
    return new_door_blocks(pairs, len(doors), len(tree.geometries))


@compiled
def is_blocked(door_blocks: DoorBlocks, element: int) -> bool:
    return len(door_blocks.closed_count) > 0 and door_blocks.closed_count[element] > 0


@compiled
def update_blocks(door_blocks: DoorBlocks, door: int, change: int) -> None:
    """Update the counts for a door. `change` is 1 as it closes, and -1 as it opens."""
    if len(door_blocks.closed_count):
        for index in range(door_blocks.starts[door], door_blocks.starts[door + 1]):
            door_blocks.closed_count[door_blocks.blocked[index]] += change
