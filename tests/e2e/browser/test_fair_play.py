"""The page does what the player meant: nothing moves under the hand, and nothing goes unsaid."""

from functools import cache

from playwright.async_api import expect
from pytest import approx

from teem import Bot, Declined
from tests.support.net.browser import (
    PHONE,
    TIMEOUT_SECONDS,
    body_point,
    button,
    chat,
    confirm,
    enter,
    overflowing,
    until,
)
from tests.support.net.clients import PASSWORD
from tests.support.servers import serving
from tests.support.social import WORLD as SOCIAL
from tests.support.yaml_worlds import baked_yaml

WORLD = """
slots: [back]
abilities:
  sword: {range: 9, damage: 1, cooldown: 1}
  kick: {range: 2, damage: 1, cooldown: 9}
  bite: {range: 30, damage: 0.01, cooldown: 0.5}
effects: {fed: {duration: 120, adds: {speed: 3}}}
items:
  coin: {}
  pelt: {}
  melon: {heals: 5}
  stew: {heals: 50, effect: fed}
  cloak: {slot: back, armour: 0.2, multiplies: {speed: 1.1}, help: It is warm.}
player:
  faction: heroes
  regen: 0
  respawn: 1
  abilities: [sword]
  abilities_by_level: {2: [kick]}
  items: {coin: 20, pelt: 1, melon: 1, stew: 1, cloak: 2}
  vars: {level: {default: 1, seen_by: owner}}
  rules: [{event: died, do: "exchange(destroy(coin, 2))"}]
mobs:
  grocer: {speed: 0, faction: heroes, dialogue: shop}
  furrier: {speed: 0, faction: heroes, items: {melon: 3}}
  rabbit: {speed: 0, health: 999, enemies: [heroes]}
  wolf: {speed: 0, health: 999, enemies: [heroes], abilities: [bite]}
  boar: {speed: 0, health: 999, abilities: [bite], brain: biter}
brains:
  biter: {rules: [{event: signal(bite), do: attack(source)}]}
dialogues:
  shop:
    counter:
      say: "You have {source.held(coin)} coins."
      choices:
        - {say: Buy a stew, do: "exchange(destroy(coin, 5, giver=source))", goto: counter}
        - say: Sell a pelt
          when: source.has(pelt)
          do: exchange(destroy(pelt, giver=source), create(coin, 4, to=source))
          goto: counter
        - {say: Buy a sword, do: "exchange(destroy(coin, 9, giver=source))", goto: counter}
shops:
  furs: {keeper: furrier, limited: true, sells: {melon: 1}, buys: {cloak: 1, pelt: 1}}
commands:
  harm: {args: {amount: number}, do: "hurt(amount, self)"}
  earn: {do: exchange(create(coin))}
  grow: {do: level += 1}
  tease: {do: "signal(bite, zone.each(mobs, it.kind == boar))"}
zones:
  yard:
    map: {size: [40, 40]}
    entry: [20, 20]
    spawns:
      - {mob: grocer, at: [18, 19]}
      - {mob: furrier, at: [22, 19]}
      - {mob: rabbit, at: [20, 17]}
      - {mob: wolf, at: [25, 16]}
      - {mob: boar, at: [13, 16]}
"""
SMALL_PHONE = PHONE | {"width": 360, "height": 560}


@cache
def world():
    return baked_yaml(WORLD)


async def settled_box(page, locator):
    """Return where a control is, once its window has slid into place."""
    await expect(locator).to_be_visible()
    script = """document.getAnimations().every((each) => each.animationName !== "arrive")"""
    await until(page, script)
    return await locator.bounding_box()


async def click_box(page, box):
    await page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


async def caught_up(page):
    """Wait until the server has answered all that the page has sent."""
    await page.evaluate("game.connection.send('wait', { seconds: 0, tasks: 'back' })")


async def held(page, item):
    return await page.evaluate("(item) => game.inventory.get(item) ?? 0", item)


async def target(page, name):
    script = "(name) => controller.nearby().find((e) => [e.name, e.kind.name].includes(name))"
    await page.evaluate(f"(name) => controller.targetId = ({script})(name).id", name)


