"""The inspector, in Chromium."""

import re
import shutil
from contextlib import contextmanager

import pytest
from playwright.async_api import expect

from harness.forkserver import ForkedProcess
from server.inspector.overlays import OVERLAYS
from server.inspector.viewport import MAX_BODIES
from server.sim.template.zone_template import bake_world, check_world
from teem import Bot
from tests.support.arena import bake, world_data, write_world
from tests.support.net.browser import TIMEOUT_SECONDS, until
from tests.support.net.clients import TOKEN, eventually, serving
from tests.support.net.inspected_worlds import SCENARIO, paused
from tests.support.paths import ROOT
from tests.support.persistence.manual_server import WORLD
from tests.support.persistence.recordings import record_session

MAIN = "import('./page/inspect/main.js')"
# The first update may answer a request that was sent before the test's last click.
TWO_UPDATES = f"""async () => {{
    const {{ inspector }} = await {MAIN};
    let left = 2;
    await new Promise((done) => inspector.on({{ frame: () => --left || done() }}));
    await new Promise(requestAnimationFrame);
}}"""
MARKUP = "<img src=x onerror=alert(1)>"


def link_to(server, more=""):
    return f"http://127.0.0.1:{server.port}/inspect#token={TOKEN}{more}"


async def place_of(page, kind):
    """On the screen."""
    return await until(
        page,
        f"""{MAIN}.then(({{stage}}) => {{
            const body = [...stage.crowd.bodies.values()].find((e) => e.kind.name === "{kind}");
            const box = stage.camera.canvas.getBoundingClientRect();
            const at = body && stage.camera.toScreen(...body.to);
            return at && [box.left + at[0], box.top + at[1]];
        }})""",
    )


async def find(page, who):
    await page.get_by_label("Find").fill(who)
    await page.keyboard.press("Enter")
    await expect(page.locator("#side h2")).to_contain_text(who)


@contextmanager
def command(*arguments):
    """Gives the link that it prints."""
    with ForkedProcess(arguments) as run:
        yield next(found[0] for line in run.stdout if (found := re.search(r"http\S+", line)))


def meadow_with_no_prey(folder):
    """So that no wolf is busy when the test comes to it."""
    world = shutil.copytree(ROOT / "maps" / "meadow", folder / "meadow") / "world.yaml"
    world.write_text(re.sub(r" +- \{mob: (deer|guard),.*\n", "", world.read_text()))
    return bake_world(check_world(world.parent))


async def test_a_wolf_is_clicked_and_explains_its_fight(visit, tmp_path):
    world = meadow_with_no_prey(tmp_path)
    settings = {"world": world, "admin_token": TOKEN, "is_dev_mode": True}
    async with serving(**settings) as server, Bot.connect(server.url, "ada") as ada:
        page = await visit(link_to(server))
        await page.get_by_role("button", name="Leash").click()
        await page.keyboard.press("Space")
        await expect(page.get_by_role("button", name="Run")).to_be_visible()
        await page.get_by_role("button", name="Leash").press("Space")  # as if it were tabbed to
        await expect(page.get_by_role("button", name="Leash", pressed=False)).to_be_focused()
        assert server.tick_loop.is_paused
        assert "token" not in page.url
        await page.mouse.click(*await place_of(page, "wolf"))
        await expect(page.locator("#side h2")).to_contain_text("wolf#")
        await expect(page.locator(".diagram .state")).to_have_count(4)
        await expect(page.locator(".diagram .way")).to_have_count(3)

        wolf = await page.evaluate(
            f"{MAIN}.then(({{inspector}}) => inspector.frame.brain_state.at)"
        )
        move = {"zone": "", "key": ada.me.id, "x": wolf[0], "y": wolf[1]}
        await page.evaluate(f"{MAIN}.then(({{inspector}}) => inspector.request('move', {move}))")
        await page.get_by_role("button", name="Run").click()
        await expect(page.locator(".diagram .live > .name")).to_contain_text("fight")
        await expect(page.locator(".diagram .way.taken")).to_have_count(1)
        await expect(page.locator("#side .tasks")).to_contain_text("attack(ada)")
        await expect(page.locator("#side .rules .rule").first).to_contain_text(
            re.compile(r"distance\(home\) = [\d.]+.*does not hold.*brains.yaml:\d+")
        )
        await expect(page.locator("#side .rules .holds")).to_contain_text("attack(target)")
        await expect(page.locator("#side section.threat")).to_contain_text("ada (target)")
        await expect(page.locator("#side .waits")).to_contain_text("bite")
        await expect(page.locator("#side .transitions")).to_contain_text("roam → fight")
        await expect(page.locator("#phases")).to_contain_text("perception")
        await expect(page.locator("#brains")).to_contain_text("grazer")


