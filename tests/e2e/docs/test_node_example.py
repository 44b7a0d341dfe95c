"""The Node client follows docs/reference/protocol.md alone, so this holds the server to it."""

import os
import re
import shutil
import subprocess

import pytest

from harness.processes import serving_process
from tests.support.paths import ROOT

EXAMPLE = ROOT / "examples" / "node"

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
    if not (shutil.which("node") and shutil.which("npm")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("node or npm is absent")
    folder = tmp_path_factory.mktemp("node")
    local = shutil.ignore_patterns("node_modules", "package-lock.json")
    shutil.copytree(EXAMPLE, folder, ignore=local, dirs_exist_ok=True)
    subprocess.run(["npm", "install", "--no-audit", "--no-fund"], cwd=folder, check=True)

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
    assert re.search(r"attack was refused \(no_target\): \w", ran.stdout)
    assert int(re.search(r"(\d+) checksums verified", ran.stdout)[1]) >= 3
    assert "Out of step" not in ran.stdout


def test_a_refused_hello_is_reported_in_words(node, url):
    ran = node("hunter.js", url, " ada")
    assert ran.returncode == 1
    assert re.fullmatch(r"Closed \(bad_name\): \w.*\n", ran.stderr)


@pytest.mark.parametrize("harm", ["client.me.maxHealth++", "client.variables.get(0).clear()"])
def test_each_checksum_detects_a_corrupt_replica_and_a_resync_repairs_it(node, url, harm):
    script = f"""
        import {{ Client }} from "./client.js";
        const client = new Client(process.argv[1], `bob${{process.pid}}`);
        let desyncs = 0;
        client.on("desync", () => desyncs++);
        await client.until(() => client.me);
        {harm};
        const before = client.verified;
        await client.until(() => client.verified > before);
        console.log(desyncs > 0);
        client.leave();
    """
    ran = node("--input-type=module", "--eval", script, url)
    assert (ran.stdout, ran.stderr) == ("true\n", "")
