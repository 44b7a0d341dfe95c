"""Progress of compiling the kernels, on standard error: a bar on a terminal, otherwise lines."""

import logging
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

    from world.jit import CompileProgress

NOTICE = "Compiling the engine, which is needed only once"
LINES = 4  # printed over a whole build, if standard error is not a terminal

log = logging.getLogger("teem")


@contextmanager
def compile_progress_bar() -> Iterator["CompileProgress"]:
    """Yield a progress callback. Nothing is shown unless something has to be compiled."""
    with ExitStack() as stack:

        @cache
        def bar() -> tuple["Progress", "TaskID"]:
            from rich.console import Console
            from rich.progress import Progress

            # Without a thread that refreshes it, since the compiler forks.
            progress = Progress(
                console=Console(stderr=True),
                auto_refresh=False,
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            return stack.enter_context(progress), progress.add_task(NOTICE, total=100)

        @cache
        def show(percent: int) -> None:
            if is_terminal:
                progress, task = bar()
                progress.update(task, completed=percent, refresh=True)
            elif log.isEnabledFor(logging.INFO):  # a server's log may have to be JSON
                facts = {"event": "compiling", "share": percent / 100}
                log.info("%s: %d%%", NOTICE, percent, extra=facts)
            else:
                print(f"{NOTICE}: {percent}%", file=sys.stderr, flush=True)

        is_terminal = sys.stderr and sys.stderr.isatty()
        step = 1 if is_terminal else 100 // LINES
        yield lambda share: show(min(int(100 * share), 99) // step * step)
