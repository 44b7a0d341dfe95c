import numpy as np
import pytest

from ai.navigation.graphs.rooms import room_at
from teem import Navigator
from tests.support.maps.oracle import write_map


def rooms_of(file, radius):
    """Return a map's rooms, and the midpoints of its doorways from left to right."""
    rooms = Navigator.load(file, radius, method="tiered")._nav_data.rooms
    return rooms, np.array(sorted(zip(rooms.doorways["x"], rooms.doorways["y"], strict=True)))


@pytest.mark.parametrize("radius", [0, 0.4])
def test_an_open_field_is_one_room(tmp_path, radius):
    rooms, doorways = rooms_of(write_map(tmp_path, [40, 20]), radius)
    assert (set(rooms.room_of), len(doorways)) == ({0}, 0)


@pytest.mark.parametrize("radius", [0, 0.4])
def test_two_rooms_have_a_doorway_between_them(tmp_path, radius):
    file = write_map(tmp_path, [41, 20], {"rect": [20, 0, 1, 8]}, {"rect": [20, 11, 1, 9]})
    rooms, doorways = rooms_of(file, radius)
    assert doorways == pytest.approx(np.array([[20.5, 9.5]]), abs=0.75)
    doorway = rooms.doorways[0]
    sides = [room_at(rooms, 20.5 + each * doorway.across_x, 9.5) for each in (-9, 9)]
    assert sides == [doorway.first_room, doorway.second_room]
    assert set(sides) == set(rooms.room_of) == {0, 1}


@pytest.mark.parametrize("radius", [0, 0.4])
def test_a_long_corridor_is_a_room_with_a_doorway_at_each_end(tmp_path, radius):
    file = write_map(tmp_path, [70, 20], {"rect": [20, 0, 30, 9]}, {"rect": [20, 11, 30, 9]})
    rooms, doorways = rooms_of(file, radius)
    assert doorways == pytest.approx(np.array([[20, 10], [50, 10]]), abs=1)
    assert {room_at(rooms, x, 10) for x in (5, 35, 65)} == set(rooms.room_of) == {0, 1, 2}


def test_a_hole_is_a_doorway_for_the_rat_and_not_for_the_ogre(tmp_path):
    walls = [{"rect": [20, top, 1, height]} for top, height in ((0, 4), (5, 15), (24, 6))]
    file = write_map(tmp_path, [41, 30], *walls)
    for radius, gaps in ((0.2, [4.5, 22]), (1.2, [22])):
        assert sorted(rooms_of(file, radius)[1][:, 1]) == pytest.approx(gaps, abs=0.1)
        route = Navigator.load(file, radius, method="tiered").path((10, 4.5), (30, 4.5))
        assert (route.method, route.length == 20) == ("tiered", radius < 0.5)
