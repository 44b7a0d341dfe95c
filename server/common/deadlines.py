"""TODO."""

import asyncio
import time
from contextlib import suppress


async def wait_until(event: asyncio.Event, deadline: float) -> None:
    """Wait for it, but not past that time on the monotonic clock."""
    with suppress(TimeoutError):
        async with asyncio.timeout(deadline - time.monotonic()):
            await event.wait()
