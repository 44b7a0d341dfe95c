"""A process pool for running many simulations on all cores."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from threading import Thread
from typing import Any, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

_work: list[Callable[[Any], Any]] = []  # in a worker process, the function that it runs


@contextmanager
def worker_pool(
    work: Callable[[Job], Result], count: int | None
) -> Iterator[Callable[[Iterable[Job]], Iterator[Result]]]:
    """Yield a parallel `map` of `work`. Workers are forked, so they inherit the loaded world."""
    if count == 1:
        yield lambda jobs: map(work, jobs)
        return
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _init_worker, (work,))
    try:
        yield lambda jobs: pool.map(_run_job, jobs)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        for worker in multiprocessing.active_children():
            worker.terminate()


def _init_worker(work: Callable[[Any], Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    _work.append(work)
    Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run_job(job: Any) -> Any:
    return _work[0](job)
