"""Interest management: which entities a client is sent in a crowd."""

import math
import random

import pytest

from protocol.commands import Accept, Attack, Follow, Invite, MoveTo, OfferTrade
from server.sim.data.inputs import GmSpawn
from server.zones.host import ZoneHost
from tests.support.arena import Arena
from tests.support.view_clients import ViewClient, watched

pytestmark = pytest.mark.slow

FEW = {"players": 3, "others": 2}


def seen_by(watcher):
    return set(watcher.replica.entities)


def test_a_view_of_a_dense_crowd_is_bounded_and_always_holds_its_owner():
    host = ZoneHost(Arena(brain={}, wolves=[(190, 30)], spawn={"count": 3000}).zone)
    watchers = [ViewClient(host) for _ in range(120)]  # their first frames overflow one buffer
    host.tick()
    for watcher in watchers:
        kinds = [each.kind for each in watcher.replica.entities.values()]
        assert (kinds.count("player"), kinds.count("wolf")) == (100, 500)
        assert watcher.id in seen_by(watcher)


def test_the_nearest_are_kept_and_players_do_not_crowd_out_mobs():
    places = [(100, 20), (130, 20), (101, 20), (120, 20), (103, 20)]
    wolves = [(135, 20), (70, 20), (100, 39)]
    arena, host, ada, *others = watched(*places, brain={}, wolves=wolves, view_limits=FEW)
    host.tick()
    nearest = [ada, others[1], others[3], *arena.mobs()[1:]]
    assert seen_by(ada) == {each.id for each in nearest}


def test_an_entity_in_view_is_replaced_only_by_one_less_than_half_as_far():
    _, host, ada, bob, eve = watched(
        (100, 20), (120, 20), (190, 20), wolves=[], view_limits={"players": 2}
    )
    seen = []
    for x in (119, 111, 109, 111, 139):
        eve.actor.put(x, 20)
        host.tick()
        seen.append(seen_by(ada) - {ada.id})
    assert seen == [{bob.id}, {bob.id}, {eve.id}, {eve.id}, {eve.id}]


def test_a_viewers_party_victim_and_attacker_take_priority_over_nearer_entities():
    arena, host, ada, mate, *_ = watched(
        *[(100, 20), (135, 20), (101, 20), (102, 20), (103, 20)],
        brain={"rules": [{"event": "attacked", "do": "attack(target)"}]},
        wolves=[(70, 20), (100, 21), (100, 22), (100, 23), (100, 39)],
        abilities={"sword": {"range": 40, "damage": 1, "cooldown": 1}},
        wolf={"speed": 0.01, "sight": 40},
        view_limits=FEW,
    )
    first, *_, second = arena.mobs()
    assert not {mate.id, first.id, second.id} & seen_by(ada)
    host.queue_command(ada.client, 1, Invite(target=mate.id))
    host.queue_command(mate.client, 1, Accept())
    for victim in (first, second):
        host.queue_command(ada.client, 2, Attack(target=victim.id))
        for _ in range(25):
            host.tick()
    assert {mate.id, first.id, second.id} <= seen_by(ada)
    assert len(seen_by(ada)) == 5


def test_players_that_a_viewer_interacts_with_take_priority_over_a_nearer_crowd():
    crowd = [(100 + number / 50, 20) for number in range(20)]
    _, host, ada, idol, fan, partner, *_ = watched(
        *[(100, 20), (130, 20), (70, 20), (100, 25), *crowd],
        wolves=[],
        player={"speed": 0.01},
        view_limits={"players": 4},
    )
    assert not {idol.id, fan.id, partner.id} & seen_by(ada)
    host.queue_command(ada.client, 1, Follow(target=idol.id))
    host.queue_command(ada.client, 2, OfferTrade(target=partner.id))
    host.queue_command(fan.client, 1, Follow(target=ada.id))
    host.tick()
    assert seen_by(ada) == {ada.id, idol.id, fan.id, partner.id}


def test_a_player_who_joins_a_crowd_waits_for_each_viewers_turn_but_a_new_mob_does_not():
    chance, zone = random.Random(1), {"entry": [100, 20]}
    ring = [(100 + 9 * math.cos(angle), 20 + 9 * math.sin(angle)) for angle in range(200)]
    places = [(x + chance.random(), y) for x, y in ring]
    arena, host, *crowd = watched(*places, brain={}, wolves=[], zone=zone)
    for _ in range(4):
        host.tick()
    newcomer, seen = ViewClient(host), []
    host.add_input(GmSpawn(1, "wolf", 1, 100, 20))
    for watcher in crowd:  # so that each would rather see it
        host.queue_command(watcher.client, 1, Follow(target=newcomer.id))
    for _ in range(4):
        host.tick()
        seen.append(sum(newcomer.id in seen_by(each) for each in crowd))
        assert all(arena.wolf.id in seen_by(each) and len(seen_by(each)) == 101 for each in crowd)
    assert seen == [50, 100, 150, 200]


def test_many_viewers_take_turns_but_lag_by_under_a_fifth_of_a_second_and_miss_no_spawn():
    chance = random.Random(1)
    arena = Arena(brain={}, wolves=[], player={"view": 6}, zone={"entry": "anywhere"})
    host = ZoneHost(arena.zone)
    watchers = [ViewClient(host, is_short=bool(number % 2)) for number in range(200)]
    host.tick()
    slack, late = 3 * 2 * 5 / 20, 0  # three ticks' walk, by both
    for tick in range(40):
        for watcher in chance.sample(watchers, 20):
            goal = MoveTo(x=chance.uniform(0, 200), y=chance.uniform(0, 40))
            host.queue_command(watcher.client, tick, goal)
        if tick % 3 == 0:
            host.add_input(GmSpawn(tick, "wolf", 1, chance.uniform(0, 200), 20))
        host.tick()
        entities, bodies = arena.tables.entities, arena.tables.bodies
        columns = (each.tolist() for each in (entities["id"], bodies["x"], bodies["y"]))
        world = {id: (x, y) for id, x, y in zip(*columns, strict=True) if id}
        newborn = max(each for each in world if each % 2 == 0) if tick % 3 == 0 else None
        for watcher in watchers[:40]:
            seen, here = seen_by(watcher), world[watcher.id]
            for id, at in world.items():
                distance = math.dist(at, here)
                if id in seen:
                    assert distance <= 6.6 + slack
                    assert math.dist(watcher.replica.entities[id].position, at) < 0.02
                else:
                    assert distance > (6 if id == newborn else 6 - slack)
                    late += distance <= 6
    assert late > 0
