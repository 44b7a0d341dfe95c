"""Calling kernels, and what compiled code does with tables."""

import copy
from enum import IntEnum
from typing import Any, NamedTuple

import pytest

from tests.support.arena import Arena
from world.jit import (
    Byte,
    Int32,
    Row,
    Slots,
    Table,
    Tables,
    compiled,
    kernel,
    new_slots,
    new_table,
    table_from,
)


class Cell(Row):
    weight: float
    count: Int32


class Leaf(Tables):
    cells: Table[Cell]


class Tree(Tables):
    leaves: tuple[Leaf, ...]


class Side(IntEnum):
    LEFT = 1
    RIGHT = 2


class Reading(NamedTuple):
    weight: float
    is_odd: bool
    count: int


@kernel
def weight_at(tree: Tree, leaf: int, cell: int) -> float:
    return tree.leaves[leaf].cells[cell].weight


@kernel
def scaled(cell: Cell, by: Reading, side: Side) -> tuple[Reading, int]:
    count = cell.count * by.count
    return Reading(cell.weight * by.weight, not by.is_odd, count), side.value


@compiled
def _total(table: Table[Any]):
    total = 0
    for each in table:
        total += each
    return total


@kernel
def totals(small: Table[Byte], large: Table[float]) -> float:
    return _total(small) + _total(large)


@kernel
def copy_to(slots: Slots[Cell], slot: int, row: int, cell: Cell) -> None:
    slots[slot, row] = cell


def test_kernels_see_pythons_writes_and_are_bounds_checked_under_test():
    tree = Tree(leaves=(Leaf(cells=new_table(Cell, 1)), Leaf(cells=new_table(Cell, 3))))
    tree.leaves[1].cells[2].weight = 7.5
    assert weight_at(tree, 1, 2) == weight_at(tree, 1, -1) == 7.5
    for leaf, cell in ((0, 1), (2, 0), (-1, 0), (1, -4)):
        with pytest.raises(IndexError):
            weight_at(tree, leaf, cell)


def test_records_tuples_and_enums_pass_both_ways():
    cell = table_from(Cell, new_table(Cell, 1))[0]
    cell.weight, cell.count = 1.5, -3
    reading, side = scaled(cell, Reading(2, False, 1 << 40), Side.RIGHT)
    assert (type(reading), reading, side) == (Reading, (3.0, True, -3 << 40), 2)


def test_a_generic_helper_is_compiled_for_each_type():
    assert totals(table_from(Byte, [200, 200]), table_from(float, [0.25, 0.5])) == 400.75


def test_slots_are_indexed_as_numpy_does_and_checked_on_each_axis():
    slots, cell = new_slots(Cell, 2, 3), new_table(Cell, 1)[0]
    cell.count = 9
    assert copy_to(slots, 1, 0, cell) is None
    assert slots["count"].tolist() == [[0, 0, 0], [9, 0, 0]]
    for slot, row in ((0, 3), (2, 0)):
        with pytest.raises(IndexError):
            copy_to(slots, slot, row, cell)


def test_an_argument_of_the_wrong_type_is_refused():
    with pytest.raises(TypeError, match="cells is not a contiguous"):
        Leaf(cells=new_table(int, 3))
    with pytest.raises(TypeError, match="is not a Tree"):
        weight_at(Leaf(cells=new_table(Cell, 1)), 0, 0)
    for wrong in new_table(int, 4), new_table(float, 4)[::2]:
        with pytest.raises(TypeError, match="is not a contiguous"):
            totals(new_table(Byte, 1), wrong)


def test_tables_cannot_be_copied_into_pointing_at_anothers_memory():
    with pytest.raises(TypeError, match="take a snapshot"):
        copy.deepcopy(Arena().tables)


@kernel
def other_side(side: Side, turns: Int32) -> Side:
    return side if turns % 2 == 0 else Side.RIGHT if side == Side.LEFT else Side.LEFT


@kernel
def first_cell(leaf: Leaf) -> Cell:
    return leaf.cells[0]


def test_no_value_is_changed_on_its_way_to_or_from_a_kernel():
    assert other_side(Side.LEFT, 3.0) is Side.RIGHT
    for wrong in 2.9, "12", 2**32 + 5:
        with pytest.raises(TypeError, match="is not an integer from"):
            other_side(Side.LEFT, wrong)
    with pytest.raises(TypeError, match="takes 2 arguments"):
        other_side(Side.LEFT)
    with pytest.raises(TypeError, match="is not a contiguous"):
        totals(new_table(Byte, 1), [0.5])
    with pytest.raises(TypeError, match="cannot return"):
        first_cell(Leaf(cells=new_table(Cell, 1)))


def test_tables_that_compiled_code_would_misread_are_refused():
    with pytest.raises(TypeError, match="leaves is not a Leaf"):
        Tree(leaves=(Tree(leaves=()),))
    with pytest.raises(TypeError, match="only one base"):
        type("Both", (Leaf, Tree), {})
