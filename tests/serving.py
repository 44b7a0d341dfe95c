"""Real servers on loopback: in this process, or as the `teem` command."""

import re
import socket
import subprocess
import sys
import urllib.error
import urllib.request
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress
from dataclasses import replace

from server.app import GameServer
from server.settings import LOOPBACK, ServerSettings
from server.step.realm import Realm
from teem.tokens import find_local_server
from tests.arena import bake, world_data
from tests.forking import ForkedProcess, run_forked

TEEM = [sys.executable, "-m", "teem"]
RUN_TOKEN = "of a server in this process"


@asynccontextmanager
async def serving(templates=None, settings=None, **world):
    """Its clients are exempt from the limits by address."""
    settings = replace(settings or ServerSettings(), exempt=LOOPBACK, run_token=RUN_TOKEN)
    server = GameServer(Realm(templates or bake(world_data(**world)), 1), settings=settings)
    async with server.running("127.0.0.1", 0) as port:
        server.port, server.url = port, f"ws://127.0.0.1:{port}/ws"
        server.page = f"http://127.0.0.1:{port}/"
        yield server


def _reserved_ports():
    """Blocks of ports that no other process takes from. A UDP socket on the first is the lock."""
    with ExitStack() as locks:
        for first in range(12_000, 32_700, 100):
            lock = locks.enter_context(socket.socket(type=socket.SOCK_DGRAM))
            try:
                lock.bind(("127.0.0.1", first))
            except OSError:
                lock.close()
            else:
                yield from range(first, first + 100)


_PORTS = _reserved_ports()


def free_port():
    """For a server that must come back on the same one. It is below those that the system gives
    to clients and to port 0, so none of them can take it meanwhile."""
    for port in _PORTS:
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise OSError("no port is free")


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
