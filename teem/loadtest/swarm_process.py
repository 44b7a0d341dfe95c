"""Runs a swarm in a child process, behind the same interface as `Swarm`."""

import asyncio
import multiprocessing
import os
from multiprocessing.connection import Connection
from typing import Any

import uvloop

from teem.loadtest.stats import LoadStats
from teem.loadtest.swarm import Swarm, SwarmConfig


class GeneratorError(Exception):
    pass


class SwarmProcess:
    def __init__(self, config: SwarmConfig) -> None:
        """Fork, so the child has the user's behaviour loaded. Call before any event loop runs."""
        context = multiprocessing.get_context("fork")
        self._pipe, theirs = context.Pipe()
        context.Process(
            target=_process_main, args=(config, theirs, self._pipe), daemon=True
        ).start()
        theirs.close()

    async def add(self, numbers: range) -> None:
        await self._call("add", numbers)

    async def count(self) -> LoadStats:
        stats: LoadStats = await self._call("count")
        return stats

    async def end(self) -> LoadStats:
        stats: LoadStats = await self._call("end")
        return stats

    async def _call(self, *call: object) -> Any:
        try:
            self._pipe.send(call)
            return await asyncio.to_thread(self._pipe.recv)
        except (EOFError, OSError):
            raise GeneratorError("one of the load generator's processes has died") from None


def _process_main(config: SwarmConfig, pipe: Connection, parents_end: Connection) -> None:
    os.setsid()  # leave the process group, since the parent handles signals
    parents_end.close()
    uvloop.run(_serve_calls(config, pipe))


async def _serve_calls(config: SwarmConfig, pipe: Connection) -> None:
    swarm, name = Swarm(config), ""
    try:
        while name != "end":
            name, *arguments = await asyncio.to_thread(pipe.recv)
            pipe.send(await getattr(swarm, name)(*arguments))
    except (EOFError, OSError):  # the parent has died
        await swarm.end()
