"""A progress bar on standard error, which appears at its first update."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any


def has_terminal() -> bool:
    return bool(sys.stderr and sys.stderr.isatty())


@contextmanager
def progress_bar(is_animated: bool) -> Iterator[Callable[[str, float], None]]:
    """Yield `update(title, share)`. An animated bar has a thread, so do not fork under it."""
    with ExitStack() as stack:

        @cache
        def bar() -> Any:
            from rich.console import Console  # few starts show a bar, and this is slow to import
            from rich.progress import Progress

            progress = Progress(
                console=Console(stderr=True),
                auto_refresh=is_animated,
                transient=True,
                redirect_stdout=False,
            )
            return stack.enter_context(progress), progress.add_task("", total=1)

        def update(title: str, share: float) -> None:
            progress, task = bar()
            is_drawn = not (is_animated and share)
            progress.update(task, description=title, completed=share, refresh=is_drawn)

        yield update
