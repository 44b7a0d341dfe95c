"""A thread for one database connection, so that no query blocks a tick."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Generic, ParamSpec, TypeVar

MAX_ASKING = 2  # queries that may be queued ahead of urgent work

Parameters = ParamSpec("Parameters")
Key = TypeVar("Key")
Result = TypeVar("Result")


class DatabaseThread:
    def __init__(self, name: str) -> None:
        self._pool, self._asking = ThreadPoolExecutor(1, name), asyncio.Semaphore(MAX_ASKING)

    async def ask(
        self,
        query: Callable[Parameters, Result],
        *args: Parameters.args,
        **kwargs: Parameters.kwargs,
    ) -> Result:
        async with self._asking:
            return await self.run_urgent(partial(query, *args, **kwargs))

    async def run_urgent(self, work: Callable[[], Result]) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._pool, work)

    async def end_with(self, work: Callable[[], object]) -> None:
        await self.run_urgent(work)
        self._pool.shutdown()


class BatchedQuery(Generic[Key, Result]):
    """A lookup by key that merges the requests made while it is busy into its next query.

    So a thousand players who reconnect at once cost a few queries rather than thousands.
    """

    def __init__(self, ask: Callable[[set[Key]], Awaitable[dict[Key, Result]]]) -> None:
        self._ask, self._keys = ask, set[Key]()
        self._next: asyncio.Task[dict[Key, Result]] | None = None
        self._turn = asyncio.Lock()

    async def among_others(self, key: Key) -> dict[Key, Result]:
        """Look up a key, and return the results of its whole batch.

        The query always begins after this call. All callers in a batch get the same dict.
        """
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
