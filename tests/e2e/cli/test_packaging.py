"""The built wheel."""

import asyncio
import os
import re
import subprocess
import sys

import pytest

from harness.processes import serving_process, teem
from server.web.static_files import CLIENT
from teem import Bot
from tests.support.net.clients import get
from tests.support.paths import ROOT

PACKAGES = "ai", "maps", "protocol", "server", "teem", "world"
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-index", "--no-deps", "--no-build-isolation"]


def files_in(root):
    found = (each for package in PACKAGES for each in (root / package).rglob("*"))
    return {str(e.relative_to(root)) for e in found if e.is_file() and "__pycache__" not in e.parts}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """An install of the wheel, built as `make wheel` does, but with the suite's kernels."""
    folder = tmp_path_factory.mktemp("wheel")
    assert teem("compile", "--into", folder / "code").returncode == 0
    env = {**os.environ, "TEEM_MACHINE_CODE": str(folder / "code")}
    subprocess.run([*PIP, "wheel", *OFFLINE, "--wheel-dir", folder, ROOT], env=env, check=True)
    (wheel,) = folder.glob("*.whl")
    assert re.fullmatch(r"teem-.*-py3-none-(linux|macosx)_.*", wheel.name)
    subprocess.run([*PIP, "install", *OFFLINE, "--target", folder / "site", wheel], check=True)
    return folder / "site"


def starter(site, cwd, **variables):
    env = {**os.environ, "PYTHONPATH": str(site), "TEEM_CACHE_DIR": str(cwd / "cache"), **variables}

    def start(arguments):
        command = [sys.executable, site / "bin" / "teem", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, cwd=cwd, env=env, text=True, **pipes)

    return start


def test_the_wheel_has_the_sources_and_their_machine_code_and_no_path_of_its_builder(site):
    assert {each.name for each in site.iterdir() if "-" not in each.name} == {"bin", *PACKAGES}
    code = {name for name in files_in(site) if name.startswith("world/jit/machine_code/")}
    client = {f"server/web/client/{each.relative_to(CLIENT)}" for each in CLIENT.rglob("*.js")}
    assert files_in(site) - code == files_in(ROOT) | client and len(code) > 300
    for path in ROOT, sys.prefix:
        assert not any(os.fsencode(path) in (site / name).read_bytes() for name in code)


async def test_the_wheel_serves_from_elsewhere_with_an_empty_cache_and_compiles_nothing(
    site, tmp_path
):
    with serving_process("meadow", start=starter(site, tmp_path)) as server:
        async with Bot.connect(server.url, "ada") as bot:
            await bot.say("hello")
        status, _, body = await get(server.port, "/page/client/game.js")
    assert (status, body) == (200, (CLIENT / "game.js").read_text())
    assert "Compiling" not in server.log_text and not (tmp_path / "cache" / "kernels").exists()


async def test_where_the_wheels_code_does_not_fit_it_is_compiled_again_once(site, tmp_path):
    """It finds a route and does not serve, since that would compile every kernel."""
    start = starter(site, tmp_path, TEEM_CHECK_BOUNDS="0")
    arguments = "path", site / "maps/meadow/meadow.yaml", "--from", "20,20", "--to", "100,42"
    for is_first in (True, False):
        output, errors = await asyncio.to_thread(start(arguments).communicate)
        assert ("Compiling" in errors) == is_first and "length" in output
