"""Over seeded random play in the wilds: walls, hazards, speeds, views, snapshots and reloads."""

from server.sim.hot_reload.migration import migrate_zone
from server.sim.saves.snapshots import restore_snapshot, state_hash, take_snapshot
from tests.support.ai.wilds import Wilds, wilds
from world.core.roles import Role

USED = "flock evade seek arrive pursue patrol obey dodge take_cover track retrace face turn home_in"


def test_nothing_passes_a_wall_or_enters_lava_and_every_fight_ends():
    game = Wilds(0)
    while game.host.zone.tick < 2000 or not all(game.tally[word] for word in USED.split()):
        assert game.host.zone.tick < 12_000, game.tally
        game.play(100)
    assert all(client.checksums for client in game.clients)
    while game.clients:
        game.host.leave(game.clients.pop().link)
    game.play(300)
    tables = game.host.zone.tables
    is_there = tables.entities["handle"] != 0
    assert not tables.brain_states["threat_count"][is_there].any()
    assert not (tables.entities["role"][is_there] == Role.PROJECTILE).any()


def test_resuming_from_a_snapshot_of_any_tick_changes_no_later_hash():
    game = Wilds(3)
    original, inputs = game.host.zone, []
    twin, step = restore_snapshot(wilds(), take_snapshot(original)), original.step
    original.step = lambda given, *lap: inputs.extend(given) or step(given, *lap)
    for _ in range(200):
        inputs.clear()
        game.play(1)
        twin.step(inputs)
        assert state_hash(twin) == state_hash(original), f"at tick {original.tick}"
        twin = restore_snapshot(wilds(), take_snapshot(twin))
    assert game.tally["home_in"] and game.tally["obey"]


def test_the_invariants_hold_through_hot_reloads():
    game = Wilds(1)
    for _ in range(40):
        game.play(game.chance.choice([0, 1, 10, 60, 120]))
        edition = wilds(game.chance.choice([0, 0, 0, 1, 1, 2, 3, 3, 4]))
        game.host.replace_zone(migrate_zone(game.host.zone, edition)[0])
    assert game.tally["home_in"] and game.tally["obey"]
