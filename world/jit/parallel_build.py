"""Compilation on several cores. Workers write to the cache, and the parent loads from it."""

import gc
import multiprocessing
import os
import signal
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

MAX_PROCESSES = 4  # each needs some 400 MB, and compiles the small shared functions again


def run_in_processes(jobs: Sequence[Callable[[], None]]) -> None:
    """Run the jobs in this process and in forked workers.

    Neighbouring jobs share much of their code, so each process starts on its own part of the list.
    """
    context, count = multiprocessing.get_context("fork"), min(os.cpu_count() or 1, MAX_PROCESSES)
    taken = context.RawArray("b", len(jobs))  # no lock: at worst a job is done twice
    firsts = [len(jobs) * number // count for number in range(1, min(count, len(jobs)))]
    workers = [
        context.Process(target=_run_worker, args=(jobs, taken, first), daemon=True)
        for first in firsts
    ]
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000)  # the compiler makes many objects, and keeps most
    try:
        for worker in workers:
            worker.start()
        _run_jobs(jobs, taken, 0)
        for worker in workers:
            worker.join()
    finally:
        gc.set_threshold(*thresholds)


def _run_worker(jobs: Sequence[Callable[[], None]], taken: Any, first: int) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    with suppress(Exception):  # the parent will hit the same error, and report it
        _run_jobs(jobs, taken, first)


def _run_jobs(jobs: Sequence[Callable[[], None]], taken: Any, first: int) -> None:
    for index in (*range(first, len(jobs)), *reversed(range(first))):
        if not taken[index]:
            taken[index] = 1
            jobs[index]()
