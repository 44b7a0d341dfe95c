"""The game page, played in a browser as a person would."""

from functools import cache

from playwright.async_api import expect

from server.common.settings import ServerSettings
from server.sim.template.zone_template import bake_world, check_world
from teem import Bot
from tests.support.arena import bake, world_data
from tests.support.net.browser import (
    MARKUP,
    PHONE,
    TIMEOUT_SECONDS,
    body_point,
    button,
    chat,
    drawn_at,
    enter,
    in_both_browsers,
    log_in,
    overflowing,
    playing,
    retype,
    screen_point,
    until,
)
from tests.support.net.clients import TOKEN, admin
from tests.support.paths import ROOT
from tests.support.servers import serving

SALE = "exchange(move(coin, 4, giver=source), create(sabre, to=source))"


@cache
def market(text="Market"):
    """Each of the world's own texts begins with `text`."""
    stall = {"say": f"{text} stall", "choices": [{"say": f"{text} sabre", "do": SALE}]}
    player = {
        "abilities": ["sword", "bolt"],
        "items": {"melon": 2, "coin": 5},
        "respawn": 2,
        "stats": {"might": {"default": 1, "seen_by": "owner"}},
        "vars": {"mana": {"default": 50, "max": 50, "seen_by": "owner"}},
    }
    bolt = {"range": 9, "damage": 30, "cooldown": 300, "cost": {"mana": 20}, "effect": "scorched"}
    wish = {
        "args": {"words": "text", "times": {"type": "whole", "max": 3}, "whom": "entity"},
        "do": "send(self, granted, words=words, times=times); whisper(whom, words)",
    }
    world = world_data(
        name=text,
        slots=["hand"],
        player=player,
        wolves=[],
        abilities={"bolt": bolt | {"cast_time": 0.2}, "sword": {"range": 2, "damage": 35}},
        effects={"scorched": {"duration": 80}},
        items={"coin": {}, "sabre": {"slot": "hand", "properties": {"maker": text}}},
        mobs={
            "smith": {"name": f"{text} smith", "speed": 0, "faction": "heroes", "dialogue": "shop"},
            "dummy": {"health": 100, "speed": 0, "loot": {"pelt": 1}},
        },
        dialogues={"shop": {"stall": stall}},
        refusals={"shut": f"{text} is shut"},
        commands={
            "knock": {"do": "refuse(shut)"},
            "wish": wish,
            "faint": {"do": "hurt(999, self)"},
        },
        zone={
            "entry": [20, 20],
            "vars": {"weather": {"default": f"{text} rain", "seen_by": "everyone"}},
            "spawns": [{"mob": "smith", "at": [17, 20]}, {"mob": "dummy", "at": [24, 20]}],
        },
    )
    world["items"]["sabre"]["adds"] = {"might": 7}
    return bake(world)


@in_both_browsers
async def test_one_click_enters_the_meadow_and_the_replica_stays_true(visit):
    async with serving(bake_world(check_world(ROOT / "maps" / "meadow"))) as server:
        page = await visit(server.page)
        await expect(page.get_by_role("heading", name="Meadow")).to_be_visible()
        name = await page.get_by_label("Name").input_value()
        await button(page, "Play").click()
        await playing(page)
        assert [each.name for each in server.realm.zones[0].players.values()] == [name]
        await expect(page.locator("#help")).to_be_visible()
        await page.locator("#minimap").click()
        await until(page, "game.checks.passed >= 3 && game.me.legs.length > 1")
        assert await page.evaluate("game.replica.entities.size") > 5
        assert await page.evaluate("game.checks.failed") == 0

        await page.evaluate("stage.zoom(1e-6)")
        reach = "stage.camera.width / 2 / stage.camera.scale"
        await until(page, f"Math.abs({reach} - game.welcome.view) < 1e-6")


async def test_an_account_needs_its_password_and_is_notified_when_it_is_disconnected(visit):
    async with serving(market(), ServerSettings(admin_token=TOKEN)) as server:
        first = await enter(visit, server.page, "ada", "open sesame")
        assert "open sesame" not in await first.evaluate(
            "JSON.stringify([sessionStorage, localStorage])"
        )
        second = await visit(server.page)
        await log_in(second, "ada", "barley")
        await expect(second.get_by_role("alert")).to_have_text(
            "That is not the account's password."
        )
        await log_in(second, "ada", "open sesame")
        await playing(second)
        await expect(first.locator("#join-failure")).to_contain_text("somewhere else")
        await admin(server, "kick", {"name": "ada", "reason": "too loud"})
        await expect(second.locator("#join-failure")).to_contain_text("put you out: Too loud.")
        await second.reload()
        await expect(button(second, "Log in and play")).to_be_enabled()
        assert not list(server.registry)


