"""The demo world does what its files say."""

import math

import pytest

from server.sim.template.zone_template import bake_world, check_world
from teem import Navigator
from tests.support.arena import Arena
from tests.support.paths import ROOT
from world.events.outbox import OutboundType

pytestmark = pytest.mark.slow

MEADOW = ROOT / "maps" / "meadow"


@pytest.fixture(scope="module")
def template():
    return bake_world(check_world(MEADOW))[0]


@pytest.fixture
def meadow(template):
    return Arena(template)


def test_a_player_can_walk_to_every_spawn(template):
    zone = template.spec.zones["meadow"]
    places = [spawn.at for spawn in zone.spawns if spawn.at]
    routes = Navigator.load(MEADOW / "meadow.yaml", 0.4).paths([zone.entry] * len(places), places)
    assert all(routes)
    assert max(len(route.points) for route in routes) > 20  # the maze


def test_the_meadow_runs_with_no_players_and_reaches_no_limit(meadow):
    meadow.run(600)
    assert any(each.what == OutboundType.DIED for _, each in meadow.outbox)  # wolves catch deer
    counters = meadow.counters
    assert counters.mobs > 50
    assert counters.events_dropped == counters.switches_capped == counters.tasks_dropped == 0


def test_the_elder_greets_a_newcomer_once(meadow):
    meadow.join(20, 20)
    meadow.run(30)
    assert sum(text.startswith("The gate is east") for text in meadow.said) == 1


def test_boars_are_peaceful_until_one_is_hurt(meadow):
    boar = meadow.mobs("boar")[0]
    hero = meadow.join(*boar.at)
    meadow.throughout(lambda: hero.health == 200, 1)
    hero.do("attack", target=boar.id)
    meadow.until(lambda: sum(each.targets(hero) for each in meadow.mobs("boar")) > 1, 0.5)


def test_a_bandit_shouts_and_shoots_from_a_distance(meadow):
    hero = meadow.join(119, 71)
    meadow.until(lambda: hero.health < 200, 5)
    assert "Your purse or your life!" in meadow.said
    assert min(bandit.distance(hero) for bandit in meadow.mobs("bandit")) > 4


def test_the_bear_wakes_slowly_and_cannot_follow_into_the_keep(meadow):
    (bear,), hero = meadow.mobs("bear"), meadow.join(143, 98)
    meadow.throughout(lambda: bear.state == "doze", 3.8)
    meadow.until(lambda: bear.state == "rage", 1)
    hero.put(124, 75)
    meadow.throughout(lambda: not (111 < bear.at[0] < 129 and 71 < bear.at[1] < 89), 5)
    meadow.until(lambda: bear.state == "doze" and bear.at == bear.home, 15)
    assert not meadow.hit_ticks(bear)


def test_a_guard_fights_a_wolf_that_strays_near(meadow):
    guard, wolf = meadow.mobs("guard")[1], meadow.mobs("wolf")[0]
    wolf.put(28, 20)
    wolf.entity.home_x, wolf.entity.home_y = wolf.at
    meadow.until(lambda: meadow.hit_ticks(guard), 3)
    meadow.until(lambda: guard.tasks == ["patrol"], 40)
    assert "To arms!" in meadow.said


def test_nobody_arrives_in_sight_of_a_mob_that_attacks_players(template):
    spec = template.spec
    arrivals = [(name, zone.entry) for name, zone in spec.zones.items()]
    arrivals += [(each.to, each.arrive) for zone in spec.zones.values() for each in zone.portals]
    checked = 0
    for name, place in arrivals:
        zone = spec.zones[name]
        for spawn in zone.spawns:
            mob = spawn.mob and spawn.at and spec.mobs[spawn.mob]
            if mob and mob.abilities and spec.player.faction in mob.enemies:
                reach = mob.sight + spawn.spread
                assert math.dist(spawn.at, place or zone.entry) > reach, (name, spawn.mob)
                checked += 1
    assert checked > 10
