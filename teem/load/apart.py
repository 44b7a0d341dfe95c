"""A swarm in a process of its own, which is used as one in this process is."""

import asyncio
import multiprocessing
import os
from multiprocessing.connection import Connection
from typing import Any

import uvloop

from teem.load.swarm import Swarm, Troupe
from teem.load.tally import Tally


class GeneratorError(Exception):
    pass


class SwarmApart:
    def __init__(self, troupe: Troupe) -> None:
        """Before any event loop runs, since it forks: so it has the user's behaviour as loaded."""
        context = multiprocessing.get_context("fork")
        self._pipe, theirs = context.Pipe()
        context.Process(target=_begin, args=(troupe, theirs, self._pipe), daemon=True).start()
        theirs.close()

    async def add(self, numbers: range) -> None:
        await self._call("add", numbers)

    async def count(self) -> Tally:
        tally: Tally = await self._call("count")
        return tally

    async def end(self) -> Tally:
        tally: Tally = await self._call("end")
        return tally

    async def _call(self, *call: object) -> Any:
        try:
            self._pipe.send(call)
            return await asyncio.to_thread(self._pipe.recv)
        except (EOFError, OSError):
            raise GeneratorError("one of the load generator's processes has died") from None


def _begin(troupe: Troupe, pipe: Connection, parents_end: Connection) -> None:
    os.setsid()  # the parent answers its group's signals for all
    parents_end.close()
    uvloop.run(_answer(troupe, pipe))


async def _answer(troupe: Troupe, pipe: Connection) -> None:
    swarm, name = Swarm(troupe), ""
    try:
        while name != "end":
            name, *arguments = await asyncio.to_thread(pipe.recv)
            pipe.send(await getattr(swarm, name)(*arguments))
    except (EOFError, OSError):  # the parent has died
        await swarm.end()
