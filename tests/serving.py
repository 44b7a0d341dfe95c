"""Real servers on loopback: in this process, or as the `teem` command."""

import re
import subprocess
import sys
import urllib.error
import urllib.request
from contextlib import asynccontextmanager, contextmanager

from server.app import Server
from server.step.realm import Realm
from tests.arena import bake, world_data

TEEM = [sys.executable, "-m", "teem"]


@asynccontextmanager
async def serving(blueprints=None, settings=None, **world):
    server = Server(Realm(blueprints or bake(world_data(**world)), 1), settings=settings)
    async with server.running("127.0.0.1", 0) as port:
        server.port, server.url = port, f"ws://127.0.0.1:{port}/ws"
        server.page = f"http://127.0.0.1:{port}/"
        yield server


@contextmanager
def serving_process(*arguments, command=TEEM, **options):
    command = [*command, "serve", "--port", "0", "--db", ":memory:", *map(str, arguments)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options) as process:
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
    return subprocess.run([*TEEM, *map(str, arguments)], capture_output=True, text=True, **options)


def fetch(port, path, method="GET"):
    request = urllib.request.Request(f"http://127.0.0.1:{port}{path}", method=method)
    try:
        response = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)
    except urllib.error.HTTPError as error:
        response = error
    with response:
        return response.status, response.headers, response.read().decode()


def metric(port, name):
    found = re.search(rf"^{re.escape(name)} (.+)$", fetch(port, "/metrics")[2], re.MULTILINE)
    return float(found[1]) if found else 0
