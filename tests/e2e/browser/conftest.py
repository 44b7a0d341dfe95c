"""Fixtures that open the game's pages in Chromium."""

import os
import shutil

import pytest
from playwright.async_api import async_playwright

QUIET = "--disable-background-networking", "--disable-component-update", "--disable-sync"


@pytest.fixture
async def visit():
    """Opens an address in Chromium, in a tab with storage of its own. The test fails if any tab
    logs an error that it has not taken out of `page.errors`."""
    if not (chromium := os.environ.get("CHROMIUM") or shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is absent")
    pages = []

    async def visit(url, width=1100, height=700, **options):
        page = await browser.new_page(viewport={"width": width, "height": height}, **options)
        page.errors = []
        page.on("console", lambda line: line.type == "error" and page.errors.append(line.text))
        page.on("pageerror", lambda error: page.errors.append(error.stack))
        pages.append(page)
        await page.goto(url)
        return page

    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=list(QUIET))
        yield visit
        await browser.close()
    errors = [error for page in pages for error in page.errors]
    assert [each for each in errors if "ERR_CONNECTION_" not in each] == []  # as the server stops
