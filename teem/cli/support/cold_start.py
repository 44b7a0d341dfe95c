"""A server's start when its kernels have yet to be compiled."""

import logging
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ai.compiler.world_compiler import WorldCompiler
from server.sim.template.word_usage import unused_word_kernels
from server.web.starting_page import StartingPage
from teem.cli.support.links import page_link
from teem.cli.support.worlds import exit_on_build_errors
from teem.common.compile_progress import compile_progress_bar
from world.jit import load_kernels

NICENESS = 10

log = logging.getLogger("teem")


class ColdStart:
    """Compiles what the world uses behind a "starting" page, and the rest once the world runs.

    If every kernel is cached, this only loads them.
    """

    def __init__(self, host: str, port: int) -> None:
        self.port = port  # once the page has listened, never 0
        self._host, self._is_whole = host, True
        self._page: StartingPage | None = None

    def load_kernels(self, compiler: WorldCompiler) -> None:
        def report(share: float) -> None:
            if not share and not self._page:
                self._open_page()
            if self._page:
                self._page.share = share
            show(share)

        with exit_on_build_errors(), compile_progress_bar() as show:
            self._is_whole = load_kernels(report, unused_word_kernels(compiler))

    def close_page(self) -> None:
        if self._page:
            self._page.close()
            self._page = None

    @contextmanager
    def compiling_the_rest(self) -> Iterator[None]:
        """Compile the unused words in the background, so that a hot reload finds them ready."""
        if self._is_whole:
            yield
            return
        command, quiet = [sys.executable, "-P", "-m", "teem", "compile"], subprocess.DEVNULL
        with subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet) as process:
            os.setpriority(os.PRIO_PROCESS, process.pid, NICENESS)
            try:
                yield
            finally:
                process.terminate()

    def _open_page(self) -> None:
        with suppress(OSError):  # the server reports a port that is still in use by then
            self._page = StartingPage(self._host, self.port)
            self.port = self._page.port
            link = page_link(self._host, self.port)
            log.info("starting at %s", link, extra={"event": "starting", "url": link})