async def test_overlays_of_every_shape_change_the_picture(visit):
    world = world_data(
        brain={
            "enter": "mark(fear, 9); move_to(150, 20)",
            "rules": [{"event": "enemy_spotted", "do": "cue(growl)"}],
        },
        wolf={"leash": 15},
        walls=[[20, 0, 2, 18], [20, 22, 2, 18]],
        influence={"fear": {}},
        zone={
            "entry": [18, 17],
            "regions": {"den": {"rect": [30, 10, 4, 6]}},
            "triggers": {"alarm": {"event": "entered(den)", "do": "say('Who goes?')"}},
        },
    )
    settings = {"world": bake(world), "admin_token": TOKEN, "is_dev_mode": True}
    async with serving(**settings) as server:
        tables = server.realm.zones[0].tables
        async with Bot.connect(server.url, "ada"):
            await eventually(lambda: tables.brain_states["target"].any())
            server.tick_loop.set_pace(True, 1)
            page = await visit(link_to(server))
            for name in ("Route", "Target"):
                await page.get_by_role("button", name=name).click()
            picture = f"{MAIN}.then(({{stage}}) => stage.camera.canvas.toDataURL())"
            for each in map(OVERLAYS.get, ("route", "sight", "rooms", "influence", "regions")):
                plain = await settled(page, picture)
                await page.get_by_role("button", name=each.title, exact=True).click()
                await until(page, f"{picture}.then((url) => url !== '{plain}')")
                await page.get_by_role("button", name=each.title, exact=True).click()
                await until(page, f"{picture}.then((url) => url === '{plain}')")


async def settled(page, script):
    before = None
    while (value := await page.evaluate(script)) != before:
        before = value
        await page.evaluate(TWO_UPDATES)
    return value


async def test_a_designer_spawns_drags_breaks_and_steps(visit):
    world = bake(world_data(wolves=[], zone={"entry": [100, 20]}))
    async with (
        serving(world=world, admin_token=TOKEN, is_dev_mode=True) as server,
        Bot.connect(server.url, "ada") as ada,
    ):
        page = await visit(link_to(server))
        x, y = await place_of(page, "player")
        await page.get_by_label("Spawn", exact=True).select_option(label="wolf")
        await page.mouse.click(x - 100, y)
        await page.mouse.click(*await place_of(page, "wolf"))
        await page.get_by_role("checkbox", name="Break on entering fight").click()
        await expect(page.locator("#side .breaks")).to_contain_text("any wolf enters fight")
        await page.mouse.move(*await place_of(page, "wolf"))
        await page.mouse.down()
        await page.mouse.move(x - 20, y, steps=4)
        await page.mouse.up()
        await expect(page.locator("#notices")).to_contain_text("Break: wolf entered fight")
        tick = server.realm.zones[0].tick
        await page.get_by_role("button", name="+1").click()
        await expect(page.locator("#clock")).to_contain_text(f"tick {tick + 1} ")
        await page.get_by_label("Speed").select_option("4")
        await page.get_by_role("button", name="Run").click()
        await ada.until(lambda: ada.me.health < 200, TIMEOUT_SECONDS)
        assert server.tick_loop.speed == 4


async def test_the_inspector_follows_edits_and_outlasts_another_inspector(visit, tmp_path):
    async with paused(tmp_path) as (server, edit):
        page, other = await visit(link_to(server)), await visit(link_to(server))
        for each in (page, other):
            await find(each, "wolf")
        await page.get_by_label("This one only").check()
        await page.get_by_role("checkbox", name="Break on entering hunt").click()
        await expect(page.get_by_role("checkbox", name="Break on entering hunt")).to_be_checked()
        await page.get_by_role("button", name="Run").click()
        why, decisions = page.locator("#side .why"), page.locator("#side .decisions")
        await expect(why).to_contain_text("Why it is in hunt")
        await other.close()
        await edit("brains:", "\n\nbrains:")
        await expect(decisions).to_contain_text("world.yaml:11")
        await edit("hunt", "prowl")
        await expect(why).to_contain_text(re.compile("Why it is in roam.*the world was reloaded"))
        await expect(decisions).to_contain_text("since edited")
        await expect(page.locator("#side")).not_to_contain_text("null")


