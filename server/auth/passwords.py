"""Hashing passwords with Argon2id, in a thread pool with a bounded queue."""

import asyncio
import os
import unicodedata
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError

from protocol.wire import ProtocolError

MAX_WAITING = 128
MAX_THREADS = 4

Result = TypeVar("Result")

# OWASP's minimum setting: 19 MiB and two passes. One lane, so that a hash takes one core.
_HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


class PasswordHashPool:
    def __init__(self) -> None:
        threads = min(max((os.cpu_count() or 1) - 1, 1), MAX_THREADS)  # the tick keeps a core
        self._pool = ThreadPoolExecutor(threads, "passwords")
        self.waiting = 0

    async def hashed(self, password: str) -> str:
        return await self._run_in_pool(lambda: _HASHER.hash(_normalise(password)))

    async def verify(self, password: str, hashed: str) -> bool:
        try:
            return await self._run_in_pool(lambda: _HASHER.verify(hashed, _normalise(password)))
        except VerifyMismatchError:
            return False

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    async def _run_in_pool(self, work: Callable[[], Result]) -> Result:
        if self.waiting >= MAX_WAITING:
            raise ProtocolError("busy", "too many are logging in; try again shortly")
        self.waiting += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._pool, work)
        finally:
            self.waiting -= 1


def _normalise(password: str) -> str:
    """Normalise to NFKC, since two keyboards may encode the same letter differently."""
    return unicodedata.normalize("NFKC", password)
