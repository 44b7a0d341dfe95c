"""Progress of compiling the kernels, on standard error: a bar on a terminal, otherwise lines."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from teem.common.progress_bar import has_terminal, progress_bar
from world.jit import CompileProgress

NOTICE = "Compiling the engine, which is needed only once"
LINE_PERCENT = 25  # between lines, if standard error is not a terminal

log = logging.getLogger("teem")


@contextmanager
def compile_progress_bar() -> Iterator[CompileProgress]:
    """Yield a progress callback. Nothing is shown unless something has to be compiled."""
    with progress_bar(is_animated=False) as update:

        @cache  # so that each figure is shown once
        def show(percent: int) -> None:
            if has_terminal():
                update(NOTICE, percent / 100)
            elif log.isEnabledFor(logging.INFO):  # a server's log may have to be JSON
                facts = {"event": "compiling", "share": percent / 100}
                log.info("%s: %d%%", NOTICE, percent, extra=facts)
            else:
                print(f"{NOTICE}: {percent}%", file=sys.stderr, flush=True)

        step = 1 if has_terminal() else LINE_PERCENT
        yield lambda share: show(min(int(100 * share), 99) // step * step)
