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
    """The command in a new interpreter, where `ForkedProcess` will not do."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*TEEM, *map(str, arguments)], text=True, **pipes, **options)


@contextmanager
def serving_process(*arguments, start=ForkedProcess, **options):
    with start(["serve", "--port", 0, "--db", ":memory:", *arguments], **options) as process:
        try:
            told = ""
            while not (found := re.search(r"ws://127.0.0.1:(\d+)/ws", told)):
                line = process.stderr.readline()
                assert line, told
                told += line
            process.url, process.port, process.told = found[0], int(found[1]), told
            yield process
        finally:
            process.kill()


def teem(*arguments, **options):
    return run_forked(arguments, **options)


def fetch(port, path, method="GET"):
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
    found = re.search(rf"^{re.escape(name)} (.+)$", fetch(port, "/metrics")[2], re.MULTILINE)
    return float(found[1]) if found else 0