@in_both_browsers
async def test_a_fight_shows_costs_cooldowns_refusals_loot_and_death(visit):
    async with serving(market(), ServerSettings(admin_token=TOKEN)) as server:
        page = await enter(visit, f"{server.page}#token={TOKEN}")
        await chat(page, "/WISH luck 1")
        await expect(page.locator("#refusal")).to_contain_text("/wish needs a target.")
        await chat(page, "/w nobody hi")
        await expect(page.locator("#refusal")).to_contain_text("called nobody is online")
        await chat(page, "/HELP")
        await expect(page.get_by_role("log")).to_contain_text("/wish WORDS TIMES (needs a target)")
        await page.keyboard.press("Escape")
        await page.keyboard.press("2")
        await expect(page.get_by_label("Target's health")).to_have_text("70 / 100")
        await expect(page.locator("#target")).to_contain_text("Scorched")
        await expect(page.get_by_role("meter", name="Mana")).to_have_text("Mana 30 / 50")
        assert 200 < int(await button(page, "Bolt").locator(".timer").inner_text()) <= 300
        why = await page.get_by_role("link", name="Why?").get_attribute("href")
        assert why == f"inspect#mob={await page.evaluate('controller.targetId')}&token={TOKEN}"
        await button(page, "Bolt").click()
        await expect(page.locator("#refusal")).to_contain_text("not ready")

        await page.mouse.click(*await body_point(page, "dummy"))
        await expect(page.get_by_role("log")).to_contain_text("You have slain Dummy.")
        await expect(page.get_by_role("log")).to_contain_text("You get Pelt")

        statuses = "new MutationObserver(() => told.push(document.body.dataset.status))"
        await page.evaluate(f"told = []; {statuses}.observe(document.body, {{attributes: true}})")
        await chat(page, "/faint")
        await until(page, "String(told) === 'dead,playing'")


@in_both_browsers
async def test_a_sabre_is_bought_worn_and_dropped_and_all_texts_stay_text(visit):
    async with serving(market(MARKUP)) as server:
        page = await enter(visit, server.page, MARKUP)
        await page.mouse.click(*await body_point(page, "smith"))
        for part in "smith", "stall", "sabre":
            await expect(page.locator("#dialogue")).to_contain_text(f"{MARKUP} {part}")
        await page.keyboard.press("1")
        await page.keyboard.press("b")
        await button(page, "Sabre").click()
        await expect(button(page, "Coin × 1")).to_be_visible()  # noqa: RUF001
        await expect(page.locator("#drawer dd")).to_have_text(MARKUP)
        await button(page, "Equip").click()
        await expect(page.get_by_role("group", name="Hand")).to_contain_text("Sabre")
        await expect(page.locator("#own")).to_contain_text("Might 8")
        await button(page, "Unequip").click()
        await expect(button(page, "Equip")).to_be_visible()  # until then, Drop would ask first
        await button(page, "Drop").click()
        await page.mouse.click(*await body_point(page, "sabre"))
        await expect(page.get_by_role("log").get_by_text("You get Sabre")).to_have_count(2)

        await button(page, "Actions").click()
        await button(page, "Knock").click()
        await expect(page.locator("#refusal")).to_have_text(f"{MARKUP} is shut.")
        await page.get_by_label("Words").fill(MARKUP)
        await retype(page.get_by_label("Times"), "3")
        await button(page, "Wish").click()
        await expect(page.get_by_role("log")).to_contain_text(f"Granted: {MARKUP} · Times 3")
        await chat(page, MARKUP)
        await expect(page.get_by_role("log")).to_contain_text(f"{MARKUP}: {MARKUP}")
        await expect(page.get_by_role("log")).to_contain_text(f"Welcome to {MARKUP}, {MARKUP}.")
        await expect(page.locator("#zone")).to_contain_text(f"Weather: {MARKUP} rain")
        await expect(page.locator("#world-name")).to_have_text(MARKUP)
        await expect(page.locator("img")).to_have_count(0)


