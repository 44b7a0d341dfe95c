"""The step is deterministic, and a snapshot captures all of its state."""

import random
from itertools import count

import msgpack
import numpy as np
import pytest
import shapely

from server.sim.data.inputs import Join, Leave, PlayerCommand
from server.sim.realm import Realm
from server.sim.saves.snapshots import copy_state, restore_snapshot, state_hash, take_snapshot
from server.sim.serialization.stored_names import spec_for
from server.sim.zone.instance import ZoneInstance
from tests.support.arena import Arena, bake, outbound_events, world_data
from tests.support.random_play import busy_template, random_command
from world.events.outbox import OutboundType

pytestmark = pytest.mark.slow


def play(zone, seed, ticks):
    """Steps the zone under random players, and yields each tick's inputs and report."""
    rng, characters = random.Random(seed), count(1, 2)
    for _ in range(ticks):
        ids = [int(each) for each in zone.tables.entities["id"] if each]
        inputs = [
            PlayerCommand(c, 0, random_command(rng, ids))
            for c in zone.players
            if rng.random() < 0.08
        ]
        if zone.players and rng.random() < 0.02:
            inputs.append(Leave(rng.choice(list(zone.players))))
        if len(zone.players) < 6 and rng.random() < 0.2:
            inputs.append(Join(next(characters), "someone"))
        yield inputs, zone.step(inputs)


@pytest.mark.parametrize("seed", range(3))
def test_going_on_from_a_snapshot_of_any_tick_changes_no_later_hash(seed):
    original = ZoneInstance(busy_template(), 1, seed)
    copy = restore_snapshot(busy_template(), take_snapshot(original))
    deaths = 0
    for inputs, report in play(original, seed, 400):
        again = copy.step(inputs)
        assert (again.answers, outbound_events(again)) == (report.answers, outbound_events(report))
        assert state_hash(copy) == state_hash(original)
        copy = restore_snapshot(busy_template(), take_snapshot(copy))  # a copy of a copy of ...
        deaths += sum(each.what == OutboundType.DIED for each in outbound_events(report))
    assert deaths > 10
    assert original.tables.counters.worst_route_wait > 0


def test_a_snapshot_continues_identically_under_a_newly_baked_template():
    original = ZoneInstance(busy_template(), 1, 5)
    game = play(original, 5, 400)
    for _ in range(200):
        next(game)
    copy = restore_snapshot(busy_template.__wrapped__(), take_snapshot(original))
    for inputs, _ in game:
        copy.step(inputs)
    assert state_hash(copy) == state_hash(original)


def test_the_hash_notices_any_table():
    zone = ZoneInstance(busy_template(), 1, 1)
    hashes, in_use = (
        {state_hash(zone)},
        {spec_for(n).name: t for n, t in copy_state(zone).tables.items()},
    )
    assert in_use.keys() == zone.tables.own_bytes().keys()
    tables = [memory for name, memory in zone.tables.own_bytes().items() if in_use[name][2]]
    for memory in tables:
        memory[0] ^= 1
        hashes.add(state_hash(zone))
    assert len(hashes) == 1 + len(tables) > 20


def test_a_snapshot_of_other_content_or_a_later_format_is_refused():
    snapshot = take_snapshot(Arena().zone)
    with pytest.raises(ValueError, match="other content"):
        restore_snapshot(busy_template(), snapshot)
    with pytest.raises(ValueError, match="format 99"):
        restore_snapshot(
            busy_template(), msgpack.packb({**msgpack.unpackb(snapshot), "format": 99})
        )


def test_a_zones_id_and_fate_owe_nothing_to_its_name_nor_a_characters_id_to_its_zone():
    data = world_data(brain={"rules": [{"when": "idle", "do": "wander(8)"}]})
    zone = data["zones"]["field"]
    realms = [Realm(bake({**data, "zones": {a: zone, b: zone}}), 7) for a, b in ("xy", "yx")]
    for realm in realms:
        character = realm.new_character()
        for running in realm.zones:
            running.step([Join(character, "ada")])
            assert running.tables.entities[running.players[character].row].id == character
        assert [running.id for running in realm.zones] == [1, 2]
        assert state_hash(realm.zones[0]) != state_hash(realm.zones[1])
    assert realms[0].state_hash() == realms[1].state_hash()


@pytest.mark.parametrize("seed", range(3))
def test_under_random_play_nothing_walks_or_strikes_through_a_wall_or_outruns_its_speed(seed):
    zone = ZoneInstance(busy_template(), 1, seed)
    tables, ground = zone.tables, zone.template.map.ground
    radii = zone.template.catalog.kinds["radius"]
    before, hits = None, 0
    for _, report in play(zone, seed, 1000):
        entities = np.asarray(tables.entities).copy()
        points = np.column_stack([tables.bodies["x"], tables.bodies["y"]])
        alive = (entities["handle"] > 0) & (entities["id"] > 0)
        assert shapely.contains_xy(ground, points[alive]).all()
        clearance = shapely.distance(ground.boundary, shapely.points(points[alive]))
        assert (clearance >= radii[entities["kind"][alive]] - 1e-9).all()
        spawn_slots = entities["spawn_slot"][alive & (entities["kind"] > 0)]
        assert len(set(spawn_slots)) == len(spawn_slots) == tables.counters.mobs
        if before:
            same = alive & (before[0]["handle"] == entities["handle"])
            steps = np.hypot(*(points - before[1]).T)
            assert (steps[same] <= entities["speed"][same] / 20 + 1e-6).all()
            places = dict(zip(before[0]["id"][same], before[1][same], strict=True))
            for hit in outbound_events(report):
                if hit.what == OutboundType.HIT and {hit.subject, hit.other} <= set(places):
                    assert ground.covers(
                        shapely.LineString([places[hit.subject], places[hit.other]])
                    )
                    hits += 1
        before = entities, points
    assert hits > 50
