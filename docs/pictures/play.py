"""Takes play.png and phone.png: a party of bots and the page, in a fight with the meadow's wolves.

python docs/pictures/play.py
"""

import asyncio
import os
import shutil
from contextlib import AsyncExitStack
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.async_api import async_playwright

from server.app.game_server import GameServer
from server.sim.data.inputs import GmSpawn
from server.sim.realm import Realm
from server.sim.template.zone_template import bake_world, check_world
from teem import Bot

HERE = Path(__file__).parent
MEADOW = HERE.parents[1] / "maps" / "meadow"
DESKTOP = {"viewport": {"width": 1280, "height": 720}}
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
STAND = 40, 22  # outside the village's east gate
FRIENDS = {"Bram": (45, 29), "Isolde": (34, 21)}
WOLVES = (51.5, 20), (52, 26.5), (58, 15), (56, 18)

# Drawing stops while the bolt is in the air, since a screenshot takes longer than its flight.
CAST_AND_FREEZE = """() => new Promise((resolve) => {
    const cast = () => {
        controller.targetId = controller.nearby().find((each) => each.kind.name === "wolf").id;
        controller.use("firebolt");
    };
    cast();
    game.on({ interrupted: (caster) => caster === game.me.id && cast() });
    const hit = (victim, attacker) => {
        if (attacker !== game.me.id) return;
        const moment = performance.now() + 140;
        performance.now = () => moment;
        requestAnimationFrame(() => resolve((self.requestAnimationFrame = () => {}) && null));
    };
    game.on({ hit });
})"""


async def until(page, script):
    async with asyncio.timeout(60):
        while not await page.evaluate(script):  # noqa: ASYNC110
            await asyncio.sleep(0.02)


async def join(browser, port, name, screen):
    page = await browser.new_page(**screen)
    await page.goto(f"http://127.0.0.1:{port}/")
    await page.get_by_label("Name").fill(name)
    await page.get_by_role("button", name="Play").click()
    await page.get_by_role("button", name="Close How to play").click()
    await page.evaluate("import('./page/play/main.js').then((all) => { Object.assign(self, all) })")
    return page


def save(picture, name):
    """With fewer shades, which halves its size."""
    image = Image.open(BytesIO(picture)).convert("RGB").point(lambda shade: round(shade / 5) * 5)
    image.save(HERE / name, optimize=True)


async def take_phone(browser, port):
    page = await join(browser, port, "Wren", PHONE)
    await page.evaluate(
        "controller.engage(controller.nearby().find((each) => each.kind.name === 'shopkeeper'))"
    )
    await until(page, "!!game.dialogue")
    await page.evaluate("controller.targetId = null")
    await asyncio.sleep(2)
    save(await page.screenshot(), "phone.png")
    await page.evaluate("game.connection.leave()")
    await page.close()


async def take_desktop(browser, server, port, bots):
    page = await join(browser, port, "Ada", DESKTOP)
    await page.evaluate("(place) => game.pilot.walkTo(...place)", STAND)
    for bot, (name, place) in zip(bots, FRIENDS.items(), strict=True):
        await bot.move_to(*place)
        await page.evaluate("(target) => game.order('invite', { target })", name)
        await bot.accept()
    await until(page, "!game.pilot.goal")
    await let_wolves_in(server)
    await until(page, "controller.nearby(12).some((each) => each.kind.name === 'wolf')")
    bram, isolde = bots
    await isolde.say("Wolves at the gate! To me!")
    wolves = [each for each in bram.entities.values() if each.kind == "wolf"]
    await bram.attack(min(wolves, key=bram.me.distance_to), using=["sword"])
    await asyncio.wait_for(page.evaluate(CAST_AND_FREEZE), 20)
    await asyncio.sleep(0.5)  # for the bars to settle
    save(await page.screenshot(), "play.png")


async def let_wolves_in(server):
    for sequence, place in enumerate(WOLVES):
        server.hosts[0].add_input(GmSpawn(sequence, "wolf", 1, *place))
    await server.tick_loop.next_reports()


async def main():
    server = GameServer(Realm(bake_world(check_world(MEADOW)), 1))
    async with AsyncExitStack() as stack:
        port = await stack.enter_async_context(server.running("127.0.0.1", 0))
        playwright = await stack.enter_async_context(async_playwright())
        chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
        browser = await playwright.chromium.launch(executable_path=chromium)
        await take_phone(browser, port)
        url = f"ws://127.0.0.1:{port}/ws"
        bots = [await stack.enter_async_context(Bot.connect(url, name)) for name in FRIENDS]
        await take_desktop(browser, server, port, bots)


if __name__ == "__main__":
    asyncio.run(main())
