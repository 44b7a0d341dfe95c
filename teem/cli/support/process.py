"""Process-wide setup for long-running commands: file limits, shutdown and hang reports."""

import asyncio
import faulthandler
import logging
import multiprocessing
import os
import resource
import signal
import sys
from collections.abc import Iterator
from concurrent.futures import wait
from contextlib import contextmanager, suppress
from typing import NoReturn

from world.core.background import has_background_work, run_in_background

MAX_FILES = 24_576
STDERR = 2
HANG_SECONDS = 15
HEARTBEAT_SECONDS = 1
FINAL_LOG_SECONDS = 2

log = logging.getLogger("teem")


def raise_file_limit(sockets: int = 0) -> None:
    """Raise the open-file limit. Many systems default to 256 or 1,024 but allow far more."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    most = max(MAX_FILES, sockets + 1024)
    wanted = most if hard == resource.RLIM_INFINITY else min(hard, most)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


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


def report_hangs() -> None:
    """Print every thread's stack on a crash in machine code, or if the event loop stalls.

    `faulthandler` needs no help from the interpreter, so this works whatever is blocking it.
    """
    faulthandler.enable(STDERR)
    faulthandler.dump_traceback_later(HANG_SECONDS, file=STDERR)
    asyncio.get_running_loop().call_later(HEARTBEAT_SECONDS, report_hangs)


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
