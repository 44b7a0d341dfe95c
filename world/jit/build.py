"""Compiling kernels into the cache, on all cores.

The work is done in forked processes. They have the very functions that this process has imported,
and the compiler's memory goes when they end. First each function is translated to bitcode, once.
Then each kernel is linked with its helpers' bitcode, and turned into machine code.
"""

import gc
import multiprocessing
import os
import signal
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager

from world.jit import code_cache
from world.jit.fingerprints import bitcode_name, machine_code_name, parts_of
from world.jit.functions import Function

MAX_PROCESSES = 16  # each needs about 300 MB, and a second to load numba
JOBS_VARIABLE = "TEEM_COMPILE_JOBS"
TRANSLATION_SHARE = 0.55  # of a whole build's time

CompileProgress = Callable[[float], None]  # gets the share that is done, starting with 0

_jobs: Sequence[Function] = ()  # in a worker


class CompileError(Exception):
    """A function cannot be compiled."""


class BuildError(OSError):
    """This machine cannot compile just now. The message is for the user."""


def build(kernels: Sequence[Function], report: CompileProgress) -> None:
    """Put the kernels' machine code into the cache."""
    try:
        code_cache.cache_folder().mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=code_cache.cache_folder()).close()
    except OSError as error:
        advice = "Set TEEM_CACHE_DIR to a writable folder."
        raise BuildError(f"cannot keep compiled code: {error}. {advice}") from error
    report(0.0)
    try:
        _build_in_workers(kernels, report)
    except BrokenProcessPool as error:
        cause = "a compiler process was killed, perhaps for lack of memory"
        raise BuildError(f"{cause}. Set {JOBS_VARIABLE}=1 to run only one at a time.") from error
    except OSError as error:
        raise BuildError(f"cannot compile: {error}") from error
    code_cache.prune()


def _build_in_workers(kernels: Sequence[Function], report: CompileProgress) -> None:
    parts = dict.fromkeys(part for kernel in kernels for part in parts_of(kernel))
    functions = [each for each in parts if not code_cache.read(bitcode_name(each))]
    jobs, split = [*functions, *kernels], TRANSLATION_SHARE * bool(functions)
    sizes = [_size([each]) for each in functions] + [_size(parts_of(each)) for each in kernels]
    stages = [
        (_translate, range(len(functions)), split),
        (_link, range(len(functions), len(jobs)), 1 - split),
    ]
    count = min(_process_count(), MAX_PROCESSES, len(jobs))
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _start_worker, (jobs,))
    # A daemonic process may have no children, lest they outlive it. These never do.
    process = multiprocessing.current_process()
    was_daemon, process.daemon = process.daemon, False
    try:
        done = 0.0
        for work, numbers, share in stages:
            total = sum(sizes[each] for each in numbers)
            largest_first = sorted(numbers, key=lambda each: -sizes[each])
            futures = {pool.submit(work, each): sizes[each] for each in largest_first}
            for future in as_completed(futures):
                future.result()
                done += share * futures[future] / total
                report(min(done, 1.0))
    finally:
        process.daemon = was_daemon
        pool.shutdown(cancel_futures=True)


def _size(functions: Sequence[Function]) -> int:
    return sum(len(each.python.__code__.co_code) for each in functions)


def _process_count() -> int:
    if wanted := os.environ.get(JOBS_VARIABLE, "").strip():
        if not (wanted.isdecimal() and int(wanted)):
            raise OSError(f"{JOBS_VARIABLE} should be a whole number from 1, not {wanted!r}")
        return int(wanted)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start_worker(jobs: Sequence[Function]) -> None:
    global _jobs
    _jobs = jobs
    for name in [name for name in os.environ if name.startswith("NUMBA_")]:
        del os.environ[name]  # they could change the code, and are not in its key
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent gets it too, and stops the pool
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    gc.freeze()
    gc.set_threshold(200_000)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _translate(number: int) -> None:
    _bitcode(_jobs[number])


def _link(number: int) -> None:
    from world.jit.compiler.back_end import to_machine_code

    kernel = _jobs[number]
    if not code_cache.read(machine_code_name(kernel)):  # another process may have got there first
        bitcodes = [*map(_bitcode, parts_of(kernel))]
        with _blaming(kernel):
            code = to_machine_code(kernel.symbol, bitcodes)
        code_cache.write(machine_code_name(kernel), code, code_cache.cache_folder())


def _bitcode(function: Function) -> bytes:
    if bitcode := code_cache.read(bitcode_name(function)):
        return bitcode
    from world.jit.compiler.back_end import to_bitcode
    from world.jit.compiler.front_end import translate

    with _blaming(function):
        bitcode = to_bitcode(translate(function), function.symbol)
    code_cache.write(bitcode_name(function), bitcode, code_cache.cache_folder())
    return bitcode


@contextmanager
def _blaming(function: Function) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # numba's errors cannot all be pickled
        raise CompileError(f"cannot compile {function.symbol}: {error}") from error