async def test_the_inspector_asks_for_a_missing_token_and_is_read_only_without_dev(visit):
    async with serving(admin_token=TOKEN) as server:
        page = await visit(link_to(server, "-not").replace("/inspect", "/inspect/"))
        await expect(page.get_by_role("alert")).to_contain_text("not this server's token")
        await expect(page.locator("#app")).to_be_hidden()
        await page.get_by_label("The operator's token").fill(TOKEN)
        await page.keyboard.press("Enter")
        await find(page, "wolf")
        await expect(page.locator(".diagram .live")).to_be_visible()
        await expect(page.get_by_role("button", name="Pause")).to_be_disabled()
        await expect(page.locator("#spawn, .diagram .break").first).to_be_hidden()


async def test_markup_stays_text_and_a_phone_has_no_overflow(visit):
    states = {MARKUP: {"rules": [{"event": "enemy_spotted", "do": f"say('{MARKUP}')"}]}}
    brain = {"states": states, "vars": {"motto": MARKUP}}
    world = bake(world_data(brain=brain, name=MARKUP, zone={"entry": [12, 10]}))
    async with serving(world=world, admin_token=TOKEN) as server, Bot.connect(server.url, MARKUP):
        page = await visit(link_to(server), 390, 800)
        await find(page, "wolf")
        for part in ("#title", ".diagram", ".rules", "section.threat", ".holdings"):
            await expect(page.locator(part)).to_contain_text(MARKUP)
        await expect(page.locator("img[src=x]")).to_have_count(0)
        assert await page.evaluate("document.getElementById('app').scrollWidth") <= 390
        with pytest.raises(Exception, match="TrustedHTML"):
            await page.evaluate("document.body.innerHTML = '<b>'")
        page.errors[:] = [each for each in page.errors if "TrustedHTML" not in each]


async def test_a_crowd_is_a_density_until_it_is_zoomed_into(visit):
    crowd = bake(world_data(spawn={"at": "anywhere", "count": 2 * MAX_BODIES}))
    async with serving(world=crowd, admin_token=TOKEN) as server:
        page = await visit(link_to(server))
        await expect(page.locator("#census")).to_contain_text("3,000 mobs, 0 players; zoom in")
        await page.mouse.move(300, 300)
        await page.mouse.wheel(0, -1500)
        count = await until(page, f"{MAIN}.then(({{stage}}) => stage.crowd.bodies.size)")
        assert count <= MAX_BODIES
        await expect(page.locator("#census")).not_to_contain_text("zoom in")


async def test_a_replay_is_scrubbed_to_before_and_after_a_fight_began(visit, tmp_path):
    await record_session(tmp_path / "visit.rec")
    with command("replay", tmp_path / "visit.rec", "--serve", "--scripts", WORLD) as link:
        page, live = await visit(link), ".diagram .live > .name"
        await find(page, "wolf")
        await expect(page.locator(live)).to_contain_text("roam")
        box = await page.get_by_label("Timeline").bounding_box()
        await page.mouse.move(box["x"] + 8, middle := box["y"] + box["height"] / 2)
        await page.mouse.down()
        await page.mouse.move(box["x"] + box["width"] / 2, middle, steps=10)
        await page.mouse.up()
        await expect(page.locator("#clock")).to_contain_text(re.compile(r"tick 3[45]\d "))
        await expect(page.locator(live)).to_contain_text("fight")
        await page.locator(".why .moment").click()
        await expect(page.locator("#clock")).to_contain_text(re.compile(r"tick 1\d\d "))
        await page.get_by_role("button", name="\N{MINUS SIGN}1").click()
        await expect(page.locator(live)).to_contain_text("roam")


async def test_a_failed_scenario_opens_with_its_failure(visit, tmp_path):
    data = world_data(scenarios={"chase": SCENARIO})
    with command("test", write_world(tmp_path, data), "--serve") as link:
        page = await visit(link)
        await expect(page.locator("#notices")).to_contain_text("expected grey.state == retreat")
        await expect(page.locator("#side h2")).to_have_text("grey")
        await page.keyboard.press("Escape")
        await expect(page.locator("#side .kinds button")).to_have_text(["grey1", "hero1"])
        await page.get_by_label("Find").fill("gray")
        await page.keyboard.press("Enter")
        await expect(page.locator(".notice.bad")).to_contain_text("did you mean 'grey'?")
        await find(page, "grey")
        assert await page.locator(".notice.bad").count() == 0
        await expect(page.get_by_label("Find")).not_to_be_focused()
        await page.get_by_role("button", name="wait: 31").click()
        await expect(page.locator("#clock")).to_contain_text("tick 1 ")
        await expect(page.locator("#side .head")).to_contain_text("health 75/80")
