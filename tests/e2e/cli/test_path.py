"""`teem path`."""

import json
import math

import pytest
from PIL import Image
from typer.testing import CliRunner

from harness.processes import teem
from teem.cli.app import app
from teem.tools.path import picture, queries
from tests.support.maps.oracle import write_map
from world.core.routing_methods import ROUTING_METHODS

KEEP = {
    "size": [20, 20],
    "obstacles": [{"rect": [8, 0, 4, 12]}, {"rect": [8, 16, 4, 4]}],
    "doors": {"gate": {"rect": [9, 12, 2, 4], "open": True}},
    "waypoints": [[[2, 2], [2, 14], [18, 14]], {"points": [[18, 14], [18, 2]], "one_way": True}],
}
ENDS = "--from", "2,2", "--to", "18,2"
ROUND = 4 + 2 * math.hypot(6, 10)


def path(*arguments):
    return CliRunner().invoke(app, ["path", *map(str, arguments)], catch_exceptions=False)


def answer(*arguments):
    return json.loads(path(*arguments, "--json").stdout)


def colours(file):
    with Image.open(file) as image:
        return {(*colour, 255) for _, colour in image.getcolors(1 << 24)}


@pytest.fixture
def keep(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "keep.yaml").write_text(json.dumps(KEEP))
    return "keep.yaml"


def test_it_prints_the_route(keep):
    result = path(keep, *ENDS)
    assert result.exit_code == 0
    expected = f"method astar radius 0 length {ROUND:.4f} points 2,2 8,12 12,12 18,2"
    assert result.stdout.split() == expected.split()


def test_coordinates_may_be_negative(tmp_path):
    file = tmp_path / "field.geojson"
    file.write_text('{"type": "FeatureCollection", "bbox": [-9, -9, 9, 9], "features": []}')
    result = teem("path", file, "--from", "-3,-4", "--to", "-6,0", "--json")
    assert (result.returncode, json.loads(result.stdout)["length"]) == (0, 5)


def test_terrain_adds_the_cost(tmp_path):
    file = write_map(
        tmp_path, [20, 4], terrain={"bog": {"cost": 3, "areas": [{"rect": [5, 0, 5, 4]}]}}
    )
    assert "cost    26\n" in path(file, *ENDS, "--picture", tmp_path / "out.png").stdout


def test_it_names_the_fallback_method(keep):
    result = path(keep, "--from", "18,2", "--to", "2,2", "--method", "waypoints")
    assert "astar, in place of waypoints" in result.stdout


@pytest.mark.parametrize("method", ["astar", "navmesh", "tiered", "grid", "waypoints"])
def test_the_picture_has_the_inflated_obstacles_the_graph_and_the_route(keep, method):
    assert (
        answer(keep, *ENDS, "--radius", 0.5, "--method", method, "--picture", "out.png")["method"]
        == method
    )
    with Image.open("out.png") as image:
        unit = (image.width - 88) / 20
        at = [(*image.getpixel((44 + x * unit, 44 + 5.2 * unit)), 255) for x in (10, 7.75)]
        pixels = image.crop((44, 44, 44 + 20 * unit, 44 + 20 * unit)).getcolors(1 << 24)
    assert at == [picture.OBSTACLE, picture.INFLATED]
    assert sum(count for count, (_, green, blue) in pixels if blue > green + 15) > 20
    assert sum(count for count, colour in pixels if colour == picture.ROUTE[:3]) > 100


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        (["--shut", "gate"], "not connected"),
        (["--to", "10,5"], "goal (10, 5) is off the map or inside an obstacle"),
        (["--to", "1e300,5"], "is off the map"),
        *(
            (["--radius", 50, "--method", each], "too near one")
            for each in list(ROUTING_METHODS)[4:]
        ),
    ],
)
def test_no_route_exits_with_1_and_still_draws(keep, options, problem):
    result = path(keep, *ENDS, *options, "--picture", "out.png", "--json")
    assert (result.exit_code, json.loads(result.stdout)["points"]) == (1, None)
    assert problem in json.loads(result.stdout)["problem"]
    assert colours("out.png") & {picture.ROUTE, picture.START} == {picture.START}


def test_a_world_gives_its_zones_map_and_routing(keep, tmp_path):
    zones = {
        "field": {"map": {"size": [20, 20]}},
        "keep": {"map": keep, "routing": {"method": "navmesh", "sizes": [0.5]}},
    }
    (tmp_path / "world.yaml").write_text(json.dumps({"name": "two", "zones": zones}))
    assert answer(tmp_path, *ENDS)["length"] == 16
    inside = answer("world.yaml", *ENDS, "--zone", "keep", "--radius", 0.3)
    assert (inside["method"], inside["radius"]) == ("navmesh", 0.5)
    assert inside["length"] > ROUND


