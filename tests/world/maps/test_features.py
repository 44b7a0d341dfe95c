"""Doors, terrain and waypoints, as they are drawn in Tiled and written in YAML."""

import json

import pytest
import shapely
from shapely import box

from tests.support.maps.tiled import (
    both,
    group,
    level,
    objects,
    properties,
    shaped,
    thing,
    tiles,
    tileset,
    warnings,
)
from tests.support.paths import ROOT
from world.maps import load_map
from world.maps.model.features import WaypointLine
from world.parsing.diagnostics import WorldError

pytestmark = pytest.mark.slow

WALLS = objects("walls", thing(4, 0, 1, 4), thing(4, 6, 1, 4))
GATE = thing(4, 4, 1, 2, name="gate")
SEGMENT = [(0, 0), (1, 0)]


def costing(*place, **values):
    name = values.pop("name", "")
    return thing(*place, name=name, properties=properties(**values))


def terrain(found):
    """Return each terrain's area, cost and speed, by name."""
    for each in found.features.terrain.values():
        assert each.area.is_valid
        assert each.area.geom_type in ("Polygon", "MultiPolygon")
    return {n: (t.area.area, t.cost, t.speed) for n, t in found.features.terrain.items()}


def written(folder, data, **settings):
    (folder / "a.yaml").write_text(json.dumps({"size": [10, 10], **data}))
    return load_map(folder / "a.yaml", **settings)


@pytest.mark.parametrize(
    "layer",
    [
        objects("things", GATE | {"type": "Door"}),
        objects("Doors", GATE),
        objects("doors", GATE | {"type": "wall"}),
        objects("collision", GATE | {"class": "door"}),
        group("walls", objects("doors", GATE)),
        objects("things", thing(4, 6, 1, 2, name="gate", gid=1)),
    ],
)
def test_a_door_is_never_a_wall_as_well(tmp_path, layer):
    kinds = tileset(shaped(thing(0, 0, 1, 1), type="door"))
    found = both(tmp_path, level(WALLS, layer, tilesets=[kinds]))
    assert found.features.doors["gate"].shape.equals(box(4, 4, 5, 6))
    assert not found.features.doors["gate"].is_open
    assert (found.ground.area, found.objects, warnings(found)) == (92, (), [])


@pytest.mark.parametrize("drawn", [thing(4.5, 4, polyline=[(0, 0), (0, 2)]), thing(4.5, 4, 0, 2)])
def test_a_door_drawn_as_a_line_shuts_its_doorway(tmp_path, drawn):
    layer = objects("doors", drawn | {"name": "gate", "properties": properties(open=True)})
    found = both(tmp_path, level(WALLS, layer), scale=2)
    shape, is_open = found.features.doors["gate"]
    assert (shape.geom_type, is_open) == ("Polygon", True)
    assert len(shapely.get_parts(found.ground - shape)) == 2


def test_layers_objects_and_tiles_are_terrain_by_class_or_cost(tmp_path):
    kinds = tileset(
        {},
        {"type": "ice", "properties": properties(cost=2, speed=1.5)},
        {"properties": properties(cost=4)},
        {"type": "terrain", "properties": properties(name="lawn")},
    )
    found = both(
        tmp_path,
        level(
            tiles("Terrain", [[1, 2, 2, 3, 4]]),
            tiles("swamp", [[0, 0], [1, 1]], properties=properties(cost=5.0)),
            objects(
                "sand", thing(0, 3, 2, 2, name="dune"), thing(1, 3, 2, 2), **{"class": "terrain"}
            ),
            objects("a", costing(0, 6, 3, 1, name="Sand", cost="2"), costing(9, 9, cost=5000)),
            objects(
                "b",
                costing(1, 9, name="road", cost=0.5)
                | {"polyline": thing(polyline=SEGMENT)["polyline"]},
            ),
            tilesets=[kinds],
        ),
    )
    assert terrain(found) == {
        "ice": (2, 2, 1.5),
        "cost_4": (1, 4, 0.25),
        "lawn": (1, 1, 1),
        "swamp": (2, 5, 0.2),
        "sand": (9, 2, 0.5),
        "road": (2, 0.5, 2),
    }
    assert found.ground.area == 100


