"""Classes, characters, aiming and warnings on the game page."""

from playwright.async_api import expect

from server.sim.data.inputs import GmTeleport
from tests.support.net.browser import button, enter, log_in, playing, screen_point, until
from tests.support.net.inspector import shipped
from tests.support.servers import serving

REDNESS = """(() => {
    const [x, y] = stage.camera.toScreen(%s, %s).map((each) => each * devicePixelRatio);
    const [red, green] = stage.camera.canvas.getContext("2d").getImageData(x, y, 1, 1).data;
    return red - green;
})()"""


async def test_a_mage_is_trained_aims_a_blizzard_and_sees_the_kings_warning(visit):
    async with serving(shipped("meadow")) as server:
        page = await visit(server.page)
        await page.get_by_label("Mage").check()
        await log_in(page, "maud")
        await playing(page)
        await expect(button(page, "Spark")).to_be_visible()
        await expect(button(page, "Blizzard")).to_have_count(0)
        character = await page.evaluate("game.me.id")
        server.hosts[0].add_input(GmTeleport(0, character, 13, 50))
        await until(page, "game.me.positionAt(game.replica.tick)[1] == 50")
        await page.keyboard.press("f")
        for reply in ("Train me.", "Lead me down."):
            await page.locator("#dialogue").get_by_text(reply).click()
        await expect(page.locator("#zone")).to_contain_text("Barrow")
        await playing(page)
        await button(page, "Blizzard").click()
        await page.mouse.click(*await screen_point(page, 12, 21))
        (area,) = await until(page, "game.areas.length && game.areas")
        assert (area["ability"], round(area["x"]), round(area["y"])) == ("blizzard", 12, 21)
        server.hosts[-1].add_input(GmTeleport(0, character, 71, 18))
        await until(page, REDNESS % (70, 21) + " > 20")


async def test_an_account_creates_a_character_and_switches_to_it(visit):
    async with serving(shipped("meadow")) as server:
        page = await enter(visit, server.page, "ann", "correct horse")
        await button(page, "Menu").click()
        await button(page, "Characters").click()
        drawer = page.locator("#drawer")
        await drawer.get_by_label("Name").fill("Cecily")
        await drawer.get_by_label("Cleric").check()
        await button(page, "Create").click()
        await button(page, "Play Cecily").click()
        await expect(page.locator("#own")).to_contain_text("Cecily")
        await expect(button(page, "Mend")).to_be_visible()
