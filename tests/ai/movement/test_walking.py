import math
from itertools import pairwise

import pytest

from tests.support.arena import Arena


def walker(speed=20, radius=0, **world):
    """At 20 units a second, a body moves one unit a tick."""
    arena = Arena(wolves=[], player={"speed": speed, "radius": radius}, **world)
    return arena, arena.join(0, 3)


def track(arena, body, ticks, *inputs):
    points = [body.at]
    for tick in range(ticks):
        arena.step(*(inputs if tick == 0 else ()))
        points.append(body.at)
    return points


def approximately(points):
    return [pytest.approx(point, abs=1e-5) for point in points]


TURN = [(0, 3), (1, 3), (2, 3), (3, 3), (3, 2), (3, 1), (3, 0), (3, 0)]


def test_a_body_moves_one_unit_a_tick_through_two_tasks():
    arena, hero = walker()
    orders = hero.order("move_to", x=3, y=3), hero.order("move_to", x=3, y=0, tasks="back")
    assert track(arena, hero, 7, *orders) == approximately(TURN)


def test_a_body_moves_one_unit_a_tick_round_an_obstacle():
    arena, hero = walker(walls=[(-1, -1, 4, 4)])
    assert track(arena, hero, 7, hero.order("move_to", x=3, y=0)) == approximately(TURN)


@pytest.mark.parametrize("round_a_wall", [True, False])
def test_distance_left_at_a_corner_carries_into_the_next_leg(round_a_wall):
    arena, hero = walker(speed=40, walls=[(-1, -1, 4, 4)] * round_a_wall)
    orders = [hero.order("move_to", x=3, y=3)] * (not round_a_wall)
    orders.append(hero.order("move_to", x=3, y=0, tasks="back"))
    assert track(arena, hero, 3, *orders) == approximately([(0, 3), (2, 3), (3, 2), (3, 0)])


def test_time_left_by_a_wait_goes_to_the_walk_after_it():
    arena, hero = walker()
    orders = hero.order("wait", seconds=0.075), hero.order("move_to", x=9, y=3, tasks="back")
    assert track(arena, hero, 3, *orders) == approximately([(0, 3), (0, 3), (0.5, 3), (1.5, 3)])


def test_replace_empties_the_list_front_pushes_aside_and_back_waits_its_turn():
    arena, hero = walker()
    hero.do("move_to", x=50, y=3)
    hero.do("wait", seconds=9, tasks="back")
    hero.do("wait", seconds=1, tasks="front")
    assert (hero.tasks, hero.at) == (["wait", "move_to", "wait"], (2, 3))
    arena.run(1)
    assert (hero.tasks, hero.at) == (["move_to", "wait"], (3, 3))
    hero.do("move_to", x=3, y=30)
    assert hero.tasks == ["move_to"]
    hero.do("stop")
    arena.throughout(lambda: hero.at == (3, 4) and not hero.tasks, 1)


def test_a_wait_that_was_pushed_aside_resumes_with_the_time_it_had_left():
    arena, hero = walker()
    hero.do("wait", seconds=2)
    arena.run(0.95)
    hero.do("wait", seconds=5, tasks="front")
    assert arena.until(lambda: not hero.tasks, 9) == 5.95


def test_a_full_task_list_refuses_more_and_keeps_what_it_has():
    _, hero = walker()
    answers = [hero.do("wait", seconds=60, tasks="back") for _ in range(17)]
    assert answers == [None] * 16 + ["too_many_tasks"]
    assert hero.do("wait", seconds=1, tasks="front") == "too_many_tasks"
    assert len(hero.tasks) == 16


@pytest.mark.parametrize(
    ("goal", "end"),
    [((21, 9), (19.5, 9)), ((80, 9), (19.5, 9)), ((-1e6, 9), (0.5, 9))],
    ids=["inside a wall", "beyond it", "off the map"],
)
def test_move_to_goes_to_the_nearest_reachable_point(goal, end):
    arena, hero = walker(radius=0.5, walls=[(20, 0, 4, 40)])
    hero.put(5, 5)
    assert hero.do("move_to", x=goal[0], y=goal[1]) is None
    arena.until(lambda: not hero.tasks, 5)
    assert hero.at == pytest.approx(end, abs=0.01)


def test_a_route_of_more_corners_than_are_stored_is_walked_without_a_pause():
    baffles = [(2 + 2 * i, 2 * (i % 2), 1, 38) for i in range(30)]
    arena, hero = walker(speed=100, walls=baffles)
    hero.do("move_to", x=70, y=2)
    # From the start to the first baffle's end, 29 crossings, the tops of 30, and on to the goal.
    length = math.dist((0, 3), (2, 38)) + 29 * math.hypot(1, 36) + 30 + 9
    assert arena.until(lambda: hero.at == (70, 2), 20) == (math.ceil(length / 5) - 1) / 20


