import asyncio
import os
import subprocess
import sys

import pytest

from teem import Bot
from tests.arena import ROOT
from tests.serving import serving_process


@pytest.mark.timeout(400)
def test_the_wheel_serves_its_own_meadow_elsewhere_and_compiles_only_the_first_time(tmp_path):
    site = tmp_path / "site"
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check"]
    pip = [sys.executable, "-m", "pip", "install", "--quiet", *offline]
    subprocess.run([*pip, "--target", site, ROOT], check=True)
    assert {each.name for each in site.iterdir() if "-" not in each.name} == {
        *("ai", "bin", "maps", "protocol", "server", "teem", "world")
    }
    (site / "maps" / "meadow").rename(
        site / "maps" / "installed"
    )  # so that no other copy can serve
    env = {**os.environ, "PYTHONPATH": str(site), "TEEM_CACHE_DIR": str(tmp_path / "cache")}

    async def kinds_in_view(url):
        async with Bot.connect(url, "ada") as bot:
            return {entity.kind for entity in bot.entities.values()}

    for is_first in (True, False):
        command = [sys.executable, site / "bin" / "teem"]
        with serving_process("installed", command=command, cwd=tmp_path, env=env) as server:
            assert ("Compiling" in server.told) == is_first
            assert "elder" in asyncio.run(kinds_in_view(server.url))
