"""The disk cache of baked nav data, and the progress bar that shows during a bake."""

import os
import pty
import re
import sys
from contextlib import contextmanager

import numpy as np
import pytest

from ai.navigation.bake import cache
from ai.navigation.mesh.door_blocks import DoorBlocks, new_door_blocks
from teem import Navigator
from tests.support.maps.oracle import write_map

pytestmark = pytest.mark.slow

PILLARS = [{"rect": [4 * x + 2, 4 * y + 2 + x % 2, 1, 1]} for x in range(7) for y in range(7)]
STARTS, GOALS = [(1, y) for y in range(1, 30)], [(31, 30 - y) for y in range(1, 30)]


@pytest.fixture
def nav_data(tmp_path, monkeypatch):
    """An empty cache folder for nav data. The kernel cache stays where it is."""
    monkeypatch.setattr(cache, "cache_root", lambda: tmp_path)
    return tmp_path / "charts"


@pytest.fixture
def hall(tmp_path, nav_data):
    return write_map(
        tmp_path, [32, 32], *PILLARS, doors={"gate": {"rect": [16, 0, 1, 32], "open": True}}
    )


@pytest.fixture
def load(hall, monkeypatch):
    """A function that returns the routes across the hall, and how many pieces it baked for them."""

    def load(method="hubs", **options):
        baked = set()

        @contextmanager
        def bar():
            yield lambda what, share: baked.add(what)

        monkeypatch.setattr("teem.tools.path.navigator.bake_progress_bar", bar)
        navigator = Navigator.load(hall, method=method, **options)
        return list(navigator.paths(STARTS, GOALS)), len(baked)

    return load


@pytest.mark.parametrize(
    ("method", "pieces"), [("auto", 1), ("hubs", 2), ("grid", 2), ("navmesh", 2), ("tiered", 3)]
)
def test_a_second_load_bakes_nothing(load, method, pieces):
    routes, baked = load(method=method)
    assert baked == pieces
    assert load(method=method) == (routes, 0)


def test_another_body_grid_or_map_is_baked_separately(load, tmp_path):
    options = {}, {"radius": 0.2}, {"radius": 0.2, "outline": "hexagon"}, {"cell": 2}
    assert [load(method="grid", **each)[1] for each in options] == [2, 2, 2, 1]
    write_map(tmp_path, [32, 32], *PILLARS, doors={"gate": {"rect": [17, 0, 1, 32], "open": True}})
    assert load(method="grid")[1] == 2


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


DAMAGE = {
    "truncated": lambda data, other: data[: len(data) // 2],
    "empty": lambda data, other: b"",
    "flipped": lambda data, other: flipped(data, len(data) // 2),
    "a shape cut short": lambda data, other: re.sub(rb"('shape': \()\d(\d+,)", rb"\1 \2", data),
    "swapped": lambda data, other: other,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_rebuilt(load, nav_data, damage):
    load(radius=0.3)
    others = sorted(nav_data.iterdir(), key=os.path.getmtime)
    routes, _ = load(radius=0.2)
    files = sorted(set(nav_data.iterdir()) - set(others), key=os.path.getmtime)
    for file, other in zip(files, others, strict=True):
        file.write_bytes(DAMAGE[damage](file.read_bytes(), other.read_bytes()))
    assert load(radius=0.2) == (routes, 2)
    assert load(radius=0.2) == (routes, 0)


def test_no_flipped_byte_changes_what_is_loaded(nav_data):
    """The archive's own headers have no checksum."""

    def bake():
        return new_door_blocks(np.array([[0, 1, 1], [2, 0, 1]]), 2, 3)

    def loaded():
        return {k: v.tolist() for k, v in cache.load_or_bake(DoorBlocks, "", bake).arrays().items()}

    right = loaded()
    (file,) = nav_data.iterdir()
    data = file.read_bytes()
    for at in range(0, len(data), 5):
        file.write_bytes(flipped(data, at))
        assert loaded() == right


def test_a_folder_that_cannot_be_written_only_means_baking_each_time(load, nav_data):
    nav_data.write_text("a file in its place, which stops root too")
    routes, baked = load()
    assert all(routes)
    assert load() == (routes, baked) == (routes, 2)


def test_past_its_limit_the_cache_evicts_the_least_recently_used_files(load, nav_data, monkeypatch):
    load(method="astar", radius=0.2)
    (old,) = nav_data.iterdir()
    os.utime(old, (0, 0))
    monkeypatch.setattr(cache, "MAX_BYTES", 1.5 * old.stat().st_size)
    load(method="astar", radius=0.21)
    assert not old.exists()
    assert load(method="astar", radius=0.21)[1] == 0


def test_two_navigators_on_one_map_have_their_own_doors(hall):
    one, other = Navigator.load(hall), Navigator.load(hall)
    one.shut_door("gate")
    assert not any(one.paths(STARTS, GOALS))
    assert all(other.paths(STARTS, GOALS))
    assert all(Navigator.load(hall).paths(STARTS, GOALS))


def test_the_bar_shows_on_a_terminal_and_only_while_something_bakes(hall, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    reader, writer = pty.openpty()
    with os.fdopen(reader, "rb", 0) as screen, os.fdopen(writer, "w") as terminal:
        monkeypatch.setattr(sys, "stderr", terminal)
        for _ in range(2):
            Navigator.load(hall, method="hubs")
            print("loaded", file=terminal, flush=True)
        shown = b""
        while shown.count(b"loaded") < 2:
            shown += screen.read(4096)
        monkeypatch.undo()
    first, second, _ = shown.split(b"loaded")
    assert b"Baking the graph" in first
    assert b"Baking distances" in first
    assert second.strip() == b""


def test_there_is_no_bar_elsewhere(hall, nav_data, capfd):
    Navigator.load(hall)
    assert any(nav_data.iterdir())
    assert capfd.readouterr() == ("", "")
