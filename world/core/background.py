"""Background work on daemon threads, which never delay the process's exit."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

Result = TypeVar("Result")

_NAME = "background"


def run_in_background(work: Callable[[], Result]) -> Future[Result]:
    """Run `work` on a daemon thread, and return a future for its result.

    `asyncio.to_thread` will not do, because an executor's threads are all joined at exit.
    """
    future = Future[Result]()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, name=_NAME, daemon=True).start()
    return future


def has_background_work() -> bool:
    return any(each.name == _NAME for each in threading.enumerate())
