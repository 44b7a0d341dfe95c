"""`teem new --art` writes a world whose art `teem serve --watch` serves and reloads."""

import asyncio
import json
from urllib.request import ProxyHandler, build_opener

from harness.processes import fetch, serving_process, teem
from teem import Bot
from tests.support.art import silence


async def test_a_new_world_with_art_passes_its_tests_and_an_edited_sound_is_reloaded(tmp_path):
    folder = tmp_path / "isle"
    assert teem("new", folder, "--art").returncode == 0
    assert not (folder / "source").exists()
    assert teem("test", folder).returncode == 0

    async def logged(words):
        while words not in (line := await asyncio.to_thread(server.stderr.readline)):
            assert line

    async def chime_url(name):
        async with Bot.connect(server.url, name) as bot:
            index = json.loads(fetch(server.port, f"/{bot.welcome['sounds']}")[2])
        return index["sounds"]["chime"]["url"]

    with serving_process(folder, "--watch") as server:
        if "watching" not in server.log_text:
            await logged("watching")
        before = await chime_url("ada")
        silence(tmp_path / "new.wav", 10).replace(folder / "sounds" / "chime.wav")
        await logged("reloaded at tick")
        after = await chime_url("bob")
        assert fetch(server.port, f"/{before}")[0] == 404
        body = await asyncio.to_thread(download, f"http://127.0.0.1:{server.port}/{after}")
        assert body == (folder / "sounds" / "chime.wav").read_bytes()


def download(url):
    with build_opener(ProxyHandler({})).open(url) as response:
        return response.read()
