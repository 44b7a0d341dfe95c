"""Takes inspector.jpg and scenario.jpg: python docs/pictures/inspector.py"""

import asyncio
import io
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import asynccontextmanager, chdir
from pathlib import Path

from PIL import Image
from playwright.async_api import async_playwright, expect

from teem import Bot

HERE = Path(__file__).resolve().parent
LINK = re.compile(r"http://(\S+)/inspect\S+")


@asynccontextmanager
async def opened(*arguments):
    command = [sys.executable, "-m", "teem", *map(str, arguments)]
    run = await asyncio.create_subprocess_exec(*command, stdout=subprocess.PIPE)
    try:
        while not (link := LINK.search((await run.stdout.readline()).decode())):
            assert not run.stdout.at_eof()
        async with async_playwright() as playwright:
            browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = await browser.new_page(viewport={"width": 1400, "height": 900})
            await page.goto(link[0])
            yield page, f"ws://{link[1]}/ws"
    finally:
        run.terminate()
        await run.wait()


async def pick(page, who, *overlays):
    await page.get_by_label("Find").fill(who)
    await page.keyboard.press("Enter")
    for name in overlays:
        await page.get_by_role("button", name=name).click()


async def save(page, name):
    await page.mouse.move(0, 0)
    await asyncio.sleep(1)
    picture = Image.open(io.BytesIO(await page.screenshot())).convert("RGB")
    picture.save(HERE / name, quality=88, subsampling=0, optimize=True)


async def a_fight():
    options = "--dev", "--port", 0, "--db", ":memory:", "--seed", 1
    async with opened("serve", "meadow", *options) as (page, url), Bot.connect(url, "ada") as ada:
        await pick(page, "wolf", "Sight", "Leash")
        await page.get_by_role("button", name="Zoom in").click()
        await ada.move_to(92, 43)
        await ada.until(lambda: ada.me.health < 200, 120)
        wolves = [each for each in ada.entities.values() if each.kind == "wolf"]
        await ada.attack(min(wolves, key=lambda each: abs(each.x - ada.me.x)).id)
        await expect(page.locator("#side section.threat")).to_contain_text("15")
        await save(page, "inspector.jpg")


def spoil_the_meadow():
    shutil.copytree(HERE.parents[1] / "maps" / "meadow", "my-meadow")
    brains = Path("my-meadow", "brains.yaml")
    brains.write_text(brains.read_text().replace("distance(home) > 35", "distance(home) > 20"))


async def a_failure():
    async with opened("test", "my-meadow", "--serve") as (page, _):
        await pick(page, "grey", "Leash")
        await page.get_by_label("Timeline").fill("105")
        await save(page, "scenario.jpg")


if __name__ == "__main__":
    asyncio.run(a_fight())
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        spoil_the_meadow()
        asyncio.run(a_failure())
