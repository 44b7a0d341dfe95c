"""Logging in, signing up and managing an account, on the page."""

from playwright.async_api import expect

from teem import Bot
from tests.support.net.browser import (
    button,
    chat,
    enter,
    log_in,
    playing,
    saved_code,
    type_twice,
    until,
)
from tests.support.net.clients import PASSWORD, RawClient, outcome, serving
from tests.support.net.jwts import SECRET, signed

NEW = "battery staple"


def address_of(server):
    return f"http://127.0.0.1:{server.port}/"


async def from_menu(page, title):
    if not await page.locator("#drawer").is_visible():
        await button(page, "Menu").click()
    await button(page, title).click()


async def test_a_mistyped_login_makes_no_account_and_a_recovery_code_gets_back_in(visit):
    async with serving() as server:
        page = await enter(visit, address_of(server), "ada", PASSWORD)
        await from_menu(page, "Log out")
        await expect(button(page, "Log in and play")).to_be_visible()
        await log_in(page, "adda", PASSWORD)
        await expect(page.locator("#join-failure")).to_have_text("No account has that name.")

        await button(page, "Sign up").click()
        for first, second in ((NEW, NEW + "x"), ("short", "short")):
            await page.get_by_label("Password", exact=True).press_sequentially(first)
            await page.get_by_label("Type it again").fill(second)
            assert not await page.evaluate("document.forms[0].checkValidity()")
            await button(page, "Sign up").click()

        await button(page, "Log in").click()
        await button(page, "Forgot your password?").click()
        await page.get_by_label("Name").fill("ada")
        await page.locator("#join").get_by_label("Recovery code").fill(page.recovery_code)
        await type_twice(page, "New password", NEW)
        await page.locator("#play").click()
        assert await saved_code(page) != page.recovery_code
        await playing(page)
        assert await server.logins.accounts.find_by_name("adda") is None


async def test_a_guest_signs_up_changes_its_password_and_deletes_its_account(visit):
    async with serving() as server:
        page = await enter(visit, address_of(server))
        await chat(page, "/bump")
        await from_menu(page, "Make an account")
        await type_twice(page, "Password", PASSWORD)
        await button(page, "Make an account").click()
        await saved_code(page)
        await until(page, "game.welcome.account && game.isLive && game.me.vars.get('bumps') === 1")

        await from_menu(page, "Change password")
        await page.get_by_label("Current password").fill(PASSWORD)
        await type_twice(page, "New password", NEW)
        await button(page, "Change password").click()
        await saved_code(page)
        assert await outcome(server, "ada", password=PASSWORD) == "wrong_password"
        await page.reload()
        await playing(page)

        await from_menu(page, "Delete account")
        await page.get_by_label("Password").fill(NEW)
        await button(page, "Delete account").click()
        await expect(page.locator("#join-failure")).to_have_text("The account no longer exists.")


async def test_the_next_person_on_a_tab_sees_nothing_of_the_last(visit):
    async with serving() as server, Bot.connect(server.url, "bo") as bo:
        page = await enter(visit, address_of(server), "Adelheid", PASSWORD)
        await bo.whisper("Adelheid", "a private word")
        await expect(page.locator("#log")).to_contain_text("a private word")
        await from_menu(page, "Log out")
        await expect(button(page, "Log in and play")).to_be_visible()
        await log_in(page, "cy")
        await playing(page)
        shown = await page.content()
        assert not any(each in shown for each in ("a private word", "Adelheid", page.recovery_code))


async def test_a_link_from_the_studio_logs_in_and_asks_for_a_name_only_once(visit):
    async with serving(jwt_key=SECRET) as server:
        link = f"{address_of(server)}#jwt={signed()}"
        page = await visit(link)
        await expect(page.locator("#play")).to_be_enabled()
        await page.get_by_label("Name").fill("ada")
        await page.locator("#play").click()
        await playing(page)
        assert "jwt" not in page.url
        again = await visit(link)
        await playing(again)
        assert await again.evaluate("game.me.name") == "ada"


async def test_a_refused_connection_says_why(visit):
    async with serving(exempt=(), max_per_address=20) as server:
        page = await visit(address_of(server))
        others = [
            await RawClient.join(server, f"p{n}", password=n % 2 * PASSWORD or None)
            for n in range(20)
        ]
        await log_in(page, "ada")
        await expect(page.locator("#join-failure")).to_have_text(
            "Too many connections are open from the address 127.0.0.1; try again in a minute."
        )
        assert {each.outcome for each in others} == {"welcome"}
        page.errors[:] = [each for each in page.errors if "429" not in each]
