"""Compiling in worker processes, tried on a small program with a cache of its own."""

import os
import subprocess
import sys

import pytest

from tests.support.paths import ROOT

pytestmark = pytest.mark.slow

MAIN = """
import sys
from helpers import value
from world.jit import Switch, kernel, load_kernels

@kernel
def common() -> int:
    return value()

@kernel
def rare() -> int:
    return 40 + common()

choose = Switch([common, rare])

@kernel
def answer(case: int) -> int:
    return choose(case)

def report(share):
    if not share:
        print("compiling")
"""


@pytest.fixture
def run(tmp_path):
    def run(value, program="load_kernels(report); print(answer(0))"):
        (tmp_path / "helpers.py").write_text(
            f"from world.jit import compiled\n@compiled\ndef value() -> int:\n    return {value}\n"
        )
        env = {**os.environ, "TEEM_CACHE_DIR": str(tmp_path / "cache"), "PYTHONPATH": str(ROOT)}
        command = [sys.executable, "-B", "-c", MAIN + program]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.run(command, cwd=tmp_path, env=env, **options).stdout.splitlines()

    return run


def machine_code(tmp_path):
    return set((tmp_path / "cache").rglob("*.o"))


def test_an_edit_to_a_helper_in_any_module_recompiles_only_the_kernel_that_copies_it(run, tmp_path):
    assert [run(1), run(1)] == [["compiling", "1"], ["1"]]
    before = machine_code(tmp_path)
    assert run(2) == ["compiling", "2"]
    assert (len(before), len(machine_code(tmp_path) - before)) == (3, 1)


def test_the_process_that_asked_never_loads_numba(run):
    assert run(1, "print(answer(1), 'numba' in sys.modules)") == ["41 False"]


def test_an_unused_case_is_compiled_only_if_it_is_called_after_all(run, tmp_path):
    start = "print(load_kernels(unused=[rare]), answer({}))"
    assert run(1, start.format(0)) == ["False 1"] and len(machine_code(tmp_path)) == 2
    assert run(1, start.format(1)) == ["False 41"]
    assert run(1, start.format(1)) == ["True 41"]


def test_a_worker_of_a_process_pool_can_compile(run):
    program = (
        "import multiprocessing\n"
        "def job(): return answer(0)\n"
        "print(multiprocessing.get_context('fork').Pool(1).apply(job))"
    )
    assert run(7, program) == ["7"]


def test_a_value_that_does_not_fit_its_annotation_is_an_error_with_its_place(run):
    text = "\n".join(run(1.5))
    assert "cannot compile helpers.value" in text and "the annotation is int64" in text
    assert 'helpers.py", line 4' in text


def test_damaged_machine_code_is_compiled_again_and_never_run(run, tmp_path):
    number = 0x12345678
    run(number)
    file, constant = max(machine_code(tmp_path)), number.to_bytes(4, "little")
    file = next((each for each in machine_code(tmp_path) if constant in each.read_bytes()), file)
    data = file.read_bytes()
    file.write_bytes(data.replace(constant, bytes(4)) if constant in data else data[:-9])
    warning = f"{file} is damaged, and will be compiled again"
    assert run(number) == [warning, "compiling", str(number)]


@pytest.mark.parametrize(
    ("value", "problem"),
    [
        ("int(math.ldexp(1.5, number))", "only numba's own runtime has"),
        ("int(COLUMN[number])", "a large or strided array"),
    ],
)
def test_code_that_would_work_only_in_the_compilers_process_is_refused(run, value, problem):
    program = (
        "import math, numpy\nCOLUMN = numpy.arange(20.0).reshape(10, 2)[:, 1]\n"
        f"@kernel\ndef risky(number: int) -> int:\n    return {value}\nprint(risky(1))"
    )
    last = run(1, program)[-1]
    assert "cannot compile __main__.risky" in last and problem in last


def test_a_killed_worker_is_reported_with_what_to_try(run):
    program = (
        "import os\nfrom world.jit import build\n"
        "build._bitcode = lambda function: os._exit(9)\nanswer(0)"
    )
    assert run(1, program)[-1].endswith("Set TEEM_COMPILE_JOBS=1 to run only one at a time.")


def test_a_case_that_cannot_be_compiled_late_raises_in_its_caller(run):
    program = (
        "import os\nload_kernels(unused=[rare])\nos.environ['TEEM_CACHE_DIR'] = os.devnull\n"
        "try: answer(1)\nexcept OSError as error: print(error)"
    )
    logged, printed = run(1, program)
    assert "cannot keep compiled code" in logged and printed == "a kernel cannot be loaded"
