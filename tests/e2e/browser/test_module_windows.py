"""The windows for the bank, friends, guilds, mail, leaderboards and the market."""

from playwright.async_api import expect

from teem import Bot
from tests.support.net.browser import (
    MARKUP,
    PHONE,
    button,
    chat,
    confirm,
    enter,
    overflowing,
    saved_code,
    type_twice,
    until,
)
from tests.support.net.clients import PASSWORD
from tests.support.servers import serving
from tests.support.social import WORLD
from tests.support.yaml_worlds import baked_yaml
from world.parsing.files import shipped_modules

TITLES = ["Friends", "Guild", "Mail", "Market", "Bank", "Leaders"]
GUILD = "<img src=x>"


async def opened(page, title):
    await button(page, title, "#tabs").click()
    window = page.get_by_role("region", name=title, exact=True)
    await expect(window).to_be_visible()
    return window


def tile(window, group, item):
    return window.get_by_role("group", name=group).get_by_role("button", name=item)


async def enter_text(page, label, text):
    await page.get_by_label(label, exact=True).fill(text)
    await page.keyboard.press("Enter")


async def test_two_players_become_friends_share_a_guild_and_write_letters(visit):
    async with (
        serving(baked_yaml(WORLD)) as server,
        Bot.connect(server.url, "bo bo", PASSWORD) as bo,
    ):
        page = await enter(visit, server.page, "ada", PASSWORD)
        log = page.get_by_role("log")
        await bo.command("friend_add", who="ada")
        await expect(button(page, "Friends").locator(".count")).to_have_text("1")
        await button(page, "Accept", "#prompts").click()
        window = await opened(page, "Friends")
        await expect(window.get_by_role("listitem")).to_contain_text(["bo boYard"])
        await enter_text(page, "Character's name", "nobody known")
        await expect(page.locator("#refusal")).to_contain_text("No account has a character")
        await confirm(window, "Remove bo bo", "Remove?")
        await expect(window).to_contain_text("No friends yet.")

        window = await opened(page, "Guild")
        await enter_text(page, "Guild's name", GUILD)
        await expect(window.get_by_role("heading", name=GUILD)).to_be_visible()
        await chat(page, "/guild_invite bo bo")
        await bo.until(lambda: "guild_invitation" in str(bo.events), timeout=30)
        await bo.command("guild_join", title=GUILD)
        await button(page, "Manage bo bo").click()
        await button(page, "Promote").click()
        await expect(window).to_contain_text("Member · Yard")
        await button(page, "Edit notice").click()
        await enter_text(page, "Notice", MARKUP)
        await expect(window.locator(".card p")).to_have_text(MARKUP)
        await chat(page, "/g Hello all")
        await expect(log.locator(".channel", has_text="[Guild] ada: Hello all")).to_be_visible()
        await button(page, "Vault").click()
        await expect(tile(window, "Bag", "Medal")).to_have_count(0)  # as it is bound
        await bo.command("guild_deposit", what="gem", count=2)
        await tile(window, "In the vault", "Gem").click()
        await button(page, "Withdraw").click()
        await until(page, "game.inventory.get('gem') === 7")
        await button(page, "Members").click()
        await confirm(window, "Make leader", "Step down?")
        await expect(window).to_contain_text("Officer · Yard")
        await confirm(window, "Leave the guild", "For good?")
        await expect(window).to_contain_text("You are in no guild.")
        await bo.command("guild_invite", who="ada")
        await expect(button(page, f"Join {GUILD}")).to_be_visible()
        await button(page, "Decline", "#prompts").click()
        await expect(window).to_contain_text("You are in no guild.")
        await bo.until(lambda: "ada has declined" in str(bo.events), timeout=30)
        await bo.command("guild_invite", who="ada")
        await expect(button(page, f"Decline {GUILD}")).to_be_visible()
        await button(page, "Accept", "#prompts").click()
        await expect(window).to_contain_text("Recruit · Yard")
        await expect(button(page, "Edit notice")).to_have_count(0)

        await bo.command("mail_item", to="ada", what="sabre", words=MARKUP)
        await expect(button(page, "Mail").locator(".count")).to_have_text("1")
        await page.keyboard.press("m")
        letter = page.get_by_role("article", name="Letter from bo bo")
        await expect(letter).to_contain_text(MARKUP)
        await button(page, "Take").click()
        await until(page, "game.inventory.get('sabre') === 2")
        await button(page, "Reply").click()
        await page.get_by_label("Letter", exact=True).fill("Thank\nyou")
        await page.locator("#drawer .tile", has_text="Coin").click()
        await page.get_by_label("How many").fill("30")
        await button(page, "Send").click()
        await confirm(letter, "Delete", "Delete?")
        await expect(page.locator("#drawer")).to_contain_text("Your mailbox is empty.")
        await bo.command("mail")
        (reply,) = next(e for e in bo.events if getattr(e, "name", "") == "mail").fields["letters"]
        assert (reply["words"], reply["parcel"]["items"]) == ("Thank you", {"coin": 30})
        await expect(page.locator("img")).to_have_count(0)


