"""Progress of navigation baking, on standard error: a bar on a terminal, otherwise log lines."""

from collections.abc import Iterator
from contextlib import contextmanager

from ai.navigation.bake.baker import BakeProgress
from server.monitoring.bake_log import log_bake_progress
from teem.common.progress_bar import has_terminal, progress_bar


@contextmanager
def bake_progress_bar() -> Iterator[BakeProgress]:
    """Yield a progress callback. The bar appears only once something uncached has to be baked."""
    with progress_bar(is_animated=True) as update, log_bake_progress() as log:
        yield (lambda what, share: update(f"Baking {what}", share)) if has_terminal() else log
