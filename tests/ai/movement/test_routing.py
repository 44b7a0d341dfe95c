"""Pathfinding in a running world: agent sizes, methods, rooms and road networks."""

import math
from itertools import pairwise

import pytest

from teem import WorldError
from tests.support.offline_zone import OfflineZone, baked
from tests.support.sandbox import simulate
from world.core.routing_methods import ROUTING_METHODS

pytestmark = pytest.mark.slow

GAP = {"size": [30, 20], "obstacles": [{"rect": [0, 8, 14, 1]}, {"rect": [15, 8, 15, 1]}]}
# Twenty rooms in a row, each 9 by 20, whose doorways are at the top and the bottom in turn.
ROOMS = {
    "size": [200, 20],
    "obstacles": [{"rect": [10 * n - 1, 3 * (n % 2), 1, 17]} for n in range(1, 20)],
    "waypoints": [
        [[5, 10], *([10 * n - 0.5, 18.5 - 17 * (n % 2)] for n in range(1, 20)), [195, 10]]
    ],
}


def passes_the_gap(more="", **stats):
    simulation = simulate(
        more=more, map=GAP, actors={"w": {"mob": "dummy", "at": [10, 15], **stats}}
    )
    simulation.actors["w"].do("move_to(14.5, 3)")
    simulation.run(5)
    return simulation.actors["w"].y == 3


def test_a_body_is_routed_as_its_size_class():
    assert passes_the_gap(radius=0.45)
    assert passes_the_gap("routing: {sizes: [0.45, 2]}", radius=0.41)
    assert not passes_the_gap("routing: {sizes: [0.4, 0.6]}", radius=0.41)


def test_a_shape_counts_as_the_circle_that_it_sweeps_and_replaces_an_inherited_radius():
    assert passes_the_gap("mobs: {dummy: {radius: 3}}", shape=[[-0.3, 0], [0.3, 0.3], [0, -0.2]])
    assert not passes_the_gap(shape=[[-0.6, 0], [0.6, 0.1], [0.6, -0.1]])


def crowd_of(radii, **more):
    mobs = {f"m{n}": {"radius": radius} for n, radius in enumerate(radii)}
    spawns = [{"mob": name, "at": [50, 20]} for name in mobs]
    return baked(str({"mobs": mobs, "zones": {"field": {"spawns": spawns}}, **more}))[0]


def test_bodies_share_the_graphs_of_their_classes():
    radii = [0.1 + n / 20 for n in range(40)]
    assert crowd_of(radii, routing={"sizes": [3, 0.5, 1, 9]}).nav_data.sizes == [0.5, 1, 3]
    kinds = crowd_of(radii).catalog.kinds[1:][2:42]
    assert len(set(kinds["nav"])) == 16
    assert all(0 <= each < 0.2 for each in kinds["nav_radius"] - kinds["radius"])


def test_a_hexagon_makes_fewer_corners():
    def corners(outline):
        zone = {
            "field": {
                "map": {"obstacles": [{"polygon": [[9, 9], [20, 11], [12, 18]]}]},
                "routing": {"outline": outline},
            }
        }
        (nav,) = baked(str({"zones": zone}))[0].nav_data.by_needs.values()
        return len(nav.graph.corners)

    assert (corners("octagon"), corners("hexagon")) == (3 + 8, 3 + 6)


@pytest.mark.parametrize("method", ROUTING_METHODS)
def test_every_method_brings_a_mob_through_twenty_rooms_without_a_pause(method):
    actors = {"w": {"mob": "dummy", "at": [5, 10], "speed": 40, "routing": method}}
    simulation = simulate(map=ROOMS, actors=actors)
    mob, places = simulation.actors["w"], [(5, 10)]
    mob.do("move_to(195, 10)")
    while places[-1] != (195, 10) and len(places) < 300:
        places.append(mob.position)
        simulation.step()
    shortest = 18 * math.hypot(8.2, 14.8) + 19 * 1.8 + 2 * math.hypot(3.6, 7.4)
    assert shortest - 12 < 2 * (len(places) - 1) < 1.15 * shortest
    assert all(a != b for a, b in pairwise(places))


