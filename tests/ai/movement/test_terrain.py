import math
import random

import pytest

from protocol.prediction import Prediction
from protocol.wall_collision import WallCollider
from teem import Bot, WorldError
from tests.support.offline_zone import OfflineZone, baked
from tests.support.sandbox import simulate
from tests.support.servers import serving

BANDS = {
    "swamp": {"cost": 4, "areas": [{"rect": [10, 0, 10, 40]}]},
    "road": {"cost": 0.5, "areas": [{"rect": [15, 0, 15, 40]}]},  # over half of the swamp
}
PATCHES = {
    "swamp": {"cost": 3, "areas": [{"ellipse": [20, 20, 6, 4]}]},
    "road": {"cost": 0.4, "areas": [{"polygon": [[10, 10], [30, 16], [22, 22], [12, 14]]}]},
}


def world(terrain, **more):
    return str({"zones": {"field": {"map": {"size": [100, 40], "terrain": terrain, **more}}}})


def walker(terrain, /, **stats):
    simulation = simulate(
        more=world(terrain), actors={"w": {"mob": "dummy", "at": [5, 20], **stats}}
    )
    return simulation, simulation.actors["w"]


@pytest.mark.parametrize(
    ("stats", "seconds"),
    [({}, 5 / 4 + 5 / 1 + 15 / 8 + 5 / 4), ({"terrain": {"swamp": 1}}, 15 / 4 + 15 / 8)],
)
def test_a_walk_takes_as_long_as_its_terrains_add_up_to(stats, seconds):
    simulation, mob = walker(BANDS, **stats)
    mob.do("move_to(35, 20)")
    simulation.expect("w.x == 35", within=20)
    assert simulation.tick == math.ceil(20 * seconds)


def test_a_terrain_can_be_costly_and_not_slow():
    lava = {"lava": {"cost": 50, "speed": 1, "areas": [{"circle": [20, 20, 5]}]}}
    simulation, mob = walker(lava)
    mob.do("move_to(35, 20)")
    simulation.expect("not w.on_terrain(lava)", throughout=9)
    assert mob.position == (35, 20)
    mob.do("move_to(20, 20)")
    simulation.expect("w.x == 20 and w.on_terrain(lava)", within=3.75)


def test_a_walker_goes_out_of_its_way_for_a_road_unless_it_is_routed_by_length():
    road = {"road": {"cost": 0.25, "areas": [{"rect": [0, 26, 100, 2]}]}}
    for routing, uses_it in (("auto", True), ("grid", True), ("astar", False)):
        simulation, mob = walker(road, routing=routing)
        mob.do("move_to(95, 20)")
        simulation.run(4)
        assert mob.on_terrain("road") == uses_it


def test_an_effect_and_the_terrain_both_count():
    more = world(BANDS)[:-1] + ", 'effects': {'haste': {'duration': 60, 'speed': 2}}}"
    simulation = simulate(more=more, actors={"w": {"mob": "dummy", "at": [10, 20]}})
    simulation.actors["w"].do("move_to(15, 20)")
    simulation.run(0.95)
    simulation.zone.do("apply(haste, w)")
    simulation.run(0.95)
    assert simulation.actors["w"].x == pytest.approx(13, abs=0.06)


def test_a_client_follows_a_walk_across_borders():
    table = OfflineZone(world(PATCHES))
    ada = table.join("ada", 8, 8)
    ada.do("move_to", x=21, y=23)
    errors, speeds = [], set()
    for _ in range(80):
        table.run(0.05)
        errors.append(math.dist(ada.replica.entities[ada.id].position, ada.at))
        speeds.add(ada.replica.entities[ada.id].speed)
    assert max(errors) < 0.03
    assert (speeds, ada.private_state["speed"], ada.at) == ({5, 12.5, 1.667}, 5, (21, 23))


@pytest.mark.parametrize("seed", range(3))
def test_a_prediction_keeps_up_across_borders_and_along_walls(seed):
    table = OfflineZone(world(PATCHES, obstacles=[{"rect": [17, 14, 2, 8]}]))
    ada, rng, errors, walks = table.join("ada", 5, 5), random.Random(seed), [], set()
    walls = WallCollider(table.host.zone_info.walls, ada.private_state["map"])
    for _ in range(40):
        ada.put(
            rng.choice([rng.uniform(11, 16.5), rng.uniform(19.5, 27)]),
            rng.uniform(11, 24),
        )
        prediction, angle, start = Prediction(walls, 20, 0.5), rng.uniform(0, math.tau), ada.at
        prediction.speed = ada.private_state["speed"]
        prediction.observe(table.zone.tick, start)
        prediction.send(table.zone.tick + 1, math.cos(angle), math.sin(angle))
        ada.do("steer", dx=math.cos(angle), dy=math.sin(angle))
        for _ in range(12):
            errors.append(math.dist(ada.at, prediction.position_at(table.zone.tick)))
            table.run(0.05)
        walks.add(round(math.dist(start, ada.at), 1))
    assert max(errors) < 0.01
    assert len(walks) > 10


async def test_a_bot_knows_its_speed_on_plain_ground():
    everywhere = {"swamp": {"cost": 4, "areas": [{"rect": [0, 0, 100, 40]}]}}
    async with (
        serving(baked(world(everywhere))) as server,
        Bot.connect(f"ws://127.0.0.1:{server.port}/ws", "ada") as bot,
    ):
        await bot.move_to(1, 1)
        assert (bot.speed, bot.me.speed, bot.map["terrain"][0]["speed"]) == (5, 1.25, 0.25)


def test_a_misspelt_terrain_is_named():
    with pytest.raises(WorldError, match="unknown terrain 'swmap'; did you mean 'swamp'"):
        walker(BANDS, terrain={"swmap": 1})
