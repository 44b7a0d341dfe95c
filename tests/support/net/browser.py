"""Helpers for tests that drive the game page with Playwright."""

import asyncio
import json

import pytest
from playwright.async_api import expect

TIMEOUT_SECONDS = 30
MARKUP = "<img src=x onerror=alert(1)>"
PHONE = {"width": 390, "height": 800, "has_touch": True, "is_mobile": True}
# With no graphics card, drawing 60 times a second starves everything else of CPU.
FEWER_FRAMES = "requestAnimationFrame = (draw) => setTimeout(draw, 80); null"

in_both_browsers = pytest.mark.parametrize("browser_name", ["chromium", "firefox"])

expect.set_options(timeout=1000 * TIMEOUT_SECONDS)


async def until(page, script):
    """Poll a script until its value is true, and return the value.

    Playwright's own wait needs `eval`, which the page's content security policy forbids.
    """
    async with asyncio.timeout(TIMEOUT_SECONDS):
        while not (value := await page.evaluate(script)):  # noqa: ASYNC110
            await asyncio.sleep(0.05)
    return value


async def enter(visit, address, name="ada", password="", **options):
    """Open a tab and join the game. Its scripts can use `game`, `controller` and `stage`."""
    page = await visit(address, **options)
    await (sign_up if password else log_in)(page, name, password)
    await playing(page)
    await until(page, "!!game.walls")
    return page


async def log_in(page, name, password=""):
    await page.evaluate(FEWER_FRAMES)
    await button(page, "Log in" if password else "Guest").click()
    await page.get_by_label("Name").fill(name)
    if password:
        await page.get_by_label("Password").fill(password)
    await page.locator("#play").click()


async def sign_up(page, name, password):
    await page.evaluate(FEWER_FRAMES)
    await button(page, "Sign up").click()
    await page.get_by_label("Name").fill(name)
    await type_twice(page, "Password", password)
    await page.locator("#play").click()
    page.recovery_code = await saved_code(page)


async def type_twice(page, label, password):
    await page.get_by_label(label, exact=True).fill(password)
    await page.get_by_label("Type it again").fill(password)


async def retype(box, text):
    """In Firefox, Playwright's `fill` adds to what a number box holds."""
    await box.press("ControlOrMeta+a")
    await box.press_sequentially(text)


async def saved_code(page):
    await expect(page.locator("#recovery")).to_be_visible()
    code = await page.locator("#recovery-code").inner_text()
    await button(page, "I have saved it").click()
    return code


async def playing(page):
    await page.evaluate("import('./page/play/main.js').then((all) => { Object.assign(self, all) })")
    await until(page, "game.isLive && !!stage.figures.get(game.me.id)")
    await expect(page.locator("#own")).to_be_visible()


async def screen_point(page, x, y):
    return await page.evaluate("(point) => stage.camera.toScreen(...point)", [x, y])


async def body_point(page, name):
    """Return the screen position of the entity with this player name, kind or item."""
    script = """(name) => {
        const fits = ({ entity, kind }) => [entity.name, kind.name, kind.item].includes(name);
        const body = stage.figures.all.find(fits);
        return body && stage.camera.toScreen(body.x, body.y);
    }"""
    return await until(page, f"({script})({json.dumps(name)})")


async def drawn_at(page, x, y):
    body = "stage.figures.get(game.me.id)"
    await until(page, f"Math.hypot({body}.x - {x}, {body}.y - {y}) < 0.15")


async def chat(page, line):
    await page.keyboard.press("Enter")
    await page.keyboard.insert_text(line)
    await page.keyboard.press("Enter")


def button(page, name, within="body"):
    return page.locator(within).get_by_role("button", name=name, exact=True)


async def confirm(within, name, question):
    """Press a button that asks before it acts."""
    await within.get_by_role("button", name=name, exact=True).click()
    await within.get_by_role("button", name=question, exact=True).click()


async def overflowing(page):
    """Return the HUD's elements that stick out at the sides of the screen."""
    script = """[...document.querySelectorAll("#hud *")].filter((node) => {
        const { left, right, width } = node.getBoundingClientRect();
        return width && (left < 0 || right > document.documentElement.clientWidth);
    }).map((node) => node.outerHTML)"""
    return await page.evaluate(script)
