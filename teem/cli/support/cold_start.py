"""A server's start when its kernels have yet to be compiled."""

import logging
import os
import subprocess
import sys
import threading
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
        process = subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=subprocess.PIPE)
        try:
            threading.Thread(target=_log_failure, args=[process], daemon=True).start()
            with suppress(OSError):  # the server may have an even lower priority already
                os.setpriority(os.PRIO_PROCESS, process.pid, max(NICENESS, os.nice(0)))
            yield
        finally:
            process.terminate()

    def _open_page(self) -> None:
        try:
            self._page = StartingPage(self._host, self.port)
        except OSError as error:
            message = "cannot listen on %s:%d yet, and will try again after compiling: %s"
            log.warning(message, self._host, self.port, error.strerror, extra={"event": "starting"})
            return
        self.port = self._page.port
        link = page_link(self._host, self.port)
        log.info("starting at %s", link, extra={"event": "starting", "url": link})


def _log_failure(process: subprocess.Popen[bytes]) -> None:
    output = process.communicate()[1].decode(errors="replace")
    if process.returncode > 0:
        cause = output.strip().rpartition("\n")[2]
        message = "the words that the world does not use are not compiled: %s"
        log.warning(message, cause, extra={"event": "compile_failed"})