def test_when_the_budget_is_spent_mobs_wait_their_turn_and_all_arrive():
    arena = Arena(
        brain={"enter": "move_to(30, 5)"},
        wolves=[(5, 1 + y) for y in range(30)],
        walls=[(15, 0, 2, 35)],
        route_budget=1,
    )
    searches = [0]
    for _ in range(30):
        arena.step()
        searches.append(int(arena.counters.routes))
    assert searches == list(range(31))
    assert arena.counters.worst_route_wait == 29
    arena.until(lambda: all(wolf.at == (30, 5) for wolf in arena.mobs()), 15)


def test_a_queue_of_mobs_does_not_hold_up_a_player():
    arena = Arena(brain={"enter": "move_to(30, 5)"}, wolves=[(5, 5)] * 50, route_budget=1)
    hero = arena.join(100, 20)
    hero.do("move_to", x=110, y=20)
    assert hero.at == (100.25, 20)


def test_a_queue_of_mobs_who_go_far_does_not_hold_up_one_that_does_not():
    brain = {"enter": "move_to(150, 5)"}
    arena = Arena(brain=brain, wolves=[(5, 5)] * 50 + [(140, 5)], route_budget=1)
    arena.step()
    assert [wolf.at != wolf.home for wolf in arena.mobs()] == [True, *[False] * 49, True]


def test_a_mob_queued_for_a_long_route_does_not_wait_in_that_queue_to_fight():
    rules = {"event": "attacked", "do": "attack(target)"}, {"when": "idle", "do": "move_to(150, 5)"}
    brain = {"rules": rules}
    sword = {"sword": {"range": 20, "damage": 1, "cooldown": 1}}
    arena = Arena(brain=brain, wolves=[(5, 5)] * 200, route_budget=1, abilities=sword)
    hero, last = arena.join(5, 20), arena.mobs()[-1]
    arena.run(1)
    assert last.tasks == ["move_to"] and last.at == last.home
    hero.do("attack", target=last.id)
    assert arena.until(lambda: last.at[1] > 5, 20) < 0.3


def test_a_patrol_goes_round_and_round_at_an_even_pace():
    square = [[10, 10], [13.3, 10], [13.3, 13.3], [10, 13.3]]
    arena = Arena(
        brain={"enter": "patrol()"},
        spawn={"route": "beat"},
        zone={"routes": {"beat": square}},
        wolf={"speed": 4},
    )
    points = track(arena, arena.wolf, 132)
    steps = [abs(a[0] - b[0]) + abs(a[1] - b[1]) for a, b in pairwise(points)]
    assert steps == pytest.approx([0.2] * 132)
    assert points[66] == points[132] == pytest.approx((10, 10))


def test_a_patrol_of_one_point_stands_guard_there():
    arena = Arena(
        brain={"enter": "patrol()"}, spawn={"route": "post"}, zone={"routes": {"post": [[20, 10]]}}
    )
    arena.run(5)
    assert (arena.wolf.at, arena.counters.routes) == ((20, 10), 1)


def test_wander_stays_within_its_radius_of_home_and_on_its_side_of_a_wall():
    arena = Arena(brain={"rules": [{"when": "idle", "do": "wander(6)"}]}, walls=[(12, 0, 1, 40)])
    points = track(arena, arena.wolf, 1200)
    assert 5 < max(math.dist(point, (10, 10)) for point in points) <= 6
    assert max(x for x, _ in points) <= 11.6


def test_flee_runs_straight_away_and_ends_by_itself():
    rules = [{"event": "enemy_spotted", "do": "flee(source, 7)"}]
    arena = Arena(brain={"rules": rules}, wolves=[(50, 20)])
    arena.join(44, 20)
    arena.run(3)
    assert (arena.wolf.at, arena.wolf.tasks) == (pytest.approx((57, 20), abs=1e-4), [])


def test_flee_turns_along_a_wall_and_never_through_it():
    rules = [{"event": "enemy_spotted", "do": "flee(source)"}]
    arena = Arena(brain={"rules": rules}, wolves=[(50, 20)], walls=[(51, 0, 0.2, 39)])
    hero, wolf = arena.join(47, 20), arena.wolf
    arena.throughout(lambda: wolf.at[0] <= 50.6, 3)
    assert wolf.distance(hero) > 10


def test_a_point_that_stops_in_a_pinch_does_not_come_out_on_the_other_side():
    arena, hero = walker(walls=[(0, 0, 20, 20), (20, 20, 100, 20)])
    hero.put(15, 25)
    for x, y in ((20, 20), (25, 15)):
        hero.do("move_to", x=x, y=y)
        arena.until(lambda: not hero.tasks, 1)
    assert hero.at == pytest.approx((20, 20), abs=1e-4)
