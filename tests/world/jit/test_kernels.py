import copy
import os
import shutil
import subprocess
import sys

import pytest

from tests.support.arena import Arena
from tests.support.paths import ROOT
from world.jit import Row, Table, Tables, kernel, new_table
from world.jit.code_cache import CacheFile


class Cell(Row):
    weight: float


class Leaf(Tables):
    cells: Table[Cell]


class Tree(Tables):
    leaves: tuple[Leaf, ...]


@kernel
def weight_at(tree: Tree, leaf: int, cell: int) -> float:
    return tree.leaves[leaf].cells[cell].weight


def test_kernels_see_pythons_writes_and_are_bounds_checked_under_test():
    tree = Tree(leaves=(Leaf(cells=new_table(Cell, 1)), Leaf(cells=new_table(Cell, 3))))
    tree.leaves[1].cells[2].weight = 7.5
    assert weight_at(tree, 1, 2) == 7.5
    for leaf, cell in ((0, 1), (2, 0)):
        with pytest.raises(IndexError):
            weight_at(tree, leaf, cell)


def test_a_table_of_the_wrong_type_is_refused():
    with pytest.raises(TypeError, match="cells is not a contiguous"):
        Leaf(cells=new_table(int, 3))


def test_tables_cannot_be_copied_into_pointing_at_anothers_memory():
    with pytest.raises(TypeError, match="take a snapshot"):
        copy.deepcopy(Arena().tables)


@pytest.fixture
def run(tmp_path):
    """Starts a small engine with a cache of its own, whose kernel gives that number."""
    shutil.copytree(ROOT / "world" / "jit", tmp_path / "world" / "jit")
    shutil.copy(ROOT / "world" / "cache_dir.py", tmp_path / "world")
    (tmp_path / "world" / "__init__.py").touch()
    (tmp_path / "world" / "caller.py").write_text(
        "from world.callee import value\nfrom world.jit import kernel, load_kernels\n"
        "@kernel\ndef answer() -> int:\n    return value()\n"
        "load_kernels(lambda: print('compiling'))\nprint(answer())\n"
    )

    def run(number):
        (tmp_path / "world" / "callee.py").write_text(
            f"from world.jit import compiled\n@compiled\ndef value():\n    return {number}\n"
        )
        env = {**os.environ, "TEEM_CACHE_DIR": str(tmp_path / "cache")}
        command = [sys.executable, "-B", "-c", "import world.caller"]
        options = {"cwd": tmp_path, "env": env, "text": True, "stderr": subprocess.STDOUT}
        return subprocess.check_output(command, **options).splitlines()

    return run


def test_an_edit_to_a_callee_in_another_file_is_recompiled_and_nothing_else_is(run):
    assert [run(1), run(1), run(2)] == [["compiling", "1"], ["1"], ["compiling", "2"]]


def test_damaged_machine_code_is_compiled_again_and_never_run(run, tmp_path):
    number = 0x12345678
    run(number)
    (file,) = (each for each in (tmp_path / "cache").rglob("*") if each.is_file())
    data, constant = file.read_bytes(), number.to_bytes(4, "little")
    file.write_bytes(data.replace(constant, bytes(4)) if constant in data else data[:-9])
    warning = f"{file} is damaged, and will be compiled again"
    assert run(number) == [warning, "compiling", str(number)]


def test_no_damage_to_a_cached_kernel_goes_unseen(tmp_path):
    (tmp_path / "other").mkdir()
    file, other = CacheFile(tmp_path), CacheFile(tmp_path / "other")
    for each in (file, other):
        each.write(b"machine code")
    whole = file.path.read_bytes()
    assert file.read() == b"machine code"
    cut = [whole[:at] for at in range(len(whole))]
    flipped = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in range(len(whole))]
    for damaged in (*cut, *flipped, whole + b"\0", bytes(len(whole)), other.path.read_bytes()):
        file.path.write_bytes(damaged)
        assert file.read() is None and not file.path.exists()
