"""Which of some numbered things, such as links or faces, each door blocks while it is shut."""

from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray
from shapely.geometry.base import BaseGeometry

from ai.navigation.growing import GRID
from world.compiled import Int32, Table, Tables, compiled, new_table, run_starts, table_from

GRAZE = 4 * GRID  # a line that goes no deeper into a door only runs along it


class Hindrances(Tables):
    starts: Table[Int32]  # door d blocks things[starts[d]:starts[d + 1]]
    things: Table[Int32]
    shut_by: Table[Int32]  # for each thing, how many doors block it now; empty with no doors


def new_hindrances(pairs: NDArray[np.intp], doors: int, things: int) -> Hindrances:
    """`pairs` has shape (2, n): a door, and a thing that it blocks. All the doors are open."""
    return Hindrances(
        starts=run_starts(pairs[0], doors),
        things=table_from(Int32, pairs[1][np.lexsort(pairs[::-1])]),
        shut_by=new_table(Int32, things if doors else 0),
    )


def hindrances_of(lines: ArrayLike, doors: Sequence[BaseGeometry]) -> Hindrances:
    """For shapely lines, and doors that have been grown for the body."""
    tree, cores = shapely.STRtree(lines), [door.buffer(-GRAZE) for door in doors]  # type: ignore[arg-type]
    pairs = tree.query(np.array(cores, object), predicate="intersects")
    return new_hindrances(pairs, len(doors), len(tree.geometries))


@compiled
def is_blocked(hindrances: Hindrances, thing: int) -> bool:
    return len(hindrances.shut_by) > 0 and hindrances.shut_by[thing] > 0


@compiled
def count_door(hindrances: Hindrances, door: int, change: int) -> None:
    """1 as it shuts, and -1 as it opens."""
    if len(hindrances.shut_by):
        for index in range(hindrances.starts[door], hindrances.starts[door + 1]):
            hindrances.shut_by[hindrances.things[index]] += change
