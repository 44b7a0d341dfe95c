import pytest

from teem import WorldError
from tests.support.offline_zone import OfflineZone
from tests.support.sandbox import simulate

LAYERS = "influence: {fear: {spread: 4, half_life: 0}, scent: {spread: 0, half_life: 2}}"
WALLED = {
    "size": [40, 40],
    "obstacles": [{"rect": [20, 0, 2, 8]}, {"rect": [20, 12, 2, 28]}],
    "doors": {"gate": {"rect": [20, 8, 2, 4]}},
}


def test_influence_halves_with_distance_and_spreads_a_cell_at_each_update():
    simulation = simulate(more=LAYERS)
    simulation.zone.do("mark(fear, 16, point(21, 21))")
    simulation.expect("influence(fear, point(29, 21)) == 0", throughout=0.7)
    simulation.run(3)
    values = [simulation.value(f"influence(fear, point({x}, 21))") for x in (21, 25, 29, 13)]
    assert values == pytest.approx([16, 8, 4, 4])
    assert simulation.value("influence(fear, point(25, 25))") == pytest.approx(16 * 0.5**2**0.5)


def test_influence_halves_with_time_adds_up_and_ends_at_zero():
    simulation = simulate(more=LAYERS)
    simulation.zone.do("mark(scent, 5, point(5, 5)); mark(scent, 3, point(5.5, 4.5))")
    simulation.run(4)
    assert simulation.value("influence(scent, point(5, 5))") == pytest.approx(2, rel=0.1)
    assert simulation.value("influence(scent, point(7, 5))") == 0
    simulation.expect("influence(scent, point(5, 5)) == 0", within=17)


def test_a_closed_door_blocks_influence():
    simulation = simulate(more=LAYERS, map=WALLED)
    simulation.zone.do("mark(fear, 16, point(17, 9))")
    simulation.expect("influence(fear, point(25, 9)) == 0", throughout=3)
    simulation.zone.do("open_door(gate)")
    simulation.expect("abs(influence(fear, point(25, 9)) - 4) < 0.001", within=2)


def test_lowest_and_highest_keep_to_where_the_mob_can_go():
    simulation = simulate(more=LAYERS, map=WALLED, actors={"w": {"mob": "dummy", "at": [17, 31]}})
    assert simulation.value("exists(w.highest(fear, 20))") is False
    simulation.zone.do("mark(fear, 50, point(25, 31)); mark(fear, 5, point(11, 31))")
    simulation.run(6)
    assert simulation.value("distance(w.highest(fear, 20), point(11, 31))") < 0.1
    assert simulation.value("distance(w.lowest(fear, 10), point(11, 31))") > 11


def test_lowest_is_never_behind_a_wall():
    screen = {"size": [60, 40], "obstacles": [{"rect": [20, 0, 2, 38]}]}
    simulation = simulate(more=LAYERS, map=screen, actors={"w": {"mob": "dummy", "at": [19, 11]}})
    simulation.zone.do("mark(fear, 16, point(15, 11))")
    simulation.run(4)
    simulation.actors["w"].do("approach(lowest(fear, 6))")
    simulation.expect("w.idle and w.x < 20 and w.distance(point(15, 11)) > 6", within=2)


def test_only_a_mob_that_avoids_a_layer_goes_round():
    actors = {
        "timid": {"mob": "dummy", "at": [5, 21], "avoids": {"fear": 1}},
        "bold": {"mob": "dummy", "at": [5, 21]},
    }
    simulation = simulate(more=LAYERS, actors=actors)
    simulation.zone.do("mark(fear, 16, point(41, 21))")
    simulation.run(6)
    for each in simulation.actors.values():
        each.do("move_to(75, 21)")
    simulation.expect("bold.y == 21 and timid.influence(fear) < 2.5", throughout=25)
    assert simulation.actors["timid"].position == (75, 21)


def test_a_reload_keeps_a_layer_by_name_and_says_when_one_goes():
    sniff = "sniff: {do: 'send(self, level, fear=influence(fear))'}"
    commands = f"\ncommands: {{taint: {{do: 'mark(fear, 8)'}}, {sniff}}}"
    table = OfflineZone(LAYERS + commands)
    ada = table.join("ada", 11, 11)
    ada.command("taint")
    assert table.reload("influence: {new: {}, fear: {half_life: 0}}" + commands) == []
    ada.command("sniff")
    assert ada.heard("message") == [["level", {"fear": 8}]]
    assert table.reload() == ["the influence 'fear' was lost, with its layer or its cells"]


@pytest.mark.parametrize(
    ("brain", "more"),
    [("rules: [{do: mark(faer)}]", ""), ("", "\nmobs: {wolf: {avoids: {faer: 1}}}")],
)
def test_a_misspelt_layer_is_named(brain, more):
    with pytest.raises(WorldError, match="'faer'; did you mean 'fear'"):
        simulate(brain, LAYERS + more)


@pytest.mark.parametrize("thickness", [0.2, 1, 5])
@pytest.mark.parametrize("gap_at", [9.3, 9.7, 10.1])
def test_influence_passes_a_gap_narrower_than_a_cell_unless_a_door_is_closed_in_it(
    thickness, gap_at
):
    ground = {
        "size": [40, 40],
        "obstacles": [
            {"rect": [19.7, 0, thickness, gap_at]},
            {"rect": [19.7, gap_at + 0.6, thickness, 40]},
        ],
        "doors": {
            "hatch": {"rect": [19.7, gap_at, 0.2, 0.6]},
            "other": {"rect": [2, 30, 1, 1]},
        },
    }
    simulation = simulate(more=LAYERS, map=ground)
    simulation.zone.do("mark(fear, 16, point(17, 9))")
    simulation.expect("influence(fear, point(27, 9)) == 0", throughout=4)
    simulation.zone.do("open_door(hatch)")
    simulation.expect("influence(fear, point(27, 9)) > 1.5", within=3)


def test_influence_follows_a_narrow_passage_at_any_angle():
    for rise in (4, 11, 20):
        above = [[10, 0], [30, 0], [30, 10 + rise], [10, 10]]
        below = [[10, 10.8], [30, 10.8 + rise], [30, 40], [10, 40]]
        ground = {"size": [40, 40], "obstacles": [{"polygon": above}, {"polygon": below}]}
        simulation = simulate(more=LAYERS, map=ground)
        simulation.zone.do("mark(fear, 1000, point(7, 11))")
        simulation.expect(f"influence(fear, point(33, {10 + rise})) > 0", within=8)


def test_highest_searches_only_as_far_as_its_radius():
    simulation = simulate(more=LAYERS, actors={"w": {"mob": "dummy", "at": [5, 21]}})
    simulation.zone.do("mark(scent, 50, point(91, 21))")
    assert simulation.value("distance(w.highest(scent, 1000), point(91, 21))") < 0.1
