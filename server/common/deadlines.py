"""Waiting for an event until a deadline."""

import asyncio
import time
from contextlib import suppress


async def wait_until(event: asyncio.Event, deadline: float) -> None:
    """Wait until `event` is set or the monotonic clock reaches `deadline`."""
    with suppress(TimeoutError):
        async with asyncio.timeout(deadline - time.monotonic()):
            await event.wait()
