"""A thread for one connection to the database, so that no query holds up a tick."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import ParamSpec, TypeVar

MAX_ASKING = 2  # queries that may stand ahead of urgent work

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


class DatabaseThread:
    def __init__(self, name: str) -> None:
        self._pool, self._asking = ThreadPoolExecutor(1, name), asyncio.Semaphore(MAX_ASKING)

    async def ask(
        self,
        query: Callable[Parameters, Result],
        *given: Parameters.args,
        **named: Parameters.kwargs,
    ) -> Result:
        async with self._asking:
            return await self.urgently(partial(query, *given, **named))

    async def urgently(self, work: Callable[[], Result]) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._pool, work)

    async def end_with(self, work: Callable[[], object]) -> None:
        await self.urgently(work)
        self._pool.shutdown()