def test_a_tiered_route_is_searched_a_piece_at_a_time():
    def first_piece(method):
        table = OfflineZone(
            str(
                {"player": {"routing": method}, "zones": {"field": {"map": ROOMS, "entry": [5, 5]}}}
            )
        )
        ada = table.join("ada", 5, 10)
        ada.do("move_to", x=195, y=10)
        route = table.zone.tables.routes[ada.row]
        return bool(route.has_via), round(float(route.via_x), -1)

    assert first_piece("tiered") == (True, 40)
    assert first_piece("astar")[0] is False


HALL = {  # a room in the middle, with a doorway to the west and one to the east
    "size": [60, 20],
    "obstacles": [
        *({"rect": [x, y, 1, 9]} for x in (19, 40) for y in (0, 11)),
    ],
}


@pytest.mark.parametrize(
    ("danger", "exit_x"),
    [("w", 18), ("point(5, 10)", 42), ("point(21, 10)", 42), ("point(35, 10)", 18)],
)
def test_the_nearest_exit_is_not_one_that_leads_to_the_danger(danger, exit_x):
    simulation = simulate(map=HALL, actors={"w": {"mob": "dummy", "at": [26, 10]}})
    assert simulation.value(f"distance(w.nearest_exit({danger}), point({exit_x}, 10))") < 1


def test_a_room_has_only_the_exits_that_the_body_fits():
    actors = {
        name: {"mob": "dummy", "at": [26, 10], "radius": r}
        for name, r in (("rat", 0.2), ("ogre", 1.2))
    }
    simulation = simulate(map=HALL, actors=actors)
    assert simulation.value("exists(rat.nearest_exit) and not exists(ogre.nearest_exit)")
    assert simulation.value("distance(rat.entrance(rat, point(55, 3)), point(39, 10))") < 1
    assert simulation.value("rat.same_room(point(38, 2)) and not rat.same_room(point(42, 10))")


def test_the_only_open_exit_is_found_beyond_many_shut_ones():
    gaps = range(4, 100, 6)
    ground = {
        "size": [102, 40],
        "obstacles": [{"rect": [x - 4, 19, 4, 1]} for x in (*gaps, 100)]
        + [{"rect": [100, 19, 2, 1]}],
        "doors": {f"door{x}": {"rect": [x, 19, 2, 1], "open": x == 94} for x in gaps},
    }
    simulation = simulate(map=ground, actors={"w": {"mob": "dummy", "at": [3, 10]}})
    assert simulation.value("distance(w.nearest_exit, point(95, 21))") < 2
    assert simulation.value("distance(w.entrance(point(3, 30)), point(95, 21))") < 2


def test_rooms_are_found_only_for_a_zone_whose_brains_ask_for_them():
    def has_rooms(brain):
        (nav,) = baked(brain=brain)[0].nav_data.by_needs.values()
        return len(nav.rooms.room_of) > 0

    assert has_rooms("rules: [{do: approach(nearest_exit)}]")
    assert not has_rooms("rules: [{do: wander(3)}]")


PLACES = {name: {"circle": [x, 20, 2]} for name, x in (("a", 10), ("b", 40), ("c", 70), ("d", 90))}
WAYS = [
    {"from": "a", "to": "b", "via": [[25, 5]], "both_ways": True},
    {"from": "b", "to": "c", "via": [[55, 5]], "both_ways": True},
    {"from": "c", "to": "b", "via": [[55, 35]]},
    {"from": "a", "to": "c", "via": [[10, 39], [99, 39], [99, 1]]},  # longer than by way of b
]


