"""Bodies of every method walk, steer and fight while doors swing, against shapely's geometry."""

import math
import random

import numpy as np
import pytest
import shapely

from server.sim.saves.snapshots import restore_snapshot, state_hash, take_snapshot
from tests.support.offline_zone import OfflineZone
from world.core.routing_methods import ROUTING_METHODS

BRAIN = """
rules:
  - event: door_closed
    do: mark(fear, 9); approach(nearest_exit(source), seconds=1)
  - event: enemy_spotted
    when: chance(0.3)
    do: attack(target)
  - when: idle
    choose:
      - do: move_to(random(0, 45), random(0, 30))
      - do: travel(one_of(west, east))
      - do: approach(lowest(fear, 9), seconds=2)
      - do: approach(entrance(self, point(random(0, 45), 5)))
      - do: flee(point(20, 15)); go_home()
"""


def world(rng):
    """Six rooms with a door in each doorway, and two more doors that stand anywhere."""
    walls, doors = [], {}
    for x, y, across in [(15, 0, 0), (15, 15, 0), (30, 0, 0), (30, 15, 0), (0, 15, 1), (30, 15, 1)]:
        gap, width = rng.randint(2, 10), rng.randint(1, 3)
        for number, (first, size) in enumerate(
            [(0, gap), (gap, width), (gap + width, 15 - gap - width)]
        ):
            shape = {"rect": [x + first, y, size, 1] if across else [x, y + first, 1, size]}
            if number == 1:
                doors[f"d{len(doors)}"] = shape | {"open": rng.random() < 0.5}
            else:
                walls.append(shape)
    for name in ("round", "loose"):
        doors[name] = {"circle": [rng.uniform(3, 42), rng.uniform(3, 27), 1.5]}
    terrain = {
        name: {"cost": cost, "areas": [{"ellipse": [rng.uniform(5, 40), 15, 6, 9]}]}
        for name, cost in (("swamp", 2), ("road", 0.5))
    }
    mobs = {
        name: {
            "extends": "wolf",
            "routing": name,
            "radius": rng.choice([0, 0.3, 0.7]),
            "avoids": {"fear": 1},
        }
        for name in ROUTING_METHODS
    }
    line = [[7, 7], [22, 7], [38, 7], [38, 22], [22, 22], [7, 22], [7, 7]]
    field = {
        "map": {
            "size": [45, 30],
            "obstacles": walls,
            "doors": doors,
            "terrain": terrain,
            "waypoints": [line],
        },
        "entry": "anywhere",
        "regions": {"west": {"circle": [5, 5, 2]}, "east": {"circle": [40, 25, 2]}},
        "ways": [{"from": "west", "to": "east", "via": [[22, 25]], "both_ways": True}],
        "spawns": [{"mob": name, "at": "anywhere", "count": 2, "respawn": 1} for name in mobs],
    }
    swing = [{"when": "is_open(which)", "do": "close_door(which)"}, {"do": "open_door(which)"}]
    return {
        "player": {"health": 100_000},
        "mobs": mobs,
        "influence": {"fear": {}},
        "commands": {"swing": {"args": {"which": "door"}, "rules": swing}},
        "zones": {"field": field},
        "route_budget": rng.choice([200, 500_000]),
    }


def act_randomly(rng, client, doors):
    """Sometimes send a random command, and return whether it opened or closed a door."""
    if rng.random() < 0.1:
        client.send("steer", dx=rng.uniform(-1, 1), dy=rng.uniform(-1, 1))
    elif rng.random() < 0.03:
        client.send("move_to", x=rng.uniform(0, 45), y=rng.uniform(0, 30))
    elif rng.random() < 0.03:
        client.send("attack", target=rng.choice(list(client.replica.entities)))
    elif rng.random() < 0.08:
        return client.send("command", name="swing", arguments={"which": rng.choice(doors)})
    return False


@pytest.mark.parametrize("seed", range(6))
def test_no_body_is_ever_in_a_closed_door_or_heading_through_one(seed):
    rng = random.Random(seed)
    data = world(rng)
    table = OfflineZone(str(data), BRAIN)
    clients, zone_map = [table.join(name, 7, 7) for name in ("ada", "bob")], table.zone.template.map
    doors, tables, walked = zone_map.features.doors, table.zone.tables, 0.0
    for _ in range(500):
        before, ids = np.asarray(tables.bodies).copy(), tables.entities["id"].copy()
        swung = [act_randomly(rng, client, list(doors)) for client in clients]
        table.run(0.05)
        is_open = tables.doors[:].tolist()
        shut = [
            door.shape for door, state in zip(doors.values(), is_open, strict=True) if not state
        ]
        blocked = shapely.union_all([shapely.box(-1, -1, 46, 31) - zone_map.ground, *shut])
        within = blocked.buffer(-1e-4)
        for row in np.flatnonzero(tables.entities["id"]):
            body, entity = tables.bodies[row], tables.entities[row]
            leg = shapely.linestrings([(body.x, body.y), (body.to_x, body.to_y)])
            radius = tables.catalog.kinds[entity.kind].radius
            assert blocked.distance(leg) > radius - 1e-4
            assert not within.intersects(leg)  # which is all that holds a body of radius 0
            step = math.dist((body.x, body.y), (before["x"][row], before["y"][row]))
            went_home = math.dist((body.x, body.y), (entity.home_x, entity.home_y)) < 3
            if ids[row] == entity.id and not any(swung) and not went_home:
                assert step <= 2 * entity.speed / 20 + 1e-3
                walked += step
    assert walked > 1000
    assert all(client.checksums > 20 for client in clients)


@pytest.mark.parametrize("seed", range(2))
def test_a_snapshot_has_the_doors_and_the_influence(seed):
    rng = random.Random(seed)
    table = OfflineZone(str(world(rng)), BRAIN)
    client, template = table.join("ada", 7, 7), table.zone.template
    for _ in range(8):
        for _ in range(40):
            act_randomly(rng, client, list(template.map.features.doors))
            table.run(0.05)
        twin = restore_snapshot(template, take_snapshot(table.zone))
        for _ in range(20):
            twin.step()
            table.run(0.05)
        assert state_hash(twin) == state_hash(table.zone)
    assert table.zone.tables.influence_active[0]