def test_the_options_of_a_map_file_apply(keep):
    assert answer(keep, "--from", "4,4", "--to", "36,4", "--scale", 2)["length"] == pytest.approx(
        2 * ROUND
    )
    assert answer(keep, *ENDS, "--method", "octile", "--cell", 4)["points"][1][0] % 4 == 2
    octagon, hexagon = (
        answer(keep, *ENDS, "--radius", 1, "--outline", each) for each in ("octagon", "hexagon")
    )
    assert octagon["points"] != hexagon["points"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("keep.yaml --from 1,1", "give both"),
        ("keep.yaml --from 1 --to 2,2", "not two numbers"),
        ("keep.yaml --from nan,1 --to 2,2", "not two numbers"),
        ("keep.yaml ENDS --queries q.tsv", "does not go with"),
        ("keep.yaml ENDS --method a_star", "did you mean 'astar'"),
        ("keep.yaml ENDS --method astar --method grid", "only --queries"),
        ("keep.yaml ENDS --radius -1", "from 0 to 1000"),
        ("keep.yaml ENDS --outline round", "hexagon"),
        ("keep.yaml ENDS --cell 0", "cell"),
        ("keep.yaml ENDS --scale 0", "scale"),
        ("keep.yaml ENDS --open gat", "did you mean 'gate'"),
        ("keep.yaml ENDS --open gate --shut gate", "both --open and --shut"),
        ("keep.yaml ENDS --picture out.txt", ".png"),
        ("keep.yaml ENDS --zone keep", "no zones"),
        ("absent.tmx ENDS", "no file"),
        ("absent ENDS", "meadow"),
        ("meadow ENDS --zone moon", "unknown zone"),
        ("meadow ENDS --scale 2", "for a map file"),
    ],
)
def test_wrong_usage_exits_with_2(keep, line, message):
    result = path(*line.replace("ENDS", " ".join(ENDS)).split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_an_error_in_the_map_is_a_message(tmp_path):
    result = teem("path", write_map(tmp_path, [9, 9], {"rectt": [1, 1, 1, 1]}), *ENDS, "--json")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "map.yaml:1: " in json.loads(result.stdout)["faults"][0]


def test_a_picture_that_cannot_be_written_is_a_message(keep):
    result = path(keep, *ENDS, "--picture", "absent/out.png")
    assert result.exit_code == 1
    assert "cannot write absent/out.png" in result.output


@pytest.mark.parametrize(
    "text",
    [
        "2 2  18 2 27.3238\n1 1 4 5\n",
        "\ufeffsx,sy,gx,gy,optimal\r\n2, 2, 18, 2, 27.3238\r\n,,,,\r\n1,1,4,5,\r\n",
        "# a remark\nname\tGX\tGY\tSX\tSY\tlength\nfar off\t18\t2\t2\t2\t27.3238\n\t4\t5\t1\t1\n",
        "Sx;Sy;Gx;Gy;Euclid Centre\n2;2;18;2;27.3238\n1;1;4;5",
        '"2";"2";"18";"2";"27.3238"\n1;1;4;5',
    ],
)
def test_queries_compare_the_methods(keep, tmp_path, text):
    (tmp_path / "q.txt").write_text(text)
    result = answer(keep, "--queries", "q.txt")
    assert (result["queries"], result["optimal_given"], result["optimal_differs"]) == (2, 1, [])
    scores = {each["method"]: each for each in result["methods"]}
    assert list(scores) == list(ROUTING_METHODS)
    assert (scores["astar"]["answered"], scores["astar"]["worst_excess"]) == (2, 0)
    assert scores["waypoints"]["worst_excess"] == pytest.approx(40 / ROUND - 1, abs=1e-5)


def test_the_table_reports_odd_queries(keep, tmp_path):
    (tmp_path / "q.txt").write_text("2 2 18 2\n10 5 1 1\n1 1 4 5 6\n1 1 1 1\n")
    output = path(keep, "--queries", "q.txt", "--shut", "gate", "--method", "grid").stdout
    for part in ("3 queries", "off the ground: 1 (line 2)", "no route: 1", "says: 1 (line 3)"):
        assert part in output
    assert output.splitlines()[-1].split()[::3] == ["grid", "2"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "q.txt: has no queries"),
        ("1 1 2 2\n1 1 2\n", "q.txt:2: this line has 3 columns"),
        ("1 1 2 inf\n", "q.txt:1: 'inf' is not a finite number"),
        ("1 1 2 2\n#N/A 1 2 2\n", "q.txt:2: '#N/A' is not"),
        ("1,5\t1\t2\t2\n", "write decimals with a point"),
        ("a b c d\n1 1 2 2\n", "q.txt:1: a header names"),
        ("1 1 2 2\n" * 4, "at most 3 queries"),
    ],
)
def test_an_error_in_the_queries_names_its_line(keep, tmp_path, monkeypatch, text, message):
    monkeypatch.setattr(queries, "MAX_QUERIES", 3)
    (tmp_path / "q.txt").write_text(text)
    result = path(keep, "--queries", "q.txt")
    assert result.exit_code == 1
    assert message in result.output


@pytest.mark.parametrize("name", ["arena.map", "iron-harvest.geojson"])
def test_the_published_queries_are_read_as_they_are(shared, name):
    file = shared / "routes" / name
    result = answer(file, "--queries", file.with_suffix(".tsv"), "--method", "navmesh")
    assert result["queries"] == result["optimal_given"] > 100
    assert (result["off_ground"], result["optimal_differs"]) == ([], [])
