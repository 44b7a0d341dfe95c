"""The PixiJS example installs as it says, and plays from a page of another origin."""

from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.async_api import expect

from tests.support.arena import bake, world_data
from tests.support.net.browser import until
from tests.support.node import install_example
from tests.support.servers import serving

# With no graphics card, drawing 60 times a second starves everything else of CPU.
LOAD = "import('./main.js').then((all) => { Object.assign(self, all).app.ticker.maxFPS = 10 })"
DRAWN = "[...sprites.values()].map((e) => Math.round(e.sprite.getGlobalPosition().x)).sort()"


@pytest.fixture
def example(tmp_path):
    return install_example("pixi", tmp_path)


@contextmanager
def serving_files(folder):
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as files:
        Thread(target=files.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{files.server_port}/"
        finally:
            files.shutdown()


async def test_the_player_kills_a_wolf_by_mouse_and_walks_through_a_portal_by_keys(visit, example):
    zone = {"entry": [10, 9], "portals": [{"at": [20, 9], "radius": 2, "to": "cave"}]}
    data = world_data(wolves=[(14, 9)], wolf={"health": 10, "speed": 0}, brain={}, zone=zone)
    data["zones"]["cave"] = {"map": {"size": [12, 12]}, "entry": [3, 3]}
    async with serving(bake(data)) as server:
        with serving_files(example) as address:
            page = await visit(f"{address}?name=ada&server={server.url}", 400, 300)
            await page.evaluate(LOAD)
        await until(page, f"{DRAWN}.join() === '200,280' && !!game.walls")

        await page.mouse.click(280, 150)
        await expect(page.get_by_role("status")).to_have_text("You killed wolf.")
        await page.keyboard.down("d")
        await expect(page.get_by_role("status")).to_have_text("You come to the cave.")
        await until(page, "game.me.x > 11.5")
        await page.keyboard.up("d")
        await until(page, f"{DRAWN}.join() === '200' && !game.me.isMoving")

        await page.mouse.click(200, 250)
        await until(page, "game.me.y > 7")
        assert await page.evaluate("[game.zone.name, game.checks.failed]") == ["cave", 0]
        await page.close()
