"""Stopping a server on SIGTERM or Ctrl-C. The last save is in `server.app.game_server`."""

import asyncio
import logging
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import contextmanager, suppress
from typing import NoReturn

from world.core.background import has_background_work, run_in_background

FINAL_LOG_SECONDS = 2

log = logging.getLogger("teem")


def stop_on_signals(stop: Callable[[], None]) -> None:
    """Have the running event loop call `stop` on SIGTERM or SIGINT."""
    for number in signal.SIGTERM, signal.SIGINT:
        asyncio.get_running_loop().add_signal_handler(number, stop)


@contextmanager
def prompt_shutdown() -> Iterator[None]:
    """Wrap a server's whole life, so that it exits promptly both during startup and at the end.

    Until the event loop takes over SIGTERM, there is nothing to save, so the signal exits at once.
    That needs a handler, because a container's first process otherwise ignores SIGTERM.

    A reload may still be baking at the end. A normal interpreter exit would free libraries that its
    thread is using, so the process then exits directly.
    """
    signal.signal(signal.SIGTERM, _stop_while_starting)
    status = 1
    try:
        yield
        status = 0
    except Exception:
        if has_background_work():
            log.exception("the server has failed", extra={"event": "failed"})
        raise
    finally:
        if has_background_work():
            _exit_now(status)


def _stop_while_starting(*_: object) -> NoReturn:
    for helper in multiprocessing.active_children():  # the compiler's worker processes
        helper.terminate()
    # The signal may have arrived while the log's lock was held, so log from another thread.
    ending = run_in_background(_log_early_stop)
    wait([ending], FINAL_LOG_SECONDS)
    os._exit(0)


def _log_early_stop() -> None:
    log.info("stopped while starting", extra={"event": "stopped"})
    logging.shutdown()


def _exit_now(status: int) -> NoReturn:
    logging.shutdown()
    with suppress(OSError):
        sys.stdout.flush()
    os._exit(status)