def test_terrain_that_is_drawn_on_top_counts(tmp_path):
    low, high = (objects("a", costing(0, 0, side, side, name="mud", cost=3)) for side in (4, 1))
    road = objects("b", costing(0, 0, 10, 2, name="road", cost=0.5))
    found = both(tmp_path, level(low, road, high))
    assert terrain(found) == {"mud": (9, 3, 1 / 3), "road": (19, 0.5, 2)}


def test_a_declared_terrain_lies_wherever_its_name_is_and_its_cost_wins(tmp_path):
    layers = (
        WALLS,
        tiles("SWAMP", [[1]], properties=properties(cost=9)),
        tiles("floor", [[0, 2, 1]]),
        objects("a", thing(0, 2, 1, 1, name="swamp"), thing(0, 4, 1, 1, name="bog", type="Swamp")),
    )
    declared = {"swamp": {"cost": 4, "areas": [{"rect": [0, 6, 1, 1]}]}, "lava": 50}
    data = level(*layers, tilesets=[tileset({}, {"type": "swamp"})])
    found = both(tmp_path, data, terrain=declared, scale=2)
    assert terrain(found) == {"swamp": (20, 4, 0.25), "lava": (0, 50, 0.02)}
    (warning,) = warnings(found)
    assert warning.startswith("the terrain 'lava' covers no area")


def test_waypoints_that_a_hand_put_close_together_are_joined(tmp_path):
    layer = objects(
        "Waypoints",
        thing(1, 1, polyline=[(0, 0), (2, 0), (2.125, 0)]),
        thing(2.875, 1.125, polyline=[(0, 0), (0.125, 1.875)], properties=properties(one_way=True)),
        thing(1, 1.5, polygon=[(0, 0), (2, 1.625), (0, 2), (2, 4)]),
    )
    assert both(tmp_path, level(WALLS, layer), scale=2).features.lines == [
        WaypointLine([(2, 2), (6, 2)], False),
        WaypointLine([(6, 2), (6, 6)], True),
        WaypointLine([(2, 3), (6, 6), (2, 7), (6, 11), (2, 3)], False),
    ]


@pytest.mark.parametrize(
    ("drawn", "warning"),
    [
        (thing(4, 1, 1, 1, type="door", name="vault"), "the door 'vault' is wholly inside"),
        (thing(3.5, 1, type="waypoints", polyline=SEGMENT), "the waypoint [4.5, 1] is inside"),
        (thing(1, 1, type="waypoint", point=True), "object 1 is left out: waypoints are drawn as"),
    ],
)
def test_a_probable_mistake_gets_a_warning(tmp_path, drawn, warning):
    (message,) = warnings(both(tmp_path, level(WALLS, objects("a", drawn))))
    assert message.startswith(warning)


