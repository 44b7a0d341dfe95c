"""Runs the `teem` command in a process that is forked from one with the engine loaded.

This saves each run several seconds of startup. A test of how the interpreter itself starts or exits
needs a new interpreter: use `harness.processes.spawn_teem`.
"""

import atexit
import multiprocessing
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from teem.__main__ import main

FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(["harness.preload"])


class ForkedProcess:
    """The part of `subprocess.Popen` that the tests use. stdout and stderr are text pipes."""

    def __init__(self, arguments, cwd=".", env=None):
        self.args, pipes = list(map(str, arguments)), [FORKS.Pipe(duplex=False) for _ in range(2)]
        run_args = self.args, cwd, dict(env or os.environ), [writing for _, writing in pipes]
        self._process = FORKS.Process(target=_run, args=run_args)
        self._process.start()
        self.pid = self._process.pid
        self.stdout, self.stderr = (os.fdopen(os.dup(reading.fileno())) for reading, _ in pipes)
        for reading, writing in pipes:
            reading.close()
            writing.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        self.wait()
        self.stdout.close()
        self.stderr.close()

    def send_signal(self, number):
        if self._process.is_alive():
            os.kill(self._process.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self._process.kill()

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self._process.exitcode is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self._process.exitcode


def run_forked(arguments, **options):
    """Run a `teem` command to its end, and return a `subprocess.CompletedProcess`."""
    with ThreadPoolExecutor(1) as reader, ForkedProcess(arguments, **options) as process:
        errors = reader.submit(process.stderr.read)
        outputs = process.stdout.read(), errors.result()
        return subprocess.CompletedProcess(process.args, process.wait(), *outputs)


def _run(arguments, cwd, env, outputs):
    for number, output in enumerate(outputs, 1):
        os.dup2(output.fileno(), number)
    sys.stdout = open(1, "w", closefd=False)  # noqa: SIM115 (set up for the old file)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = ["teem", *arguments]
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's `&` ignores SIGINT
    atexit._clear()
    try:
        main()
    finally:
        atexit._run_exitfuncs()  # multiprocessing skips them, and one writes the log's last lines
