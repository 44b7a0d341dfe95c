"""Each client's replica matches what the server has in that client's view."""

import math
import random

import msgpack
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from protocol.commands import Attack, MoveTo, Say
from server.replication.msgpack_writer import pack_int
from server.sim.zone.instance import ZoneInstance
from server.zones.host import ZoneHost
from tests.support.arena import Arena
from tests.support.random_play import busy_template, random_command
from tests.support.view_clients import ViewClient, watched

pytestmark = pytest.mark.slow


def truth(zone):
    """Read straight from the zone's tables, with no part of the views."""
    kinds = ["player", *zone.template.spec.mobs]
    names = {character: player.name for character, player in zone.players.items()}
    entities, bodies = zone.tables.entities, zone.tables.bodies
    columns = entities["id"], entities["kind"], entities["health"], bodies["x"], bodies["y"]
    return {
        id: ((kinds[kind], names.get(id, kinds[kind]), math.ceil(health)), (x, y))
        for id, kind, health, x, y in zip(*(column.tolist() for column in columns), strict=True)
        if id
    }


@pytest.mark.parametrize("seed", range(4))
def test_each_replica_equals_the_servers_view_at_every_tick(seed):
    rng, host = random.Random(seed), ZoneHost(ZoneInstance(busy_template(), 1, seed))
    views, checksums = {}, 0  # by watcher: the ids that it should have
    for _ in range(800):
        if views and rng.random() < 0.03:
            leaver = rng.choice(list(views))
            host.leave(leaver.client)
            checksums += leaver.checksums
            del views[leaver]
        if not host.is_full and rng.random() < 0.5:
            views[ViewClient(host, "é" * rng.randint(1, 32), rng.random() < 0.5)] = set()
        for watcher in views:
            if rng.random() < 0.1:
                host.queue_command(
                    watcher.client, 1, random_command(rng, [0, *watcher.replica.entities])
                )
            if rng.random() < 0.005:
                host.resync(watcher.client, 1)
                views[watcher] = set()
        host.tick()

        world = truth(host.zone)
        for watcher, before in views.items():
            here = world[watcher.id][1]
            views[watcher] = {
                id
                for id, (_, at) in world.items()
                if math.dist(at, here) <= (16.5 if id in before else 15)
            }
            assert watcher.replica.tick == host.zone.tick
            assert set(watcher.replica.entities) == views[watcher]
            for id, entity in watcher.replica.entities.items():
                assert (entity.kind, entity.name, entity.health) == world[id][0]
                assert math.dist(entity.position, world[id][1]) < 0.02
            row = host.zone.players[watcher.id].row
            assert watcher.heard("inventory")[-1] == [host.zone.inventory(row)]
    assert checksums > 50


def test_an_entity_enters_at_the_views_edge_and_leaves_once_a_tenth_beyond_it():
    arena, host, ada = watched((100, 10), brain={})
    seen = []
    for x in (59.9, 60.1, 59.9, 56.1, 55.9, 56.1, 59.9):
        arena.wolf.put(x, 10)
        host.tick()
        seen.append(arena.wolf.id in ada.replica.entities)
    assert seen == [False, True, True, True, False, False, False]
    assert sum(arena.wolf.id in frame[6] for frame in ada.frames) == 1


def test_a_row_reused_within_a_tick_is_one_leave_and_another_enter():
    _, host, ada, bob = watched((190, 30), (191, 30), wolves=[])
    host.queue_command(bob.client, 1, Say(text="bye"))
    host.leave(bob.client)
    eve = ViewClient(host, "eve")
    host.tick()
    assert host.zone.players[eve.id].row == bob.actor.row
    assert ([each[0] for each in ada.frames[-1][2]], ada.frames[-1][6]) == ([eve.id], [bob.id])
    assert (ada.heard("said"), eve.heard("said")) == ([[bob.id, "bye"]], [])


def test_a_client_that_leaves_before_its_first_tick_leaves_nothing_behind():
    _, host, ada = watched((190, 30), wolves=[])
    host.leave(ViewClient(host, "eve").client)
    host.tick()
    assert list(ada.replica.entities) == list(host.zone.players) == [ada.id]


