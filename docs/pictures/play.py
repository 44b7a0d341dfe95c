"""Takes the pictures of the page in the meadow: play.png, phone.png and windows.png.

python docs/pictures/play.py

The meadow's night lasts about seven minutes in every twenty, and darkens the pictures.
"""

import asyncio
import os
import shutil
from contextlib import AsyncExitStack, asynccontextmanager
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
PASSWORD = "correct horse"
GUILDMATES = {"Corin": (22, 16), "Maud": (29, 21)}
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


async def join(browser, port, name, screen, password=None):
    page = await browser.new_page(**screen)
    await page.goto(f"http://127.0.0.1:{port}/")
    await page.get_by_label("Name").fill(name)
    if password:
        await page.get_by_role("button", name="Sign up").click()
        await page.get_by_label("Password", exact=True).fill(password)
        await page.get_by_label("Type it again").fill(password)
    await page.locator("#play").click()
    if password:
        await page.get_by_role("button", name="I have saved it").click()
    await page.get_by_role("button", name="Close How to play").click()
    await page.evaluate("import('./page/play/main.js').then((all) => { Object.assign(self, all) })")
    return page


async def leave(page):
    """Leaving reloads the page, so this lets it load before it closes."""
    async with page.expect_event("load"):
        await page.evaluate("game.connection.leave()")
    await page.close()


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
    await leave(page)


async def take_windows(browser, port, url):
    page = await join(browser, port, "Edda", DESKTOP, PASSWORD)
    run = "([name, args]) => game.modules.run(name, args)"
    await until(page, "game.isLive")
    await page.evaluate(run, ["guild_found", {"title": "The Grey Company"}])
    await page.evaluate(run, ["guild_notice", {"words": "We try the barrow at dusk."}])
    async with AsyncExitStack() as stack:
        for name, place in GUILDMATES.items():
            bot = await stack.enter_async_context(Bot.connect(url, name, PASSWORD))
            await bot.move_to(*place)
            await page.evaluate(run, ["guild_invite", {"who": name}])
            await bot.command("guild_join", title="The Grey Company")
        await page.evaluate(run, ["guild_rank", {"who": "Maud", "rank": 3}])
        await bot.command("mail_send", to="Edda", words="Bring stew.")
        await page.evaluate(
            "controller.engage(controller.nearby().find((each) => each.kind.name === 'reeve'))"
        )
        await page.get_by_role("button", name="Accept").first.click()
        await page.evaluate("controller.targetId = null")
        await page.keyboard.press("g")
        await bot.command("guild_say", words="The boars are south of the pond.")
        await page.mouse.move(0, 0)
        await until(page, "!document.querySelector('#notices p')")
        save(await page.screenshot(), "windows.png")
    await leave(page)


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
    await page.evaluate("document.getElementById('refusal').hidden = true")  # of a broken cast
    save(await page.screenshot(), "play.png")


async def let_wolves_in(server):
    for sequence, place in enumerate(WOLVES):
        server.hosts[0].add_input(GmSpawn(sequence, "wolf", 1, *place))
    await server.tick_loop.next_reports()


@asynccontextmanager
async def fresh_meadow():
    """A new server, so that the wolves of one picture do not stray into the next."""
    server = GameServer(Realm(bake_world(check_world(MEADOW)), 1))
    async with server.running("127.0.0.1", 0) as port:
        yield server, port, f"ws://127.0.0.1:{port}/ws"


async def main():
    async with async_playwright() as playwright:
        chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
        browser = await playwright.chromium.launch(executable_path=chromium)
        async with fresh_meadow() as (server, port, url), AsyncExitStack() as stack:
            await take_phone(browser, port)
            bots = [await stack.enter_async_context(Bot.connect(url, name)) for name in FRIENDS]
            await take_desktop(browser, server, port, bots)
            await browser.contexts[0].close()
        async with fresh_meadow() as (_, port, url):
            await take_windows(browser, port, url)


if __name__ == "__main__":
    asyncio.run(main())
