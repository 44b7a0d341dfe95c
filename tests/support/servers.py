"""A real server on loopback, in the test's own process."""

from contextlib import asynccontextmanager
from dataclasses import replace

from harness.processes import RUN_TOKEN
from server.app.game_server import GameServer
from server.common.settings import LOOPBACK, ServerSettings
from server.sim.realm import Realm
from tests.support.arena import bake, world_data


@asynccontextmanager
async def serving(templates=None, settings=None, **world):
    """Run a server, whose clients are exempt from the per-address limits."""
    settings = replace(settings or ServerSettings(), exempt=LOOPBACK, run_token=RUN_TOKEN)
    server = GameServer(Realm(templates or bake(world_data(**world)), 1), settings=settings)
    async with server.running("127.0.0.1", 0) as port:
        server.port, server.url = port, f"ws://127.0.0.1:{port}/ws"
        server.page = f"http://127.0.0.1:{port}/"
        yield server
