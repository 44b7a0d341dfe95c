"""The Node example installs as it says, and hunts."""

import re
import subprocess

import pytest

from harness.processes import serving_process
from tests.support.node import install_example

WORLD = """
format: 1
name: Yard
player:
  health: 200
  speed: 10
  faction: village
  abilities: [sword]
  vars:
    mana: {default: 0, max: 500, regen: 0.7, seen_by: owner}
    debt: {default: -2.0005, seen_by: owner}
    brave: {default: true, seen_by: everyone}
    rival: {default: nobody, seen_by: owner}
abilities:
  sword: {range: 2, damage: 15, cooldown: 1}
items:
  melon: {heals: 40}
mobs:
  guard: {health: 60, speed: 4, faction: village}
  wolf: {health: 40, speed: 4, faction: wild, vars: {fleas: {default: 3, seen_by: everyone}}}
  bear: {health: 40, speed: 4, faction: wild}
zones:
  yard:
    map: {size: [70, 40], obstacles: [{rect: [12, 0, 2, 12]}]}
    entry: [5, 5]
    vars: {weather: {default: grêle, seen_by: everyone}}
    spawns:
      - {mob: bear, at: [55, 20]}
      - {mob: guard, at: [25, 20]}
      - {item: melon, at: [27, 18]}
      - {mob: wolf, at: [40, 20]}
"""


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    folder = install_example("node", tmp_path_factory.mktemp("node"))

    def run(*arguments):
        return subprocess.run(["node", *arguments], cwd=folder, capture_output=True, text=True)

    return run


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("yard")
    (folder / "world.yaml").write_text(WORLD, "utf-8")
    with serving_process(folder) as process:
        yield process.url


def test_the_hunter_kills_the_nearest_stranger_and_stays_in_sync(node, url):
    ran = node("hunter.js", url, "ada")
    assert (ran.returncode, ran.stderr) == (0, "")
    assert "ada says: Hello!" in ran.stdout
    assert re.findall(r"Attacking (\w+)", ran.stdout) == ["wolf"]
    assert "ada killed wolf." in ran.stdout
    assert re.search(r"Refused \(no_target\): \w", ran.stdout)
    assert int(re.search(r"(\d+) checksums verified, and 0 failed", ran.stdout)[1]) >= 3


def test_a_refused_hello_is_reported_in_words(node, url):
    ran = node("hunter.js", url, " ada")
    assert ran.returncode == 1
    assert re.fullmatch(r"bad_name: \w.*\n", ran.stderr)
