"""`teem codegen`, and the Python that it writes."""

import importlib
import re
import sys

import pytest
from mypy import api

from harness.processes import serving_process, teem
from teem import Bot
from tests.support.awkward_world import write_awkward_world

MISTAKES = """
from odd_types import Game, Messages

async def play(game: Game, event: object) -> None:
    await game.commands.craft(recipe="stew", count=game.inventory["coin"])
    print(game.vars["mana"] + 1, game.zone_vars["weather"].upper(), game.vars["laps"][0] + 1)
    if crafted := Messages.crafted(event):
        print(crafted["what"])
        print(crafted["waht"])  # wrong
    await game.commands.carft(recipe="stew")  # wrong
    await game.commands.craft(recipe="stwe")  # wrong
    await game.commands.craft(recipe="stew", cuont=1)  # wrong
    await game.commands.craft()  # wrong
    print(game.vars["secret"])  # wrong
    print(game.inventory["cion"])  # wrong
    print(game.vars["mood"] == "clam")  # wrong
    print(Messages.carfted(event))  # wrong
"""


@pytest.fixture
def world(tmp_path):
    folder = write_awkward_world(tmp_path / "world")
    assert teem("codegen", folder, "--out", tmp_path / "odd_types.py").returncode == 0
    return folder


def test_mypy_finds_each_misspelling_and_nothing_else(world, tmp_path):
    (tmp_path / "player.py").write_text(MISTAKES)
    files = [str(tmp_path / each) for each in ("player.py", "odd_types.py")]
    output = api.run(["--strict", "--follow-imports=silent", *files])[0]
    found = {(file, int(line)) for file, line in re.findall(r"(\w+)\.py:(\d+): error", output)}
    wrong = (n for n, line in enumerate(MISTAKES.splitlines(), 1) if line.endswith("# wrong"))
    assert found == {("player", each) for each in wrong}, output


async def test_the_types_play_on_a_server(world, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "odd_types", raising=False)
    types = importlib.import_module("odd_types")
    with serving_process(world) as server:
        async with Bot.connect(server.url, "ada") as bot:
            game = types.Game(bot)
            await game.commands.craft(recipe="stew")
            await game.commands.free(var="x", str_=False)
            await game.commands.list_()
    assert (game.inventory["stew"], game.vars["mana"]) == (2, 45)
    assert game.vars.keys() == types.Vars.__annotations__.keys()
    received = {
        name: [*filter(None, map(getattr(types.Messages, name), bot.events))]
        for name in ("crafted", "tricked", "greeted")
    }
    assert received == {
        "crafted": [{"what": "stew", "many": 2}, {"what": "coin", "signal": "x"}],
        "tricked": [{"cards": [1, 2]}],
        "greeted": [{"at": [1, 2]}],
    }


def test_only_a_generated_file_is_overwritten(world, tmp_path):
    (own := tmp_path / "bot.py").write_text("mine")
    assert "was not written by teem codegen" in teem("codegen", world, "-o", own).stderr
    assert "should end in .ts" in teem("codegen", world, "-o", tmp_path / "types.cs").stderr
    assert teem("codegen", world, "-o", tmp_path / "odd_types.py").returncode == 0
    assert own.read_text() == "mine"
