"""Progress of navigation baking, on standard error: a bar on a terminal, otherwise log lines."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from rich.console import Console
from rich.progress import Progress, TaskID

from ai.navigation.bake.baker import BakeProgress
from server.monitoring.bake_log import log_bake_progress


@contextmanager
def bake_progress_bar() -> Iterator[BakeProgress]:
    """Yield a progress callback. The bar appears only once something uncached has to be baked."""
    with ExitStack() as stack:

        @cache
        def bar() -> tuple[Progress, TaskID]:
            progress = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
            return stack.enter_context(progress), progress.add_task("", total=1)

        def report(what: str, share: float) -> None:
            progress, task = bar()
            progress.update(task, description=f"Baking {what}", completed=share, refresh=not share)

        is_terminal = sys.stderr and sys.stderr.isatty()
        yield report if is_terminal else stack.enter_context(log_bake_progress())
