"""The game page reconnects by itself."""

from playwright.async_api import expect

from tests.support.net.browser import button, chat, enter, playing, until
from tests.support.net.clients import LossyProxy, eventually, players, serving

BUMPS = "game.me.vars.get('bumps')"


async def test_a_guest_keeps_its_character_and_commands_through_cuts_and_a_reload(visit):
    async with serving() as server, LossyProxy(server) as link:
        page = await enter(visit, f"http://127.0.0.1:{link.port}/")
        character = await page.evaluate("game.me.id")
        await page.evaluate(
            "returns = 0; game.on({ welcome: ({ resumed }) => returns += resumed })"
        )

        link.losing = {"up"}
        await chat(page, "/bump")
        link.cut()
        await until(page, f"returns === 1 && game.isLive && {BUMPS} === 1")

        link.losing, link.lost = {"down"}, b""
        await chat(page, "/bump")
        await eventually(lambda: b'"accepted"' in link.lost)
        link.cut()
        await until(page, f"returns === 2 && game.isLive && {BUMPS} === 2")

        await page.reload()
        await playing(page)
        assert await page.evaluate(f"[game.me.id, {BUMPS}]") == [character, 2]
        await chat(page, "/bump")
        await until(page, f"{BUMPS} === 3")

        await button(page, "Menu").click()
        await button(page, "Leave").click()
        await expect(button(page, "Play")).to_be_visible()
        await eventually(lambda: not players(server))


async def test_after_a_restart_an_account_resumes_and_a_guest_learns_its_character_is_gone(
    visit, tmp_path
):
    async with LossyProxy(None) as link:
        address = f"http://127.0.0.1:{link.port}/"
        async with serving(tmp_path / "db") as link.server:
            pages = [
                await enter(visit, address, "ada", "open sesame"),
                await enter(visit, address, "bo"),
            ]
            for page in pages:
                await chat(page, "/bump")
                await until(page, f"{BUMPS} === 1")
            link.is_down = True
        for page in pages:
            await expect(page.locator("#status")).to_contain_text("Reconnecting")
        async with serving(tmp_path / "db") as link.server:
            link.is_down = False
            await until(pages[0], "game.isLive")
            assert await pages[0].evaluate(f"[game.welcome.resumed, {BUMPS}]") == [True, 1]
            await expect(pages[0].locator("#status")).to_be_empty()
            await expect(pages[1].locator("#join-failure")).to_contain_text("character has gone")
            for page in pages:
                await page.close()
                page.errors[:] = [
                    each for each in page.errors if "WebSocket connection" not in each
                ]