@in_both_browsers
async def test_a_player_and_a_bot_chat_form_a_party_and_trade(visit):
    async with serving(market()) as server, Bot.connect(server.url, "bo bo") as bot:
        page = await enter(visit, server.page)
        log, ada = page.get_by_role("log"), await page.evaluate("game.me.id")
        await bot.say("Good day")
        await expect(log).to_contain_text("bo bo: Good day")
        await bot.whisper("ada", "Psst")
        await expect(log).to_contain_text("bo bo whispers: Psst")
        await chat(page, '/w "bo bo" What is it?')
        await bot.until(lambda: "What is it?" in str(bot.events), timeout=TIMEOUT_SECONDS)

        await bot.invite("ada")
        await button(page, "Accept").click()
        await page.locator("#party .member").click()
        await button(page, "Trade").click()
        await expect(page.locator("#trade")).to_contain_text("Waiting for bo bo")
        await bot.trade(ada, "coin", 3)
        await page.locator("#trade .tile", has_text="Melon").click()
        await bot.until(lambda: bot.trading.theirs.items == {"melon": 1}, timeout=TIMEOUT_SECONDS)
        await bot.confirm_trade()
        await expect(page.locator("#trade")).to_contain_text("You get · agreed")
        await button(page, "Agree").click()
        await bot.until(lambda: bot.inventory == {"melon": 3, "coin": 2}, timeout=TIMEOUT_SECONDS)
        await expect(log).to_contain_text("The trade is made.")

        await button(page, "Give").click()
        await page.locator("#drawer .tile", has_text="Coin").click()
        await retype(page.get_by_label("How many"), "8")
        await button(page, "Give to bo bo").click()
        await bot.until(lambda: bot.inventory["coin"] == 10, timeout=TIMEOUT_SECONDS)
        await button(page, "Leave party").click()
        await expect(page.locator("#party")).to_be_hidden()

        await page.evaluate("for (let n = 0; n < 400; n++) game.emit('said', 0, `line ${n}`)")
        assert await log.locator("p").count() <= 150
        assert await page.locator("#notices p").count() <= 3


async def test_a_flood_of_offers_hides_no_friends_and_a_pest_can_be_ignored(visit):
    async with serving(market()) as server, Bot.connect(server.url, "pest") as pest:
        page = await enter(visit, server.page)
        log, prompts = page.get_by_role("log"), page.locator("#prompts")
        await pest.invite("ada")
        await button(page, "Ignore").click()
        await expect(log).to_contain_text("You are ignoring pest.")
        await expect(prompts).not_to_contain_text("pest")
        await pest.say("Unheard")
        await chat(page, "/unignore pest")
        await expect(log).to_contain_text("You are ignoring nobody.")
        await pest.say("Heard")
        await expect(log).to_contain_text("pest: Heard")
        await expect(log).not_to_contain_text("Unheard")
        await chat(page, '/ignore "long gone"')
        await expect(log).to_contain_text("You are ignoring long gone.")
        await pest.invite("ada")
        await expect(prompts).to_contain_text("pest")
        await page.evaluate("for (let n = 0; n < 9; n++) game.emit('invited', 101 + n, `g${n}`)")
        await expect(prompts).to_contain_text("g1")
        await expect(prompts).to_contain_text("pest")


async def test_the_bag_shows_what_is_bound(visit):
    player = {"items": {"melon": 2, "coin": 5}, "bind_items": True}
    earn = {"earn": {"do": "exchange(create(coin, 2))"}}
    async with serving(player=player, items={"coin": {}}, commands=earn) as server:
        page = await enter(visit, server.page)
        await chat(page, "/earn")
        await page.keyboard.press("b")
        await expect(button(page, "Melon \u00d7 2 (bound)")).to_be_visible()
        await button(page, "Coin \u00d7 7 (5 bound)").click()
        await expect(page.locator("#drawer")).to_contain_text("5 bound: yours to use or spend")


async def test_a_phone_plays_by_touch_and_nothing_overflows(visit):
    async with serving(market(MARKUP)) as server:
        page = await enter(visit, server.page, "W" * 32, **PHONE)
        await page.touchscreen.tap(*await body_point(page, "smith"))
        await expect(page.locator("#dialogue")).to_be_visible()
        assert await overflowing(page) == []
        await page.locator("#dialogue .choices button").tap()
        for tab in "Bag", "Character", "Actions", "Menu":
            await button(page, tab).tap()
            await expect(page.get_by_role("region", name=tab)).to_be_visible()
            assert await overflowing(page) == []
        await button(page, "Close Menu").tap()
        await button(page, "Chat").tap()
        await page.keyboard.type("hello\n")
        await expect(page.get_by_role("log")).to_contain_text("W: hello")

        await page.touchscreen.tap(*await screen_point(page, 21, 23))
        await drawn_at(page, 21, 23)
        fingers = await page.context.new_cdp_session(page)

        async def touch(kind, *points):
            points = [{"x": x, "y": y, "id": id} for id, (x, y) in enumerate(points)]
            await fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

        await touch("touchStart", (100, 500))
        await touch("touchMove", (160, 500))
        await until(page, "game.me.positionAt(game.replica.tick)[0] > 23")
        await touch("touchEnd")
        await until(page, "!game.pilot.isSteering")
        scale = await page.evaluate("stage.camera.scale")
        await touch("touchStart", (150, 500), (200, 500))
        await touch("touchMove", (120, 500), (230, 500))
        await touch("touchEnd")
        await until(page, f"stage.camera.scale > {1.5 * scale}")

        await page.set_viewport_size({"width": 667, "height": 375})
        await button(page, "Bag").tap()
        await expect(page.locator("#drawer button.tile").last).to_be_in_viewport(ratio=1)
        await expect(page.locator("#target")).to_be_visible()
        assert await page.evaluate("document.elementFromPoint(333, 187).id") == "stage"
