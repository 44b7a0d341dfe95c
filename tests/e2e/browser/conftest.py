"""Fixtures that open the game's pages in Chromium or Firefox."""

import os
import shutil

import pytest
from playwright.async_api import async_playwright

QUIET = "--disable-background-networking", "--disable-component-update", "--disable-sync"
PROGRAMS = {"chromium": ["chromium"], "firefox": ["firefox-esr", "firefox"]}
# This channel drives a stock Firefox over WebDriver BiDi.
OPTIONS = {"chromium": {"args": list(QUIET)}, "firefox": {"channel": "moz-firefox"}}


@pytest.fixture
def browser_name():
    """A test that is marked `in_both_browsers` replaces this."""
    return "chromium"


@pytest.fixture
async def visit(browser_name):
    """Opens an address in a tab with storage of its own. The test fails if any tab logs an error
    that it has not taken out of `page.errors`."""
    found = [os.environ.get(browser_name.upper()), *map(shutil.which, PROGRAMS[browser_name])]
    if not (program := next(filter(None, found), None)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{browser_name} is absent")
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
        browser = await getattr(playwright, browser_name).launch(
            executable_path=program, **OPTIONS[browser_name]
        )
        yield visit
        await browser.close()
    errors = [error for page in pages for error in page.errors]
    assert [each for each in errors if "ERR_CONNECTION_" not in each] == []  # as the server stops
