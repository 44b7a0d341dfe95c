"""The Godot addon without a server: types, conformance, and answers to compare with Python's."""

import cmath
import json
import random
import shutil
from dataclasses import MISSING, asdict, astuple, fields
from urllib.parse import urljoin

import msgpack
import pytest

from protocol.accounts import ACCOUNT_REQUESTS
from protocol.areas import Area
from protocol.commands import REQUESTS
from protocol.events import EVENTS
from protocol.wall_collision import WallCollider
from server.replication.zone_info import ZoneInfo
from tests.support.arena import Arena
from tests.support.godot import PROJECT, run_godot


@pytest.fixture
def offline(godot, tmp_path):
    async def call(function, *inputs):
        (tmp_path / "input").write_bytes(msgpack.packb(["input", *inputs]))
        return await godot(f"offline.{function}", tmp_path / "input")

    return call


def test_every_script_compiles_with_warnings_for_untyped_code_as_errors(project, tmp_path):
    output = run_godot(project, "--script", "load_all.gd").stdout
    assert "ERROR" not in output, output
    assert all(f"loaded {each.name}" in output for each in PROJECT.rglob("*.gd"))

    spoilt = shutil.copytree(project, tmp_path / "spoilt")
    (spoilt / "addons/teem/untyped.gd").write_text("extends Node\nvar count = 1\n")
    assert "has no static type" in run_godot(spoilt, "--script", "load_all.gd").stdout


def near(value):
    if isinstance(value, dict):
        return {key: near(each) for key, each in value.items()}
    if isinstance(value, list):
        return [near(each) for each in value]
    return pytest.approx(value, abs=1e-6) if isinstance(value, float) else value


async def test_the_conformance_cases(offline, conformance_cases):
    cases = [json.loads(each.read_text()) for each in sorted(conformance_cases.glob("*.json"))]
    messages = [[json.loads(step["message"]) for step in each["steps"]] for each in cases]
    assert cases
    for case, states in zip(cases, await offline("replay", *messages), strict=True):
        expected = [step["state"] for step in case["steps"] if "state" in step]
        for state, wanted in zip(states, expected, strict=True):
            assert state == near(wanted), case["title"]


async def test_every_event_is_a_signal_with_the_arguments_that_a_bot_gets(offline):
    samples, events, expected = {int: 7, float: 1.5, str: "text"}, [], {}
    for name, kind in EVENTS.items():
        given = [samples[each.type] for each in fields(kind)[1:] if each.default is MISSING]
        events.append([name, *given])
        expected[name] = ["" if each is None else each for each in astuple(kind(1, *given))[1:]]
    expected["task_failed"].append("")  # the text, which a bot leaves out
    assert await offline("emit_events", *events) == expected


async def test_every_command_has_a_method(offline):
    automatic = {"ping", "walls"}
    assert {*REQUESTS, *ACCOUNT_REQUESTS} - automatic <= set(await offline("list_methods"))


async def test_walks_end_where_they_do_in_python(offline):
    zone_map = {
        "size": [30, 20],
        "obstacles": [{"circle": [8, 8, 3]}, {"rect": [14, 0, 2, 12]}],
        "doors": {"gate": {"rect": [14, 12, 2, 8]}},
        "terrain": {"mud": {"areas": [{"rect": [18, 4, 6, 9]}], "cost": 3, "speed": 0.4}},
    }
    info = ZoneInfo(Arena(wolves=[], zone={"map": zone_map, "entry": [2, 2]}).zone, [])
    sent, rng = msgpack.unpackb(info.map_message)[1], random.Random(1)
    collider, point, walks, ends = WallCollider(info.walls, sent), 18 + 16j, [], []
    for _ in range(1000):
        way, distance, is_open = cmath.rect(1, rng.uniform(0, 7)), rng.uniform(0, 9), rng.random()
        collider.doors = {"gate": is_open > 0.3}
        walks.append([point.real, point.imag, way.real, way.imag, distance, int(is_open > 0.3)])
        point = collider.walk(point, way, distance)
        ends.append([point.real, point.imag])
    assert sent["terrain"][0]["speed"] < 1
    assert await offline("walk", info.walls, sent, walks) == near(ends)


async def test_areas_hold_the_points_that_they_do_in_python(offline):
    rng, shapes = random.Random(1), [{}, {"cone": 70}, {"cone": 250}, {"line": 2}, {"ring": 2}]
    areas = [Area("a", 1, 9, False, True, 1, -1, 200, 5, **each) for each in shapes]
    cases = [
        (area, [rng.uniform(-6, 6), rng.uniform(-6, 6), rng.choice([0, 0.5])])
        for area in areas * 100
    ]
    found = await offline("contain", *([asdict(area), point] for area, point in cases))
    assert found == [area.contains(*point) for area, point in cases]


async def test_msgpack_survives_a_round_trip_and_keeps_to_the_servers_limits(offline):
    integers = [sign * (2**bits + off) for bits in (5, 7, 8, 15, 16, 31, 32, 53)
                for sign in (1, -1) for off in (-1, 0, 1)]  # fmt: skip
    texts = ["", "é" * 16, "🐀" * 200, "\ufeffmarked"]
    others = [None, True, False, 0.1 + 0.2, -1e300, [], [0] * 16, dict.fromkeys("abcdefghijklmnop")]
    good = [["x", each] for each in (*integers, *texts, *others)]
    deep = json.loads("[" * 8 + "]" * 8)
    bad = [["x", each] for each in ([0] * 17, "x" * 4096, deep, [[[]] * 16] * 4, {1: 2}, b"x")]
    cut = [msgpack.packb(["x", [1.5, "text", 2**40]])[:length] for length in range(1, 27)]
    results = await offline("echo", *map(msgpack.packb, good + bad), *cut)
    echoed = [msgpack.unpackb(bytes.fromhex(data)) for data, problem in results if not problem]
    assert repr(echoed) == repr(good + [[]] * len(cut))


async def test_a_redirect_to_a_path_is_relative_to_the_first_address(offline):
    base, targets = "wss://game.example:8/play/ws", ["/cave/ws", "cave", "ws://other.example/ws"]
    assert await offline("resolve", base, *targets) == [urljoin(base, each) for each in targets]
