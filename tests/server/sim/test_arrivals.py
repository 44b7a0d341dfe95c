"""Where players appear when others are there already."""

import math
from itertools import combinations

from server.sim.data.character import Character
from server.sim.data.inputs import Join
from tests.support.offline_zone import OfflineZone

WORLD = """
player: {{radius: 0.4, respawn: 1}}
commands: {{faint: {{do: "hurt(9999, self)"}}}}
zones: {{field: {{entry: [10, 10], arrival_spread: {}}}}}
"""


def places(table):
    bodies, players = table.zone.tables.bodies, table.zone.players.values()
    return [(float(bodies[each.row].x), float(bodies[each.row].y)) for each in players]


def are_apart_and_near(points, centre):
    is_apart = all(math.dist(*pair) > 0.8 for pair in combinations(points, 2))
    return is_apart and all(math.dist(each, centre) <= 3 for each in points)


def test_players_who_join_or_revive_together_stand_apart():
    table = OfflineZone(WORLD.format(3))
    clients = [table.add_client(f"p{n}") for n in range(5)]
    table.run(0.1)
    assert places(table)[0] == (10, 10)
    assert are_apart_and_near(places(table), (10, 10))
    for client in clients:
        client.put(20, 5)
        client.command("faint")
    table.run(2)
    assert are_apart_and_near(places(table), (10, 10))


def test_players_from_another_zone_stand_apart_but_a_login_keeps_its_place():
    table = OfflineZone(WORLD.format(3))
    joins = [
        Join(2 * n + 1, f"p{n}", saved=Character(at=(20, 8)), is_transfer=n < 4) for n in range(5)
    ]
    table.zone.step(joins)
    *arrived, returned = places(table)
    assert are_apart_and_near(arrived, (20, 8))
    assert returned == (20, 8)


def test_without_a_spread_everyone_appears_at_the_entry():
    table = OfflineZone(WORLD.format(0))
    table.add_client("ada"), table.add_client("bo")
    table.run(0.1)
    assert places(table) == [(10, 10), (10, 10)]
