"""A client of the inspector's websocket, with no browser."""

import asyncio
import json
from contextlib import asynccontextmanager
from functools import cache
from itertools import count

from websockets.asyncio.client import connect

from server.inspector.replay_viewer import serve_replay
from server.sim.template.zone_template import bake_world, check_world
from tests.support.net.clients import TIMEOUT_SECONDS, TOKEN
from tests.support.paths import ROOT

EVERYWHERE = [-1e6, -1e6, 1e6, 1e6]


class RequestFailed(Exception):
    pass


class InspectorClient:
    def __init__(self, socket, about):
        self.socket, self.about, self._sequences = socket, about, count()

    async def ask(self, request, /, **arguments):
        await self.socket.send(json.dumps([request, next(self._sequences), arguments]))
        outcome, _, result = json.loads(await asyncio.wait_for(self.socket.recv(), TIMEOUT_SECONDS))
        if outcome != "done":
            raise RequestFailed(result)
        return result

    async def look(self, picked=None, overlays="", box=EVERYWHERE, zone=""):
        return await self.ask("look", zone=zone, box=box, picked=picked, overlays=overlays)

    async def look_until(self, condition, *args, **kwargs):
        async with asyncio.timeout(TIMEOUT_SECONDS):
            while not condition(frame := await self.look(*args, **kwargs)):  # noqa: ASYNC110
                await asyncio.sleep(0.01)
        return frame

    async def find(self, who, zone=""):
        return (await self.ask("find", zone=zone, who=who))["key"]

    async def shapes(self, overlay, picked=None, **more):
        return (await self.look(picked, overlay, **more))["drawings"][overlay]["shapes"]


def socket_to(port):
    url = f"ws://127.0.0.1:{port}/inspect/ws"
    return connect(url, subprotocols=["teem.json"], proxy=None, max_size=None)


@asynccontextmanager
async def inspecting(port):
    async with socket_to(port) as socket:
        await socket.send(json.dumps(["hello", {"token": TOKEN}]))
        name, about = json.loads(await socket.recv())
        assert name == "welcome"
        yield InspectorClient(socket, about)


@asynccontextmanager
async def inspecting_replay(source):
    async with serve_replay(source, TOKEN, "127.0.0.1", 0) as port, inspecting(port) as inspector:
        await inspector.look_until(lambda frame: frame["winding"] is None)
        yield inspector


@cache
def shipped(name):
    return bake_world(check_world(ROOT / "maps" / name))


def places(frame):
    bodies = frame["bodies"]
    return {
        n: (x / 100, y / 100)
        for n, x, y in zip(bodies["id"], bodies["x"], bodies["y"], strict=True)
    }


def rows(shape, width):
    numbers = [each / 100 for each in shape["numbers"]]
    return [tuple(numbers[n : n + width]) for n in range(0, len(numbers), width)]
