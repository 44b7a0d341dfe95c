"""Which edits recompile which kernels."""

from collections import Counter

import pytest

from world.jit import functions, kernels
from world.jit.fingerprints import machine_code_name

SOURCE = '''
import math
from enum import IntEnum
from typing import Any, NamedTuple
from world.jit import *

REACH, STEPS = 2.0, (1, 2)

class Side(IntEnum):
    LEFT = 1
    RIGHT = 2

class Pair(NamedTuple):
    first: int
    second: float

class Body(Row):
    x: float

class Bag(Row):
    coins: int

class Zone(Tables):
    bodies: Table[Body]
    bags: Table[Bag]

@compiled
def deep(x: float) -> float:
    return x * REACH

@compiled
def helper(x: float) -> float:
    """Say what it does."""
    return deep(x) + STEPS[1]

@compiled
def size(table: Table[Any]):
    return len(table) + 0

@kernel
def move(zone: Zone) -> float:
    return helper(zone.bodies[0].x)

@kernel
def pay(zone: Zone) -> int:
    return size(zone.bags) + Side.LEFT + Pair(1, 2).first

@kernel
def step(zone: Zone) -> None:
    move(zone)

def closure(scale):
    @kernel
    def scaled(x: float) -> float:
        return math.sin(x) * scale
    return scaled

scaled = closure(3)
'''


@pytest.fixture
def keys(monkeypatch):
    def keys(source):
        monkeypatch.setattr(functions, "_symbols", Counter())
        monkeypatch.setattr(kernels, "_kernels", [])
        exec(source, {"__name__": "a_new_package"})
        return {each.python.__name__: machine_code_name(each) for each in kernels._kernels}

    return keys


@pytest.mark.parametrize(
    ("old", "new", "recompiled"),
    [
        ("import math", "# A comment.\n\nimport math", ""),
        ("Say what it does", "Say it better", ""),
        ("RIGHT = 2", "RIGHT = 3", ""),
        ("Table[Bag]\n", "Table[Bag]\n    more: Table[int]\n", ""),
        ("bodies[0]", "bodies[1]", "move"),
        ("x * REACH", "x / REACH", "move"),
        ("2.0, (1, 2)", "2, (1, 2)", "move"),
        ("2.0, (1, 2)", "2.0, (1, 3)", "move"),
        ("@compiled\ndef deep", "@inlined\ndef deep", "move"),
        ("@compiled\ndef deep", "@kernel\ndef deep", "move"),
        ("deep(x: float)", "deep(x: Float32)", "move"),
        ("move(zone: Zone) -> float", "move(zone: Zone) -> Float32", "move step"),
        ("    x: float\n", "    y: float\n    x: float\n", "move"),
        ("coins: int", "coins: Byte", "pay"),
        ("LEFT = 1", "LEFT = 4", "pay"),
        ("first: int", "first: float", "pay"),
        ("len(table) + 0", "len(table) + 1", "pay"),
        ("    bags: T", "    more: Slots[int]\n    bags: T", "pay"),
        ("closure(3)", "closure(4)", "scaled"),
        ("math.sin", "math.cos", "scaled"),
        ("import math", "import numpy as math", "scaled"),
    ],
)
def test_an_edit_recompiles_just_the_kernels_whose_code_it_can_change(keys, old, new, recompiled):
    before, after = keys(SOURCE), keys(SOURCE.replace(old, new))
    assert SOURCE.count(old) == 1
    assert [name for name in before if before[name] != after[name]] == recompiled.split()


def test_keys_cover_tables_inside_a_tuple_and_the_library_of_a_function(keys):
    source = (
        SOURCE
        + """
from math import floor

class Held(NamedTuple):
    zone: Zone

@kernel
def held(it: Held) -> float:
    return floor(it.zone.bodies[0].x)
"""
    )
    edits = ("    x: float\n", "    y: float\n    x: float\n"), ("math import", "numpy import")
    assert len({keys(each)["held"] for each in (source, *(source.replace(*e) for e in edits))}) == 3
