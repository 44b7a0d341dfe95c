"""A player's route goes round portals and hazards, unless it ends in one."""

import math
import random

import pytest
import shapely

from tests.support.offline_zone import OfflineZone


def world(portals, ground=None, **more):
    leads = [{"at": list(at), "radius": radius, "to": "cave"} for *at, radius in portals]
    zones = {
        "field": {"map": {"size": [60, 40], **(ground or {})}, "entry": [1, 1], "portals": leads},
        "cave": {"map": {"size": [10, 10]}},
    }
    return str({"zones": zones, "player": {"speed": 20}, **more})


def follow(client):
    """Return the line that the player walks, with every corner."""
    tables, points = client.table.zone.tables, [client.at]
    for _ in range(400):
        body = tables.bodies[client.row]
        points.append(client.at)
        if not tables.task_queues[client.row].task_count:
            return shapely.LineString(points)
        if body.end <= client.table.zone.tick + 1:
            points.append((float(body.to_x), float(body.to_y)))
        client.table.run(0.05)
    raise AssertionError("it never arrived")


def walk(client, start, goal):
    client.put(*start)
    assert client.do("move_to", x=goal[0], y=goal[1]) is None
    return shapely.LineString([start, *follow(client).coords])


def enters(line, portal):
    *at, radius = portal
    return line.distance(shapely.Point(at)) <= radius


CAVE = (30, 20, 3)


@pytest.mark.parametrize("method", ["auto", "astar", "tiered", "navmesh", "grid"])
def test_a_click_across_a_portal_goes_round_it(method):
    client = OfflineZone(world([CAVE], routing={"method": method})).join("ann", 1, 1)
    line = walk(client, (10, 20), (50, 20))
    assert client.at == (50, 20) and not enters(line, CAVE) and line.length < 42


def test_a_click_in_a_portal_goes_into_that_one_and_round_another():
    other = (45, 20, 2)
    client = OfflineZone(world([CAVE, other])).join("ann", 1, 1)
    line = walk(client, (10, 20), (45, 20))
    assert client.at == (45, 20) and not enters(line, CAVE)


def test_one_who_starts_in_a_portal_walks_out_and_round_the_next():
    first = (10, 20, 2)
    client = OfflineZone(world([first, CAVE])).join("ann", 1, 1)
    line = walk(client, (10, 20), (50, 20))
    assert client.at == (50, 20) and not enters(line, CAVE)


def test_a_portal_that_fills_the_only_passage_is_walked_into():
    ground = {"obstacles": [{"rect": [29, 0, 2, 19]}, {"rect": [29, 21, 2, 19]}]}
    client = OfflineZone(world([CAVE], ground)).join("ann", 1, 1)
    assert enters(walk(client, (10, 20), (50, 20)), CAVE)


def test_a_detour_respects_a_closed_door():
    ground = {
        "obstacles": [{"rect": [29, 4, 2, 15]}, {"rect": [29, 21, 2, 17]}],
        "doors": {"gate": {"rect": [29, 0, 2, 4]}},
    }
    client = OfflineZone(world([CAVE], ground)).join("ann", 1, 1)
    line = walk(client, (10, 10), (50, 10))
    assert client.at == (50, 10) and line.bounds[3] > 38 and not enters(line, CAVE)


def test_a_walk_to_another_body_goes_round():
    table = OfflineZone(world([CAVE]))
    ann, bob = table.join("ann", 20, 20), table.join("bob", 38, 20)
    assert ann.do("give", target=bob.id, item="melon") is None
    assert not enters(follow(ann), CAVE) and math.dist(ann.at, bob.at) < 4


def test_a_portal_that_an_edit_puts_in_the_way_is_gone_round():
    table = OfflineZone(world([]))
    client = table.join("ann", 5, 20)
    client.do("move_to", x=55, y=20)
    table.reload(world([CAVE]))
    assert not enters(follow(client), CAVE) and client.at == (55, 20)


@pytest.mark.parametrize("method", ["auto", "astar"])
def test_a_route_goes_round_a_hazard_by_any_method(method):
    ground = {"terrain": {"lava": {"hazard": True, "areas": [{"rect": [28, 5, 4, 30]}]}}}
    client = OfflineZone(world([], ground, routing={"method": method})).join("ann", 1, 1)
    line = walk(client, (10, 20), (50, 20))
    assert client.at == (50, 20) and not line.intersects(shapely.box(28.01, 5.01, 31.99, 34.99))
    walk(client, (10, 20), (30, 20))
    assert client.at == (30, 20)


@pytest.mark.parametrize("seed", range(4))
def test_random_clicks_arrive_and_enter_only_the_portals_at_their_ends(seed):
    rng = random.Random(seed)
    cells = [(x, y) for x in range(10, 60, 10) for y in range(10, 40, 10)]
    rng.shuffle(cells)
    portals = [(x, y, rng.uniform(0.5, 4)) for x, y in cells[:10]]
    walls = [shapely.box(x - 3, y - 3, x + 3, y + 3) for x, y in cells[10:]]
    ground = {"obstacles": [{"rect": [x - 3, y - 3, 6, 6]} for x, y in cells[10:]]}
    client = OfflineZone(world(portals, ground)).join("ann", 1, 1)
    spots = (shapely.Point(rng.uniform(1, 59), rng.uniform(1, 39)) for _ in range(60))
    spots = [each for each in spots if min(each.distance(walls)) > 1]
    for start, goal in zip(spots[::2], spots[1::2], strict=False):
        line = walk(client, start.coords[0], goal.coords[0])
        assert client.at == pytest.approx(goal.coords[0])
        assert not any(line.intersects(walls))
        for portal in portals:
            assert enters(line, portal) == (enters(start, portal) or enters(goal, portal))
