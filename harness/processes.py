"""Running the `teem` command, and reading a server's HTTP pages and metrics."""

import re
import subprocess
import sys
import urllib.error
import urllib.request
from contextlib import contextmanager

from harness.forkserver import ForkedProcess, run_forked
from teem.client.local_token import find_local_server

TEEM = [sys.executable, "-m", "teem"]
RUN_TOKEN = "of a server in this process"


def spawn_teem(arguments, **options):
    """Start a `teem` command in a new interpreter, for cases that `ForkedProcess` cannot cover."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*TEEM, *map(str, arguments)], text=True, **pipes, **options)


@contextmanager
def serving_process(*arguments, start=ForkedProcess, **options):
    """Run `teem serve`, and yield its process, with `url`, `port` and `log_text` (so far) set."""
    with start(["serve", "--port", 0, "--db", ":memory:", *arguments], **options) as process:
        try:
            log_text = ""
            while not (found := re.search(r"ws://127.0.0.1:(\d+)/ws", log_text)):
                line = process.stderr.readline()
                assert line, log_text
                log_text += line
            process.url, process.port, process.log_text = found[0], int(found[1]), log_text
            yield process
        finally:
            process.kill()


def teem(*arguments, **options):
    return run_forked(arguments, **options)


def fetch(port, path, method="GET"):
    """Make an authorised request to a local server. Return the status, headers and body."""
    url = f"http://127.0.0.1:{port}{path}"
    token = local.token if (local := find_local_server(url)) else RUN_TOKEN
    request = urllib.request.Request(url, None, {"Authorization": f"Bearer {token}"}, method=method)
    try:
        response = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)
    except urllib.error.HTTPError as error:
        response = error
    with response:
        return response.status, response.headers, response.read().decode()


def metric(port, name):
    """Return a metric's value, or 0 if the server does not report it."""
    found = re.search(rf"^{re.escape(name)} (.+)$", fetch(port, "/metrics")[2], re.MULTILINE)
    return float(found[1]) if found else 0
