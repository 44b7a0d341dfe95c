"""The invariants hold over seeded random play."""

from collections import Counter

import pytest

from server.sim.saves.snapshots import restore_snapshot, state_hash, take_snapshot
from tests.support.arena import outbound_events
from tests.support.melee import COMMANDS, MeleeGame, melee
from world.state.zone import TABLES

pytestmark = pytest.mark.slow

NEVER_REFUSED = "stop", "say", "shout", "end_talk", "cancel_trade"
WORLD_COMMANDS = "forge", "scrap", "filch", "hone", "pose", "camp", "conjure", "flaunt", "engrave"
FEATURES = [
    *(("accepted", name) for name in COMMANDS if name != "resync"),
    *(("refused", name) for name in COMMANDS if name not in ("resync", *NEVER_REFUSED)),
    *(("hit", name) for name in ("sword", "bolt", "blast", "stomp", "poison", "jeer", "kick")),
    *(("healed", name) for name in ("mend", "chant", "mending", "heal")),
    *(("effect", name) for name in ("poison", "chilled", "rooted", "dazed", "enraged")),
    *(("interrupted", name) for name in ("bolt", "blast", "mend")),
    *(("cue", name) for name in ("blink", "wave", "taken", "toll", "marked", "split", "thanks")),
    *(("cue", name) for name in ("waypoint", "back", "foiled")),
    *(("died", name) for name in ("player", "wolf", "slime", "imp", "hare")),
    *(("state", name) for name in ("roam", "rest", "fight", "battle", "lair", "following")),
    *("evading", "mobs in parties", "summons", "script faults", "leaves", "checksums"),
    *("peace", "sightings", "blows", "areas", "loot", "beats"),
    *((answer, name) for answer in ("accepted", "refused") for name in WORLD_COMMANDS),
    *(("accepted", "timed steer"), ("hit", "sling"), ("hit by", "warden"), ("hit by", "familiar")),
    *(("reason", name) for name in ("cannot_pay", "changed", "out_of_reach", "script_error")),
    *(("message", name) for name in ("hello", "farewell", "mourned", "risen", "credited", "came")),
    *(("message", name) for name in ("went", "got", "promoted", "made", "spent", "altered")),
    *("steering", "slides", "conversations", "stacks swapped", "singles swapped"),
    *("singles passed on", "modified stats", "summons' secrets"),
]


def test_the_invariants_hold_under_random_play_that_uses_every_feature():
    tally = Counter()
    for seed in range(8):
        if seed >= 2 and all(tally[feature] for feature in FEATURES):
            break  # the rarest need a few more games to come up
        game = MeleeGame(seed)
        game.play(1200)
        if seed < 2:
            game.wind_down()
        tally += game.tally + game.checker.checked
        assert game.host.zone.tables.counters.worst_route_wait > 0
    assert [feature for feature in FEATURES if not tally[feature]] == []


def play_beside_a_chain_of_snapshots(seed, ticks):
    game = MeleeGame(seed)
    original = game.host.zone
    twin, step = restore_snapshot(melee(), take_snapshot(original)), original.step
    inputs = []
    original.step = lambda given, *lap: inputs.extend(given) or step(given, *lap)
    for _ in range(ticks):
        inputs.clear()
        game.stir()
        report, again = game.tick(), twin.step(inputs)
        assert (again.answers, outbound_events(again)) == (report.answers, outbound_events(report))
        assert state_hash(twin) == state_hash(original), f"at tick {original.tick}"
        twin = restore_snapshot(melee(), take_snapshot(twin))
    # The hash leaves out the rows that were never used, so they must be as they began.
    # It also leaves out what lies past the end of a list, which nothing reads.
    lists = {name for name, spec in TABLES.items() if spec.count and not spec.is_by_row}
    ours, theirs = twin.tables.own_bytes(), original.tables.own_bytes()
    assert {name for name in ours if ours[name] != theirs[name]} <= lists
    return game


def test_going_on_from_a_snapshot_of_any_tick_changes_no_later_hash():
    game = play_beside_a_chain_of_snapshots(seed=4, ticks=300)
    assert game.tally["script faults"] and game.tally["summons"] and game.tally["mobs in parties"]


# Each of these spoils a game in one way.