async def test_shops_keep_their_rows_in_place_and_stay_up_to_date(visit):
    async with serving(world()) as server, Bot.connect(server.url, "bo") as bo:
        page = await enter(visit, server.page)
        dialogue, window, log = map(page.locator, ("#dialogue", "#mob-window", "#log"))
        await page.mouse.click(*await body_point(page, "grocer"))
        sale = await settled_box(page, dialogue.get_by_role("button", name="Sell a pelt"))
        await click_box(page, sale)
        await expect(dialogue).to_contain_text("You have 24 coins.")
        await click_box(page, sale)
        await page.keyboard.press("2")
        await caught_up(page)
        assert await held(page, "coin") == 24
        await page.keyboard.press("3")
        await expect(log).to_contain_text("You part with Coin \u00d7 9.")
        await chat(page, "/earn")
        await expect(dialogue).to_contain_text("You have 16 coins.")
        await page.keyboard.press("Escape")

        await page.mouse.click(*await body_point(page, "furrier"))
        await expect(window).to_contain_text("3 left · Restores 5 health")
        await bo.command("buy_item", shop="furs", what="melon", count=2)
        await expect(window).to_contain_text("1 left")
        tab = await settled_box(page, button(page, "Sell"))
        await click_box(page, tab)
        second = await settled_box(page, button(page, "Sell Cloak").last)
        assert await button(page, "Sell").bounding_box() == approx(tab, abs=1)
        await button(page, "Sell Cloak").first.click()
        await button(page, "Sell?").click()
        await expect(log).to_contain_text("You sell Cloak \u00d7 1.")
        await expect(button(page, "Sell Cloak")).to_have_count(1)
        assert await button(page, "Sell Cloak").bounding_box() == approx(second, abs=1)


async def test_keys_keep_their_meaning_items_explain_themselves_and_losses_are_told(visit):
    async with serving(world()) as server:
        page = await enter(visit, server.page)
        log, refusal, drawer = map(page.locator, ("#log", "#refusal", "#drawer"))
        melon, stew = button(page, "Melon", "#bar"), button(page, "Stew", "#bar")
        await expect(stew).to_contain_text("Fed for 2 min: +3 speed")
        key, place = await melon.get_attribute("aria-keyshortcuts"), await stew.bounding_box()
        await page.keyboard.press(key)
        await expect(refusal).to_contain_text("You are at full health.")
        await chat(page, "/harm 30")
        await until(page, "game.me.health < game.me.maxHealth")
        await page.keyboard.press(key)
        await expect(log).to_contain_text("You use Melon \u00d7 1.")
        await chat(page, "/grow")
        await expect(log).to_contain_text("You reach level 2.")
        await expect(log).to_contain_text("You learn Kick.")
        await expect(button(page, "Kick")).to_be_visible()
        await page.keyboard.press(key)
        await expect(refusal).to_contain_text("You have no Melon left.")
        assert (await stew.bounding_box(), await held(page, "stew")) == (place, 1)

        await target(page, "grocer")
        await page.keyboard.press("b")
        await button(page, "Cloak").first.click()
        for line in "+10% speed", "\u221220% damage taken", "It is warm":
            await expect(drawer).to_contain_text(line)
        await button(page, "Equip").click()
        await expect(button(page, "Unequip")).to_be_visible()
        await button(page, "Give to Grocer").click()
        await caught_up(page)
        assert await held(page, "cloak") == 2
        await button(page, "Pelt \u00d7 1").click()
        await confirm(drawer, "Give to Grocer", "Give it for good?")
        await expect(log).to_contain_text("You give Pelt \u00d7 1 to Grocer.")
        await page.keyboard.press("Escape")
        await chat(page, "/harm 999")
        await expect(log).to_contain_text("Death costs you Coin \u00d7 2.")

        for line in "/w nobody a long story", "/wisper bo hello":
            await chat(page, line)
            await expect(page.locator("#line")).to_have_value(line)
        await chat(page, "hello")
        await expect(log).to_contain_text("ada: hello")
        await expect(page.locator("#line")).to_have_value("")


async def test_an_ability_with_no_target_picks_the_worst_danger(visit):
    async with serving(world()) as server:
        page = await enter(visit, server.page)
        frame = page.locator("#target h2")
        await page.keyboard.press("1")
        await expect(frame).to_have_text("Wolf")  # though the rabbit is nearer
        await target(page, "rabbit")
        await page.keyboard.press("1")
        await until(page, "controller.target.health < 999 && controller.target.kind.name")
        await expect(frame).to_have_text("Rabbit")
        await chat(page, "/tease")
        await expect(frame).to_have_text("Boar")
        await page.keyboard.press("1")
        await until(page, "controller.target.health < 999")
        await expect(frame).to_have_text("Boar")