@pytest.mark.parametrize(
    ("layer", "message"),
    [
        (
            objects("doors", GATE, GATE),
            r"object 2 \('gate'\): object 1 \('gate'\) is a door of that",
        ),
        (objects("doors", thing(0, 0, 1, 1)), "object 1: a door needs a name"),
        (objects("doors", thing(name="gate", point=True)), "not a point"),
        (
            objects("doors", costing(0, 0, 1, 1, name="gate", open="ajar")),
            "true or false, not 'ajar'",
        ),
        (objects("doors", GATE | {"x": 1e7}), "within ±100,000"),
        (objects("doors", *(GATE | {"name": f"d{n}"} for n in range(1001))), "at most 1,000 doors"),
        (
            objects("a", costing(0, 0, 1, 1, cost=0)),
            "object 1: cost: should be at least",
        ),
        (objects("a", costing(0, 0, 1, 1, cost="2,5")), "cost: should be a number, not '2,5'"),
        (tiles("a", [[1]], properties=properties(cost=2, speed=11)), "layer 'a': speed: should be"),
        (
            objects("a", *(costing(0, 0, 1, 1, name="mud", cost=n) for n in (2, 3))),
            r"object 1 \('mud'\) gives 'mud' another cost",
        ),
        (objects("a", *(costing(0, 0, 1, 1, cost=n) for n in range(1, 66))), "at most 64 terrains"),
        (objects("waypoints", thing(polyline=SEGMENT * 5001)), "at most 10,000 waypoints"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_a_bad_feature_is_refused_with_the_cause(tmp_path, layer, message):
    with pytest.raises(WorldError, match=message):
        both(tmp_path, level(layer))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (
            {"waypoints": [SEGMENT * 1700] * 3},
            "a.yaml:1: waypoints: .* 10,000 waypoints, not 10,200",
        ),
        ({"doors": {"gate": {"open": True}}}, "'gate' needs a rect, circle, ellipse or polygon"),
        ({"doors": {"gate": {"rect": [0, 0, 1, 1], "circle": [1, 1, 1]}}}, "a door is one of"),
        ({"terrain": {"mud": 0}}, "cost: should be at least 0.1"),
        ({"blocking": "walls"}, "`blocking` is for Tiled maps"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_a_badly_written_feature_is_refused_with_the_cause(tmp_path, data, message):
    with pytest.raises(WorldError, match=message):
        written(tmp_path, data)


KEEP = {
    "scale": 2,
    "doors": {"gate": {"rect": [4, 4, 1, 2]}, "hatch": {"rect": [1, 1, 1, 1], "open": True}},
    "terrain": {
        "road": {"cost": 0.5, "areas": [{"rect": [0, 0, 10, 1]}]},
        "ice": {"cost": 2, "speed": 3, "areas": [{"rect": [0, 0, 1, 10]}]},
    },
}


def test_a_world_scales_a_map_file_again_and_changes_only_what_it_writes_of_a_door(tmp_path):
    doors = {"gate": {"open": True}, "hatch": {"rect": [0, 0, 2, 2]}, "new": {"rect": [9, 9, 1, 1]}}
    found = written(tmp_path, KEEP, scale=3, doors=doors)
    assert found.bounds == (0, 0, 60, 60)
    assert {name: (d.shape.bounds, d.is_open) for name, d in found.features.doors.items()} == {
        "gate": ((24, 24, 30, 36), True),
        "hatch": ((0, 0, 6, 6), True),
        "new": ((27, 27, 30, 30), False),
    }
    with pytest.raises(WorldError, match="did you mean 'gate'"):
        written(tmp_path, KEEP, doors={"gait": {"open": True}})


def test_a_world_gives_a_map_files_terrain_another_cost_or_more_areas(tmp_path):
    found = written(tmp_path, KEEP, terrain={"ice": 4, "road": 0.25})
    assert list(terrain(found).items()) == [("road", (40, 0.25, 4)), ("ice", (40, 4, 3))]
    found = written(tmp_path, KEEP, terrain={"road": {"areas": [{"rect": [0, 10, 4, 1]}]}})
    assert terrain(found) == {"road": (44, 0.5, 2), "ice": (38, 2, 3)}
    assert warnings(found) == []


def test_the_manuals_map_has_each_feature_and_no_mistake(tmp_path):
    example = (ROOT / "docs/topics/maps.md").read_text().split("```yaml")[1].split("```")[0]
    (tmp_path / "a.yaml").write_text(example)
    found = load_map(tmp_path / "a.yaml")
    assert (list(found.features.doors), list(terrain(found))) == (["gate"], ["swamp", "road"])
    assert ([each.one_way for each in found.features.lines], warnings(found)) == ([False, True], [])
