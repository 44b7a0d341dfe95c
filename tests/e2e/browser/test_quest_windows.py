"""Quests and shops, on the page."""

from playwright.async_api import expect

from server.sim.template.zone_template import bake_world, check_world
from tests.support.net.browser import (
    MARKUP,
    body_point,
    button,
    chat,
    confirm,
    enter,
    playing,
    until,
)
from tests.support.paths import ROOT
from tests.support.servers import serving
from tests.support.yaml_worlds import baked_yaml

WORLD = f"""
items: {{coin: {{}}, pelt: {{}}, bun: {{}}, crown: {{}}}}
player:
  speed: 12
  items: {{coin: 2}}
  vars: {{skinned: {{type: list, seen_by: owner}}}}
mobs:
  reeve: {{speed: 0}}
  trader: {{speed: 0, dialogue: greeting}}
dialogues:
  greeting: {{start: {{say: Good day}}}}
quests:
  coats:
    title: Coats
    text: "{MARKUP}"
    giver: reeve
    steps: [{{collect: pelt, count: 2, text: Collect pelts}}]
    rewards: {{coin: 10}}
  errand: {{title: Errand, giver: reeve, after: coats, steps: [{{talk: trader}}]}}
shops:
  stall:
    keeper: trader
    sells: {{bun: 3, crown: {{price: 1, requires: has(crown)}}}}
    buys: {{pelt: 4}}
commands:
  skin: {{do: 'exchange(create(pelt)); skinned.add("hare")'}}
  recall:
    args: {{which: quest, where: shop}}
    do: send(self, recalled, words="{{which}} {{where}}")
  travel: {{do: send_to_zone(cave)}}
zones:
  yard:
    map: {{size: [40, 40]}}
    entry: [20, 20]
    spawns: [{{mob: reeve, at: [18, 20]}}, {{mob: trader, at: [22, 20]}}]
  cave: {{map: {{size: [9, 9]}}}}
"""


async def test_quests_are_taken_tracked_and_turned_in_and_a_shop_deals(visit):
    async with serving(baked_yaml(WORLD)) as server:
        page = await enter(visit, server.page)
        window, tracker, drawer = map(page.locator, ("#mob-window", "#tracker", "#drawer"))
        log = page.get_by_role("log")
        await until(page, "game.questMarkers.get('reeve') === 'offer'")
        await page.mouse.click(*await body_point(page, "reeve"))
        await expect(window).to_contain_text(MARKUP)
        await page.keyboard.press("1")
        await expect(tracker).to_contain_text("Collect pelts 0 / 2")
        await expect(window).to_be_hidden()
        for _ in range(3):
            await chat(page, "/skin")
        await expect(tracker).to_contain_text("Talk to Reeve")
        await page.reload()
        await playing(page)
        await expect(tracker).to_contain_text("Talk to Reeve")
        await page.keyboard.press("c")
        await expect(page.get_by_role("group", name="Skinned").get_by_text("hare")).to_have_count(3)

        await page.mouse.click(*await body_point(page, "reeve"))
        await button(page, "Complete").click()
        await expect(log).to_contain_text("Quest complete: Coats")
        await window.get_by_role("article", name="Errand").get_by_role("button").click()
        await until(page, "game.questMarkers.get('trader') === 'talk'")
        await tracker.get_by_role("button").click()
        await confirm(drawer, "Abandon", "Give it up?")
        await expect(drawer).to_contain_text("You have no quests.")
        await expect(tracker).to_be_hidden()

        await page.mouse.click(*await body_point(page, "trader"))
        await expect(page.locator("#dialogue")).to_contain_text("Good day")
        await expect(button(page, "Buy Crown")).to_be_disabled()
        await window.get_by_label("How many").fill("5")
        await expect(button(page, "Buy Bun")).to_be_disabled()
        await window.get_by_label("How many").fill("4")
        await expect(window.get_by_role("listitem").first.get_by_label("12 Coin")).to_be_visible()
        await button(page, "Buy Bun").click()
        await until(page, "game.inventory.get('bun') === 4")
        await button(page, "Sell").click()
        await button(page, "Sell Pelt").click()
        await expect(window.locator(".purse").get_by_label("4 Coin")).to_be_visible()
        await page.evaluate("game.pilot.walkTo(38, 38)")
        await expect(window).to_be_hidden()

        await page.keyboard.press("x")
        await expect(drawer.locator("form > button")).to_have_text(["Skin", "Recall", "Travel"])
        await expect(drawer.locator("option[value=errand], option[value=stall]")).to_have_count(2)
        await page.get_by_label("Which").fill("errand")
        await page.get_by_label("Where").fill("stall")
        await button(page, "Recall").click()
        await expect(log).to_contain_text("Recalled: errand stall")
        await expect(log).not_to_contain_text("Shop wares")
        await expect(page.locator("img")).to_have_count(0)
        await button(page, "Travel").click()
        await until(page, "game.welcome.zone.name === 'cave' && game.collections.own.skinned")
        assert await page.evaluate("game.questMarkers.size") == 0


async def test_the_meadows_reeve_and_furrier_talk_when_they_are_clicked(visit):
    async with serving(bake_world(check_world(ROOT / "maps" / "meadow"))) as server:
        page = await enter(visit, server.page)
        await button(page, "Close How to play").click()
        await page.mouse.click(*await body_point(page, "reeve"))
        await expect(page.locator("#mob-window")).to_contain_text("Boars in the pasture")
        await page.keyboard.press("Escape")
        await expect(page.locator("#mob-window")).to_be_hidden()
        # A hen may stand in front of the furrier, so this does what a click on her does.
        furrier = "controller.nearby().find(({ kind }) => kind.name === 'furrier')"
        await page.evaluate(f"controller.engage({furrier})")
        await expect(button(page, "Buy Venison")).to_be_enabled()
