"""The `teem` command in a process of its own, forked from one that has loaded the engine.

That spares each run the seconds of a start. A test of how the interpreter itself starts or ends
needs a new one, from `subprocess`.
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
    """As much of `subprocess.Popen` as the tests use. Both outputs are pipes of text."""

    def __init__(self, arguments, cwd=".", env=None):
        self.args, pipes = list(map(str, arguments)), [FORKS.Pipe(duplex=False) for _ in range(2)]
        given = self.args, cwd, dict(env or os.environ), [writing for _, writing in pipes]
        self._process = FORKS.Process(target=_run, args=given)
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
    with ThreadPoolExecutor(1) as reader, ForkedProcess(arguments, **options) as process:
        errors = reader.submit(process.stderr.read)
        outputs = process.stdout.read(), errors.result()
        return subprocess.CompletedProcess(process.args, process.wait(), *outputs)


def _run(arguments, cwd, env, outputs):
    for number, output in enumerate(outputs, 1):
        os.dup2(output.fileno(), number)
    sys.stdout = open(1, "w", closefd=False)  # noqa: SIM115 (the old one knew another file)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = ["teem", *arguments]
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's `&` has it ignored
    atexit._clear()
    try:
        main()
    finally:
        atexit._run_exitfuncs()  # multiprocessing skips them, and one writes the log's last lines
