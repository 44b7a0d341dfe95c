"""Delaying logins briefly while a process's set of zones changes."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class LoginGate:
    """A readers-writer lock, for many logins and one writer."""

    def __init__(self) -> None:
        self._is_open, self._is_empty, self._inside = asyncio.Event(), asyncio.Event(), 0
        self._is_open.set()
        self._is_empty.set()

    @asynccontextmanager
    async def passing(self) -> AsyncIterator[None]:
        while not self._is_open.is_set():
            await self._is_open.wait()
        self._inside += 1
        self._is_empty.clear()
        try:
            yield
        finally:
            self._inside -= 1
            if not self._inside:
                self._is_empty.set()

    @asynccontextmanager
    async def closed(self, seconds: float) -> AsyncIterator[None]:
        """Keep logins out for the block.

        Raise `TimeoutError` if those in progress take longer than `seconds`.
        """
        self._is_open.clear()
        try:
            await asyncio.wait_for(self._is_empty.wait(), seconds)
            yield
        finally:
            self._is_open.set()