async def test_a_guest_on_a_phone_banks_signs_up_trades_on_the_market_and_is_ranked(visit):
    async with (
        serving(baked_yaml(WORLD)) as server,
        Bot.connect(server.url, "W" * 32, PASSWORD) as bo,
    ):
        await bo.command("score", points=9)
        page = await enter(visit, server.page, **PHONE)
        await expect(page.locator("#tabs .pictured button")).to_have_text(TITLES)
        window = await opened(page, "Bank")
        await tile(window, "Bag", "Sabre").tap()
        await button(page, "Deposit").tap()
        await tile(window, "In the bank", "Sabre").tap()
        await button(page, "Withdraw").tap()
        await expect(tile(window, "Bag", "Sabre")).to_be_visible()
        await tile(window, "Bag", "Coin").tap()
        await page.get_by_label("How many").fill("40")
        await button(page, "Deposit").tap()
        await expect(tile(window, "In the bank", "Coin").locator(".badge")).to_have_text("40")

        await expect(await opened(page, "Mail")).to_contain_text("Make an account")
        await bo.command("market_sell", what="sabre", price=25)
        window = await opened(page, "Market")
        await confirm(window, "Buy Sabre", "Pay?")
        await button(page, "Sign up", "#prompts").tap()
        await type_twice(page, "Password", PASSWORD)
        await button(page, "Make an account").tap()
        await saved_code(page)
        await until(page, "game.isLive && game.welcome.account")
        await until(page, "game.collections.own.bank?.items.coin === 40")
        assert await page.evaluate("game.modules.run('score', { points: 4 })")

        for price in range(1, 10):
            await bo.command("market_sell", what="coin", price=price)
        window = await opened(page, "Market")
        await expect(window.get_by_role("listitem")).to_have_count(10)
        assert await overflowing(page) == []
        await button(page, "Next page").tap()
        await expect(window).to_contain_text("There is no more.")
        await window.get_by_label("Item", exact=True).select_option("sabre")
        await confirm(window, "Buy Sabre", "Pay?")
        await expect(window).to_contain_text("Nobody is selling that.")
        await button(page, "Sell").tap()
        for item in "Gem", "Sabre":
            await window.locator(".tile", has_text=item).first.tap()
            await page.get_by_label("Price for all").fill("40")
            await expect(window).to_contain_text("you get Coin \u00d7 38")
            await button(page, "Put on sale").tap()
            await expect(button(page, f"Take back {item}")).to_be_visible()
        await button(page, "Take back Sabre").tap()
        await bo.command("market_search", what="gem")
        found = next(e for e in bo.events if getattr(e, "name", "") == "market")
        await bo.command("market_buy", key=found.fields["listings"][0]["key"])
        await button(page, "Collect").tap()
        await until(page, "game.inventory.get('coin') === 100 - 40 - 25 + 38")

        await chat(page, "/leaderboard")
        await expect(page.locator("#drawer li")).to_have_text([f"1{'W' * 32}9", "2ada4"])
        assert await overflowing(page) == []


async def test_a_changed_module_keeps_its_window_and_a_namesake_gets_none(visit):
    mail = shipped_modules()["mail"].read_text()
    world = baked_yaml(
        mail + "items: {coin: {}}\nzones: {yard: {map: {size: [30, 30]}}}\n",
        ("  mail_delete:", "  burn:"),
        ("  mail_item:\n", "  market: {do: 'send(self, market, stalls={\"fish\": 2})'}\n  post:\n"),
        (", skip=skip, total=sum(mailbox[self].senders))", ")"),
    )
    async with serving(world) as server:
        page = await enter(visit, server.page, "ada", PASSWORD)
        await expect(page.locator("#tabs .pictured button")).to_have_text(["Mail"])
        await page.keyboard.press("m")
        await expect(page.locator("#drawer")).to_contain_text("Your mailbox is empty.")
        for key in "Tab", "Tab", "Tab", "Enter":
            await page.keyboard.press(key)
        await expect(page.get_by_label("To", exact=True)).to_be_visible()
        for key in "Tab", *"ada", "Tab", *"Hi", "Tab", "Enter":
            await page.keyboard.press(key)
        letter = page.get_by_role("article", name="Letter from ada")
        await expect(letter.get_by_role("button")).to_have_text(["Reply"])

        window = await opened(page, "Actions")
        await expect(window.locator("form > button")).to_have_text(["Market", "Post", "Burn"])
        await button(page, "Market").click()
        await expect(page.get_by_role("log")).to_contain_text("Market: Stalls fish 2")