def test_a_straight_walk_is_one_record_and_a_route_is_shown_one_leg_at_a_time():
    arena, host, ada = watched(
        (12, 30), brain={"enter": "wait(1); move_to(30, 10)"}, walls=[(19, 0, 2, 25)]
    )
    for _ in range(40):
        host.tick()
    (move,) = [each for frame in ada.frames[2:] for each in frame[3]]
    wolf = ada.replica.entities[arena.wolf.id]
    assert move[0] == wolf.id
    assert wolf.position_at(math.inf) == pytest.approx((18.6, 25.17), abs=0.01)


def test_combat_and_chat_reach_only_those_who_see_them():
    arena, host, ada, near, far = watched(
        (11, 10), (40, 10), (70, 10), brain={}, wolf={"health": 15}
    )
    wolf = arena.wolf.id
    host.queue_command(ada.client, 7, Attack(target=wolf))
    host.queue_command(ada.client, 8, Say(text="<b>hi</b>"))
    host.tick()
    for watcher in (ada, near):
        assert watcher.heard("hit") == [[wolf, ada.id, "sword", 15]]
        assert watcher.heard("died") == [[wolf, ada.id]]
        assert watcher.heard("said") == [[ada.id, "<b>hi</b>"]]
    assert ada.heard("accepted") == [[n, host.zone.tick, *ada.actor.at] for n in (7, 8)]
    assert [event[0] for event in far.events] == ["inventory"]
    assert not near.heard("accepted")


def test_short_records_say_the_same_in_fewer_bytes():
    brain = {"rules": [{"when": "idle", "do": "hurt(1); wander(3)"}]}
    host = ZoneHost(Arena(brain=brain, wolves=[(190, 30)], spawn={"count": 40}).zone)
    long, short = ViewClient(host), ViewClient(host, is_short=True)
    for _ in range(100):
        host.tick()
    assert repr(long.replica.entities) == repr(short.replica.entities)
    assert {len(each) for frame in short.frames for each in frame[4]} == {2}
    assert short.checksums and short.bytes < 0.8 * long.bytes


def test_events_about_one_entity_keep_their_order():
    brain = {"enter": 'wait(1); hurt(1.5); say("ow"); hurt(2); wait(1); hurt(3)'}
    _, host, ada = watched((12, 10), brain=brain)
    for _ in range(60):
        host.tick()
    values = [each[-1] for each in ada.events if each[0] in ("hit", "said")]
    assert repr(values) == "[1.5, 'ow', 2, 3]"


def test_a_flood_of_chat_is_cut_short_but_no_answer_is_lost():
    brain = {"think_every": 0.05, "rules": [{"do": f'say("{"x" * 500}")'}]}
    _, host, ada = watched((12, 10), brain=brain, spawn={"count": 400})
    host.queue_command(ada.client, 9, MoveTo(x=1, y=1))
    ada.events.clear()
    host.tick()
    assert 200 < len(ada.heard("said")) < 400
    assert ada.heard("accepted") == [[9, host.zone.tick, *ada.actor.at]]


@given(
    st.integers(-(2**61), 2**61)
    | st.sampled_from(
        [s * 2**b + d for s in (1, -1) for b in (5, 7, 8, 15, 16, 31, 32) for d in (-1, 0, 1)]
    )
)
@example(0)
def test_whole_numbers_are_packed_as_msgpack_packs_them(number):
    out = bytearray(9)
    assert out[: pack_int(out, 0, number)] == msgpack.packb(number)


def test_chat_that_no_client_sees_is_not_encoded_but_a_new_mobs_is(monkeypatch):
    monkeypatch.setattr("server.replication.event_router.MAX_ROUTED_SINGLY", 0)
    brain = {"enter": 'say("born")', "rules": [{"do": 'say("idle")'}]}
    world = {
        "brain": brain,
        "wolves": [(10, 10), (190, 10)],
        "wolf": {"health": 15},
        "spawn": {"respawn": 1},
    }
    arena, host, ada = watched((11, 10), **world)
    broadcast, speakers = host._replicator.broadcast, set()
    host._replicator.broadcast = lambda row, *a, **k: speakers.add(row) or broadcast(row, *a, **k)
    host.tick()
    near = arena.wolf
    speakers.clear()
    ada.events.clear()
    host.queue_command(ada.client, 1, Attack(target=near.id))
    for _ in range(30):
        host.tick()
    assert speakers == {near.row}
    assert [arena.wolf.id, "born"] in ada.heard("said")
