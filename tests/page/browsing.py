"""For tests that drive the page."""

import asyncio

from playwright.async_api import expect

PATIENCE = 30

expect.set_options(timeout=1000 * PATIENCE)


async def until(page, script):
    """Gives the script's value, once that is true. Playwright's own wait needs `eval`, which the
    page's policy forbids."""
    async with asyncio.timeout(PATIENCE):
        while not (value := await page.evaluate(script)):  # noqa: ASYNC110
            await asyncio.sleep(0.05)
    return value
