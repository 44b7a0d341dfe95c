"""`teem serve`."""

import asyncio
import gc
import logging
import secrets
import signal
import sys
from pathlib import Path

import uvloop

from server.app import Server
from server.step.realm import Realm
from teem.cli.process import allow_many_connections
from teem.cli.watching import reload_on_edits
from teem.cli.worlds import find_world, load_world

log = logging.getLogger("teem")


def serve_world(world: str, host: str, port: int, seed: int | None, watch: bool) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    log.setLevel(logging.INFO)
    # It would log a traceback for every port scan and half-made connection.
    logging.getLogger("websockets.server").addFilter(lambda record: "handshake" not in record.msg)
    allow_many_connections()
    seed = secrets.randbelow(2**32) if seed is None else seed
    server = Server(Realm(load_world(world), seed))
    gc.collect()
    gc.freeze()  # the compiler's objects would make each full collection outlast a tick
    gc.set_threshold(2000)  # while ticking, many short pauses are better than a few long ones
    try:
        uvloop.run(
            _run_until_signalled(server, host, port, seed, find_world(world) if watch else None)
        )
    except OSError as error:
        sys.exit(f"cannot listen on {host}:{port}: {error.strerror}")


async def _run_until_signalled(
    server: Server, host: str, port: int, seed: int, watched: Path | None
) -> None:
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with server.running(host, port) as port:
        realm, address = server.realm, f"[{host}]" if ":" in host else host
        log.info("world %r: %d mobs, seed %d", realm.spec.name, realm.total("mobs"), seed)
        log.info("listening on ws://%s:%d/ws", address, port)
        await (reload_on_edits(server, watched, stop) if watched else stop.wait())
    log.info("stopped at tick %d", realm.zones[0].tick)
