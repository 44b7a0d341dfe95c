"""A thread for one connection to the database, so that no query holds up a tick."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Generic, ParamSpec, TypeVar

MAX_ASKING = 2  # queries that may stand ahead of urgent work

Parameters = ParamSpec("Parameters")
Key = TypeVar("Key")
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
            return await self.run_urgent(partial(query, *given, **named))

    async def run_urgent(self, work: Callable[[], Result]) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._pool, work)

    async def end_with(self, work: Callable[[], object]) -> None:
        await self.run_urgent(work)
        self._pool.shutdown()


class BatchedQuery(Generic[Key, Result]):
    """A query for one key. Those that are asked while it is busy go together in the next, so a
    zone's thousand players who come back at once cost a few queries, and not thousands."""

    def __init__(self, ask: Callable[[set[Key]], Awaitable[dict[Key, Result]]]) -> None:
        self._ask, self._keys = ask, set[Key]()
        self._next: asyncio.Task[dict[Key, Result]] | None = None
        self._turn = asyncio.Lock()

    async def among_others(self, key: Key) -> dict[Key, Result]:
        """The query always begins after the call. All its callers get the one dict."""
        self._keys.add(key)
        if not self._next:
            self._next = asyncio.create_task(self._ask_for_all())
            self._next.add_done_callback(lambda task: task.cancelled() or task.exception())
        return await asyncio.shield(self._next)

    async def get(self, key: Key) -> Result | None:
        return (await self.among_others(key)).get(key)

    async def _ask_for_all(self) -> dict[Key, Result]:
        async with self._turn:
            keys, self._keys, self._next = self._keys, set(), None
            return await self._ask(keys)
