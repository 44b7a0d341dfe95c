"""With no server, the package reaches the same state and the same answers as the Python client."""

import json
import random
from pathlib import Path

from protocol.areas import Area

SCRIPT = Path(__file__).with_name("conformance.js").read_text()


def differences(got, expected, path=""):
    if isinstance(got, list) and isinstance(expected, list):
        got, expected = dict(enumerate(got)), dict(enumerate(expected))
    if isinstance(got, dict) and isinstance(expected, dict) and got.keys() == expected.keys():
        return [e for key in got for e in differences(got[key], expected[key], f"{path}/{key}")]
    if {type(got), type(expected)} <= {int, float}:
        is_same = abs(got - expected) <= 1e-6
    else:
        is_same = type(got) is type(expected) and got == expected
    return [] if is_same else [f"{path}: {got!r} should be {expected!r}"]


async def test_every_conformance_case_passes(node, conformance_cases):
    files = sorted(conformance_cases.glob("*.json"))
    assert files
    for file in files:
        expected = [e["state"] for e in json.loads(file.read_text())["steps"] if "state" in e]
        got = [json.loads(each) for each in await node.run(SCRIPT, prelude="", file=str(file))]
        assert differences(got, expected, file.name)[:5] == []


async def test_an_area_contains_the_same_points_as_in_python(node):
    draw = random.Random(1).uniform
    shapes = [{}, {"cone": 70}, {"cone": 250}, {"line": 3}, {"ring": 2}] * 100
    cases = [
        [{"x": 1, "y": 2, "area": 6, "direction": draw(0, 360), **shape}, *point, number % 2]
        for number, shape in enumerate(shapes)
        for point in [(draw(-5, 7), draw(-4, 8))]
    ]
    rest = {"ability": "", "caster": 0, "until": 0, "is_warning": False, "harmful": True}
    expected = [Area.read(area, **rest).contains(*point) for area, *point in cases]
    script = """
        const { areaContains } = await import("teem-client");
        console.log(JSON.stringify(given.cases.map((each) => areaContains(...each))));
    """
    assert json.loads(*await node.run(script, cases=cases)) == expected
    assert 100 < sum(expected) < 400
