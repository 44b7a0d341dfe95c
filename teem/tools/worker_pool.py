"""Running many simulations on all cores."""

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

_work: list[Callable[[Any], Any]] = []  # of this process, if it is a worker


@contextmanager
def worker_pool(
    work: Callable[[Job], Result], count: int | None
) -> Iterator[Callable[[Iterable[Job]], Iterator[Result]]]:
    """Gives a `map` of `work`. The workers are forks, so they have the engine and the world."""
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
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C for all
    _work.append(work)
    Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run_job(job: Any) -> Any:
    return _work[0](job)
