"""Settings of the whole process, for commands that hold many connections; and how a server ends."""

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
    """Many systems start a process with 256 or 1,024 files, though they allow far more."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    most = max(MAX_FILES, sockets + 1024)
    wanted = most if hard == resource.RLIM_INFINITY else min(hard, most)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


@contextmanager
def prompt_shutdown() -> Iterator[None]:
    """Around a server's whole life. Until its loop takes SIGTERM over it has nothing to save, and
    ends at once. That takes a handler, without which a container's first process ignores it.

    A reload may still be baking at the end. The interpreter's own exit would free the libraries
    from under that thread.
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
    """Print each thread's stack on a crash in machine code, or if the running loop stands still.
    That needs no help from the interpreter, so it works whatever holds it."""
    faulthandler.enable(STDERR)
    faulthandler.dump_traceback_later(HANG_SECONDS, file=STDERR)
    asyncio.get_running_loop().call_later(HEARTBEAT_SECONDS, report_hangs)


def _stop_while_starting(*_: object) -> NoReturn:
    for helper in multiprocessing.active_children():  # of the compiler
        helper.terminate()
    # The handler may have interrupted the log, and its lock. So it is another thread that logs.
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
