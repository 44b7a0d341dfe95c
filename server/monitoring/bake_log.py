"""Logging the progress of a long navigation bake."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

FIRST_SECONDS = 2.0  # a shorter bake logs nothing
NEXT_SECONDS = 5.0

log = logging.getLogger("teem")


@contextmanager
def log_bake_progress() -> Iterator[Callable[[str, float], None]]:
    """Yield an `ai.navigation.bake.baker.BakeProgress` callback that logs progress.

    A thread writes the log, since one call into the geometry library may last several log
    intervals.
    """
    latest, is_over = ("", 0.0), threading.Event()

    def report(what: str, share: float) -> None:
        nonlocal latest
        if not latest[0]:
            threading.Thread(target=keep_logging, name="bake log", daemon=True).start()
        latest = what, share

    def keep_logging() -> None:
        seconds = FIRST_SECONDS
        while not is_over.wait(seconds):
            (what, share), seconds = latest, NEXT_SECONDS
            facts = {"event": "baking", "piece": what, "share": round(share, 2)}
            log.info("baking %s: %.0f%%", what, 100 * share, extra=facts)

    try:
        yield report
    finally:
        is_over.set()
