import pytest

from teem import Navigator
from tests.support.maps.oracle import write_map

RING = [[2, 2], [18, 2], [18, 18], [2, 18], [2, 2]]


def on_a_ring(tmp_path, one_way, **keys):
    lines = [{"points": RING, "one_way": one_way}]
    return Navigator.load(
        write_map(tmp_path, [20, 20], waypoints=lines, **keys), method="waypoints"
    )


@pytest.mark.parametrize(
    ("start", "goal", "both_ways", "one_way"),
    [
        ((10, 2), (18, 10), 16, 16),
        ((18, 10), (10, 2), 16, 48),
        ((5, 2), (15, 2), 10, 10),
        ((15, 2), (5, 2), 10, 54),
        ((18, 2), (2, 2), 16, 48),
    ],
)
def test_a_one_way_line_is_walked_only_in_its_order(tmp_path, start, goal, both_ways, one_way):
    routes = [on_a_ring(tmp_path, each).path(start, goal) for each in (False, True)]
    assert [route.method for route in routes] == ["waypoints"] * 2
    assert [route.length for route in routes] == pytest.approx([both_ways, one_way])


def test_a_closed_door_cuts_the_link_through_it(tmp_path):
    navigator = on_a_ring(tmp_path, False, doors={"gate": {"rect": [9, 0, 1, 4], "open": True}})
    assert navigator.path((2, 5), (18, 5)).points == [(2, 5), (2, 2), (18, 2), (18, 5)]
    navigator.shut_door("gate")
    assert navigator.path((2, 5), (18, 5)).points == [(2, 5), (2, 18), (18, 18), (18, 5)]


def test_the_shortest_route_stands_in_where_the_lines_do_not_join(tmp_path):
    file = write_map(tmp_path, [20, 20], waypoints=[[[2, 2], [2, 18]], [[18, 2], [18, 18]]])
    route = Navigator.load(file, method="waypoints").path((2, 9), (18, 9))
    assert (route.method, route.length) == ("astar", 16)
