"""Routes for `patrol`."""

from itertools import pairwise

import pytest

from tests.support.ai.movement import on_map, places, with_wolf
from tests.support.sandbox import simulate

BRAIN = "rules: [{event: waypoint, do: 'say(\"{amount}\")', tasks: keep}, {do: patrol()}]"
SQUARE = [[10, 10], [16, 10], [16, 16], [10, 16]]


def patrolling(route, brain=BRAIN):
    simulation = on_map(brain, with_wolf(turn_rate=720), routes={"beat": route})
    return simulation, simulation.add_mob("grey", "wolf", at=(10, 10), route="beat")


@pytest.mark.parametrize(
    ("order", "visited"), [("loop", "1234123412"), ("back_and_forth", "1234321234")]
)
def test_waypoints_are_visited_in_the_patrols_order(order, visited):
    simulation, grey = patrolling({"points": SQUARE, "order": order})
    simulation.run(11)
    assert "".join(grey.said).startswith(visited)


def test_a_random_patrol_goes_everywhere_and_never_stays():
    simulation, grey = patrolling({"points": SQUARE, "order": "random"})
    simulation.run(90)
    moves = set(pairwise(grey.said))
    assert len(moves) == 12 and all(a != b for a, b in moves)


def test_at_a_waypoint_a_mob_faces_acts_and_pauses():
    stop = {"at": [16, 10], "face": [16, 0], "do": "say('All well')", "pause": 2}
    simulation, grey = patrolling([[10, 10], stop, [16, 16]], "rules: [{do: patrol()}]")
    simulation.expect('grey.said("All well")', within=2)
    simulation.expect("grey.faces(point(16, 0)) and grey.x == 16 and grey.y == 10", throughout=1.9)
    simulation.expect("grey.y > 15", within=1.3)
    assert grey.said == ["All well"]


def test_a_fight_breaks_off_a_pause_and_the_patrol_goes_on_after_it():
    brain = "rules: [{when: exists(target), do: attack(target)}, {do: patrol()}]"
    simulation, grey = patrolling([{"at": [10, 10], "pause": 60}, [30, 10]], brain)
    hero = simulation.add_player("hero", at=(10, 12), health=16)
    simulation.run(1)
    hero.do("cast(sword, grey)")
    simulation.expect("not hero.alive", within=3)
    simulation.expect("grey.x > 29", within=6)


def test_each_mob_of_a_spawn_picks_one_of_its_routes_at_random():
    routes = {name: [[40, y], [60, y]] for name, y in [("north", 5), ("south", 35)]}
    spawns = [{"mob": "wolf", "at": [50, 20], "count": 20, "route": list(routes)}]
    simulation = on_map(BRAIN, routes=routes, spawns=spawns)
    simulation.run(8)
    assert set(places(simulation).imag) == {5, 35}


def test_a_brain_can_take_up_another_route_at_its_nearest_waypoint():
    brain = "rules: [{when: health_pct < 100, do: patrol(inner)}, {do: patrol()}]"
    routes = {"beat": SQUARE, "inner": [[80, 30], [30, 30], [80, 5]]}
    simulation = simulate(brain, repr({"zones": {"field": {"routes": routes}}}))
    grey = simulation.add_mob("grey", "wolf", at=(10, 10), route="beat")
    simulation.zone.do("hurt(1, grey)")
    simulation.expect("grey.distance(point(30, 30)) < 0.5", within=6)
    assert grey.explain().instincts["patrol"].startswith("inner, waypoint")
