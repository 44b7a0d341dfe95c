"""Work on a thread that nothing has to wait for, not even the end of the process."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

Result = TypeVar("Result")

_NAME = "background"


def run_in_background(work: Callable[[], Result]) -> Future[Result]:
    """An executor's threads, as behind `asyncio.to_thread`, are all joined at the exit."""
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
