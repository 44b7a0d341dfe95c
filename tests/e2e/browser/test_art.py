"""The page and the inspector show a world's sprites, play its sounds, and follow edits to them."""

import json
import shutil
from urllib.parse import quote

import pytest
from PIL import Image
from playwright.async_api import expect

from harness.processes import RUN_TOKEN
from server.sim.template.zone_template import bake_world, check_world
from tests.support.art import silence
from tests.support.net.browser import button, enter, playing, until
from tests.support.paths import ROOT
from tests.support.servers import serving

WORLD = """
player: {speed: 3, abilities: [poke], look: {sprite: coded}}
abilities: {poke: {range: 9, damage: 10, cooldown: 0.2, sound: thud}}
mobs:
  dummy: {health: 100000, speed: 0}
  victim: {health: 1, speed: 0, look: {sprite: coded}}
sprites:
  coded:
    file: coded.png
    frame: [8, 8]
    anchor: [4, 4]
    directions: [south, east, north]
    walk: [1]
    strike: {frames: [2, 2, 2, 2, 2, 2], fps: 0.1}
    die: {frames: [3, 3, 3, 3, 3, 3], fps: 0.1, row: 3, directions: []}
sounds: {thud: thud.wav, bell: bell.wav}
zones:
  yard:
    map: {size: [200, 200]}
    entry: [100, 100]
    portals: [{at: [30, 150], to: shed}]
    spawns: [{mob: dummy, at: [104, 100]}, {mob: victim, at: [100, 104]}]
    triggers: {toll: {at: [100, 100], every: 0.3, when: kills(victim) > 0, do: cue(bell)}}
  shed: {map: {size: [9, 9]}}
"""
# Gives the colours a little to the left and right of a body's position.
COLOURS = """((body) => body && [-0.25, 0.25].map((across) => {
  const at = stage.camera.toScreen(body.x + across, body.y);
  return [...stage.camera.context.getImageData(...at, 1, 1).data].slice(0, 3);
}))"""
# Lists the length in milliseconds of each sound that is started.
LISTEN = """self.heard = [];
const { start } = AudioBufferSourceNode.prototype;
AudioBufferSourceNode.prototype.start = function () {
  heard.push(Math.round(1000 * this.buffer.duration));
  start.call(this);
}; null"""
ME = "stage.figures.get(game.me.id)"


def frame(column, row, is_mirrored=False, shade=0):
    """Return the colours of a frame's left and right halves, which tell the frames apart."""
    halves = [[40 * column + shade, 40 * row, blue] for blue in (10, 250)]
    return halves[::-1] if is_mirrored else halves


def paint_sheet(folder, shade=0):
    sheet = Image.new("RGB", (32, 32))
    for at in range(32):
        row, half = divmod(at, 8)
        colour = frame(half // 2, row, shade=shade)[half % 2]
        sheet.paste(tuple(colour), (4 * half, 8 * row, 4 * half + 4, 8 * row + 8))
    sheet.save(folder / "coded.png")


async def shows(page, body, colours):
    await until(page, f"String({COLOURS}({body})) === String({json.dumps(colours)})")


async def attack(page, kind):
    find = f"[...game.replica.entities.values()].find((each) => each.kind.name === '{kind}')"
    await page.evaluate(f"controller.engage({find}, 'attack')")


@pytest.fixture
async def server(tmp_path):
    (tmp_path / "world.yaml").write_text(WORLD)
    paint_sheet(tmp_path)
    silence(tmp_path / "thud.wav", 0.1)
    silence(tmp_path / "bell.wav", 0.2)
    async with serving(bake_world(check_world(tmp_path))) as running:
        yield running


async def test_a_sprite_stands_walks_and_turns_and_an_edit_repaints_it(visit, server, tmp_path):
    page = await enter(visit, server.page)
    await shows(page, ME, frame(0, 0))
    for key, row, is_mirrored in (("w", 2, False), ("d", 1, False), ("a", 1, True)):
        await page.keyboard.down(key)
        await shows(page, ME, frame(1, row, is_mirrored))
        await page.keyboard.up(key)
    await shows(page, ME, frame(0, 1, True))
    paint_sheet(tmp_path, shade=7)
    await server.tick_loop.reload_from_files()
    await until(page, f"{COLOURS}({ME})[0][0] === 7")


async def test_a_strike_and_a_death_are_animated_and_a_cue_is_heard(visit, server):
    page = await enter(visit, server.page)
    await shows(page, ME, frame(0, 0))
    await page.evaluate(LISTEN)
    await attack(page, "victim")
    await shows(page, ME, frame(2, 0))
    await shows(page, "stage.figures.corpses[0]", frame(3, 3))
    await until(page, "heard.includes(200)")


async def test_an_ability_is_heard_unless_muted_and_muting_is_remembered(visit, server):
    page = await enter(visit, server.page)
    await page.evaluate(LISTEN)
    await attack(page, "dummy")
    await until(page, "heard.includes(100)")
    await button(page, "Mute").click()
    await page.evaluate("heard = []; self.hits = 0; game.on({ hit: () => hits++ }); null")
    await until(page, "hits > 3")
    assert await page.evaluate("heard") == []
    await page.reload()
    await playing(page)
    await expect(button(page, "Mute")).to_have_attribute("aria-pressed", "true")


async def test_a_portal_is_on_the_minimap(visit, server):
    page = await enter(visit, server.page)
    colour = """String(stage.minimap.camera.context.getImageData(
        ...stage.minimap.camera.toScreen(30, 150), 1, 1).data)"""
    await until(page, f"{colour} === '157,107,255,255'")


async def test_a_world_with_no_art_fetches_none_and_has_no_mute_button(visit):
    async with serving() as plain:
        page = await enter(visit, plain.page)
        fetched = await page.evaluate("performance.getEntries().map((each) => each.name)")
        assert [each for each in fetched if "/assets/" in each or "/tilemap/" in each] == []
        await expect(button(page, "Mute")).to_have_count(0)


async def test_the_cove_is_drawn_with_its_tiles_on_both_pages(visit, tmp_path):
    folder = shutil.copytree(ROOT / "maps" / "cove", tmp_path / "cove")
    hut = Image.open(folder / "art" / "hut.png")
    hut.paste("#123456", (0, 0, *hut.size))
    hut.save(folder / "art" / "hut.png")
    async with serving(bake_world(check_world(folder))) as cove:
        game = await enter(visit, cove.page)
        inspector = await visit(f"{cove.page}inspect#token={quote(RUN_TOKEN)}")
        script = "import('./page/inspect/main.js').then((all) => { self.stage = all.stage })"
        await inspector.evaluate(script)
        for page in (game, inspector):
            await shows(page, "{ x: 17, y: 12.5 }", [[0x12, 0x34, 0x56]] * 2)