async def test_offers_are_declined_and_a_small_phone_trades_at_the_count_shown(visit):
    async with serving(world()) as server, Bot.connect(server.url, "bo") as bo:
        page = await enter(visit, server.page, **SMALL_PHONE)
        log, agree = page.get_by_role("log"), button(page, "Agree")
        ada = await page.evaluate("game.me.id")
        await target(page, "bo")
        frame = await settled_box(page, page.locator("#target"))
        assert frame["y"] + frame["height"] < (await body_point(page, "ada"))[1] - 40

        await button(page, "Invite").tap()
        await caught_up(page)
        await bo.decline_invite(ada)
        await expect(log).to_contain_text("bo declines your invitation.")
        await button(page, "Trade").tap()
        await expect(page.locator("#trade")).to_contain_text("Waiting for bo")
        await bo.decline_trade(ada)
        await expect(log).to_contain_text("bo declines to trade.")
        await bo.trade(ada)
        await button(page, "Decline").tap()
        await bo.until(lambda: Declined in map(type, bo.events), timeout=TIMEOUT_SECONDS)
        await bo.trade(ada)
        await expect(button(page, "Accept")).to_be_visible()
        await bo.cancel_trade()
        await expect(log).to_contain_text("bo no longer offers to trade.")
        await expect(log).not_to_contain_text("is cancelled")

        await bo.trade(ada, "pelt")
        await button(page, "Accept").tap()
        await page.locator("#trade .tile", has_text="Coin").tap()
        box = page.get_by_label("Coin offered")
        await box.fill("99")
        await box.blur()
        await expect(page.locator("#trade")).to_contain_text("you can offer 0 to 20")
        await expect(agree).to_be_disabled()
        await box.fill("7")
        await expect(agree).to_be_disabled()
        await box.press("Enter")
        await bo.say("A fair price")
        said = log.get_by_text("A fair price")
        await expect(agree).to_be_enabled()
        for each in agree, said:
            await expect(each).to_be_in_viewport(ratio=0.95)
        await expect(page.locator("#chat")).to_have_css("opacity", "1")
        window = await page.locator("#trade").bounding_box()
        assert (await said.bounding_box())["y"] > window["y"] + window["height"]
        assert await overflowing(page) == []
        await agree.tap()
        await bo.until(lambda: bo.trading.theirs.confirmed, timeout=TIMEOUT_SECONDS)
        await bo.confirm_trade()
        await expect(log).to_contain_text("You trade away Coin \u00d7 7.")

        await bo.trade(ada)
        await button(page, "Accept").tap()
        await expect(agree).to_be_enabled()
        await bo.cancel_trade()
        await expect(log).to_contain_text("The trade with bo is cancelled.")


async def test_the_market_and_the_bank_leave_a_gap_for_what_has_gone(visit):
    async with serving(baked_yaml(SOCIAL)) as server, Bot.connect(server.url, "bo", PASSWORD) as bo:
        for item, price in ("sabre", 90), ("gem", 1):
            await bo.command("market_sell", what=item, price=price)
        page = await enter(visit, server.page, "ada", PASSWORD)
        drawer = page.locator("#drawer")
        await page.keyboard.press("k")
        place = await settled_box(page, button(page, "Buy Sabre"))
        await confirm(drawer, "Buy Gem", "Pay?")
        await expect(drawer.locator("li.gone")).to_have_count(1)
        assert await button(page, "Buy Sabre").bounding_box() == place
        await button(page, "Refresh").click()
        await expect(drawer.locator("li")).to_have_count(1)

        await page.keyboard.press("v")
        tiles = page.get_by_role("group", name="Bag").get_by_role("button")
        await expect(tiles).to_have_count(4)
        place = await tiles.last.bounding_box()
        await tiles.first.click()
        await button(page, "Deposit").click()
        await expect(tiles).to_have_count(3)
        assert await tiles.last.bounding_box() == place


async def test_a_small_phones_bag_keeps_its_items_in_place_when_one_is_picked(visit):
    async with serving(world()) as server:
        page = await enter(visit, server.page, **SMALL_PHONE)
        await button(page, "Bag").tap()
        tiles = page.locator(".bag button.tile")
        before = await settled_box(page, tiles.first)
        for each in (tiles.last, tiles.first):
            await each.tap()
            await expect(each).to_have_attribute("aria-pressed", "true")
            await expect(button(page, "Drop")).to_be_in_viewport()
            assert await tiles.first.bounding_box() == before
