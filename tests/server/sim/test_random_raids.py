"""Seeded random players of every class in the shipped boss fight, with bounds checks on."""

import random
from collections import Counter

import pytest
import shapely

from protocol.commands import read_request
from server.sim.data.character import Character
from server.sim.data.inputs import Join, Leave, PlayerCommand
from server.sim.hot_reload.migration import migrate_zone
from server.sim.realm import new_copy
from server.sim.saves.checkpoints import open_checkpoint, take_checkpoint
from server.sim.saves.crash_recovery import recover_zone
from server.sim.saves.snapshots import restore_snapshot, state_hash, take_snapshot
from tests.support.net.inspector import shipped
from world.events.outbox import OutboundType

CLASSES = "warrior", "cleric", "mage", "mage", "warrior"


def join(rng, character):
    strong = Character(
        {"level": 2}, gains={"max_health": 2000, "power": 1}, at=(70, rng.uniform(12, 24))
    )
    return Join(character, f"p{character}", saved=strong, class_name=CLASSES[character // 2])


def command(rng, zone, character):
    ids = [each for each in zone.tables.entities["id"].tolist() if each]
    point = rng.uniform(55, 95), rng.uniform(-2, 38)
    ability = rng.choice(zone.kind_of(zone.players[character].row).stats.abilities)
    aimed = {"ability": ability, "seen_at": max(zone.tick - rng.uniform(-3, 9), 0.0)}
    options = [
        ("cast", aimed | {"target": point}),
        ("cast", aimed | {"target": rng.choice(ids)}),
        ("cast", aimed),
        ("attack", {"target": rng.choice(ids)}),
        ("move_to", {"x": rng.uniform(66, 84), "y": rng.uniform(10, 26)}),
        ("steer", {"dx": rng.uniform(-1, 1), "dy": rng.uniform(-1, 1)}),
    ]
    return PlayerCommand(character, 0, read_request(*rng.choices(options, [3, 3, 1, 4, 1, 1])[0]))


@pytest.mark.parametrize("seed", range(3))
def test_nobody_leaves_the_ground_and_a_snapshot_at_any_tick_goes_on_the_same(seed):
    rng, template, seen = random.Random(seed), shipped("meadow")[2], Counter()
    zone = new_copy(template, 1, seed)
    zone.step([join(rng, each) for each in range(1, 10, 2)])
    ground = template.map.ground.buffer(0.01)
    for tick in range(4000):
        if tick % 50 == 0:
            twin = restore_snapshot(template, take_snapshot(zone))
        inputs = [command(rng, zone, each) for each in zone.players if rng.random() < 0.1]
        if rng.random() < 0.004:
            character = rng.choice(list(zone.players))
            inputs += [Leave(character), join(rng, character)]
        report = zone.step(inputs)
        twin.step(inputs)
        assert report.script_faults == []
        seen.update(report.outbound_events["what"].tolist())
        if tick % 50 == 49:
            assert state_hash(twin) == state_hash(zone)
            bodies = zone.tables.bodies[[each.row for each in zone.players.values()]]
            assert shapely.contains_xy(ground, bodies.x, bodies.y).all()
        if tick % 1000 == 999:
            rows = [each.row for each in zone.players.values()]
            crashed = recover_zone(template, open_checkpoint(take_checkpoint(zone, rows)()))
            zone = migrate_zone(rng.choice([zone, crashed]), template)[0]
    assert all(seen[OutboundType[each]] for each in ("HIT", "HEALED", "MISSED", "CASTING", "DIED"))