@pytest.mark.parametrize(
    ("start", "goal", "bends"),
    [
        ((10, 20), "c", [(25, 5), (40, 20), (55, 5), (70, 20)]),
        ((70, 20), "a", [(55, 35), (40, 20), (25, 5), (10, 20)]),
        ((46, 10), "c", [(55, 5), (70, 20)]),
        ((10, 20), "d", [(90, 20)]),
    ],
)
def test_travel_chains_the_ways_of_its_direction(start, goal, bends):
    actors = {"w": {"mob": "dummy", "at": start, "speed": 10}}
    simulation = simulate(regions=PLACES, ways=WAYS, actors=actors)
    simulation.actors["w"].do(f"travel({goal})")
    for x, y in bends:
        simulation.expect(f"w.distance(point({x}, {y})) < 0.3", within=9)
    simulation.expect("w.idle", within=0.1)
    whole = sum(math.dist(a, b) for a, b in pairwise([start, *bends]))
    assert simulation.time == pytest.approx(whole / 10, abs=0.11)


def test_travel_goes_on_from_where_it_was_interrupted_even_within_its_first_region():
    regions = {"town": {"rect": [0, 0, 40, 40]}, "inn": PLACES["d"]}
    ways = [{"from": "town", "to": "inn", "via": [[5, 5], [35, 5], [35, 35]]}]
    simulation = simulate(
        regions=regions, ways=ways, actors={"w": {"mob": "dummy", "at": [20, 20], "speed": 8}}
    )
    for _ in range(20):
        simulation.actors["w"].do("travel(inn)")
        simulation.run(1)
    assert simulation.actors["w"].position == (90, 20)


def test_travel_fails_at_a_closed_door():
    shut = {"size": [100, 40], "doors": {"gate": {"rect": [20, 0, 1, 40]}}}
    field = {"map": shut, "regions": PLACES, "ways": WAYS[:3]}
    brain = (
        "rules: [{event: task_failed(unreachable), do: say('stuck')}, {when: idle, do: travel(c)}]"
    )
    actors = {"w": {"mob": "wolf", "at": [10, 20]}}
    simulation = simulate(brain, str({"zones": {"field": field}}), actors=actors)
    simulation.expect("w.said('stuck')", within=5)
    simulation.expect("w.distance(point(19.6, 5)) < 0.1", throughout=5)


@pytest.mark.parametrize(
    ("more", "warning"),
    [
        ("mobs: {wolf: {routing: waypoints}}", "but this map has none"),
        (
            "influence: {fear: {}}\nmobs: {wolf: {routing: astar, avoids: {fear: 1}}}",
            "does nothing",
        ),
        ("routing: {sizes: [0.4, 3]}\nmobs: {wolf: {radius: 0.5}}", "a player in a corner"),
    ],
)
def test_settings_that_would_not_work_are_warned_of(more, warning):
    world = baked(more + "\nzones: {field: {spawns: [{mob: wolf, at: [9, 9]}]}}")[0].compiler.world
    assert [warning in each.message for each in world.findings.warnings] == [True]


def test_a_world_may_use_the_new_words_as_names_of_its_own():
    brain = """
    vars: {influence: 2, highest: 0}
    rules: [{when: influence == 2, do: highest = influence + 1; approach(entrance); mark()}]
    """
    script = "from teem import action\n\n@action\ndef mark(me):\n    me.say('here')"
    more = "zones: {field: {regions: {entrance: {circle: [12, 10, 1]}}}}"
    simulation = simulate(brain, more, script, actors={"w": {"mob": "wolf", "at": [10, 10]}})
    simulation.expect("w.highest == 3 and w.x == 12 and w.said('here')", within=2)


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("routing: {sizes: [0.2]}", "the radius of 'player', 0.4, is above the largest of `sizes`"),
        ("routing: {method: a_star}", "astar"),
        ("mobs: {wolf: {radius: 1, shape: [[0, 0], [2, 0], [0, 2]]}}", "a `radius` or a `shape`"),
        ("zones: {field: {ways: [{from: a, to: b}]}}", "unknown region 'a'"),
    ],
)
def test_mistakes_are_reported(more, message):
    with pytest.raises(WorldError, match=message):
        baked(more)
