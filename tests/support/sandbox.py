"""A world made of a few lines of YAML over common content, played through `Simulation`."""

import json
import tempfile
import textwrap
from pathlib import Path

from ruamel.yaml import YAML

from teem import Simulation

COMMON = """
player: {health: 200, speed: 5, faction: heroes, abilities: [sword], items: {melon: 2}}
abilities:
  sword: {range: 2, damage: 10, cooldown: 1}
  bite: {range: 1, damage: 8, cooldown: 1}
items: {melon: {heals: 40}, pelt: {}}
mobs:
  wolf: {health: 100, speed: 6, sight: 12, faction: wolves, enemies: [heroes], abilities: [bite],
         brain: wolf}
  dummy: {health: 100, faction: wolves}
brains: {wolf: {}}
zones: {field: {map: {size: [100, 40]}, entry: [99, 39], max_summons: 20, max_drops: 5}}
"""


def parsed(text):
    return YAML(typ="safe", pure=True).load(textwrap.dedent(text)) or {}


def merged(base, more):
    if not (isinstance(base, dict) and isinstance(more, dict)):
        return more
    return base | {key: merged(base.get(key), value) for key, value in more.items()}


def write(folder, brain="", more="", script=None):
    """Write the world. `brain` is the wolf's brain, and `more` is merged into the whole world."""
    data = merged(merged(parsed(COMMON), {"brains": {"wolf": parsed(brain)}}), parsed(more))
    if script:
        data["scripts"] = ["script.py"]
        Path(folder, "script.py").write_text(textwrap.dedent(script))
    Path(folder, "world.yaml").write_text(json.dumps(data, indent=1))
    return Path(folder)


def simulate(brain="", more="", script=None, seed=0, **setting):
    with tempfile.TemporaryDirectory() as folder:
        return Simulation(write(folder, brain, more, script), seed, **setting)


def duel(brain="", more="", script=None, hero_at=(12, 10), seed=0, **setting):
    """Return a simulation, a wolf at (10, 10), and a hero."""
    actors = {"grey": {"mob": "wolf", "at": [10, 10]}, "hero": {"player": True, "at": hero_at}}
    simulation = simulate(brain, more, script, seed, actors=actors, **setting)
    return simulation, simulation.actors["grey"], simulation.actors["hero"]


def alone(brain="", more="", script=None, **options):
    """Return a simulation and a wolf, with the hero far out of sight."""
    return duel(brain, more, script, hero_at=(99, 39), **options)[:2]
