"""Worlds that a test gives as YAML text."""

import tempfile
from functools import cache
from pathlib import Path

from server.sim.template.zone_template import bake_world, check_world
from teem import Simulation


@cache
def baked_yaml(text, *edits):
    """Return the world's templates. Each edit is an (old, new) text pair."""
    for old, new in edits:
        assert old in text, old
        text = text.replace(old, new)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "world.yaml").write_text(text)
        return bake_world(check_world(Path(folder)))


def simulate(text, seed=0, **setting):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "world.yaml").write_text(text)
        return Simulation(folder, seed, **setting)
