"""Measures the cost of a checkpoint of the crowd world.

    python -m benchmarks.checkpoint [MOBS]

First 1,000 players walk and fight. Then little changes: the players are idle, and 50,000 piles are
added. Each checkpoint is also saved to a real PostgreSQL, to measure its write-ahead log. Sizes and
times in the save thread are means, so they include the saves that write a new base.
"""

import random
import statistics
import sys
import time
from contextlib import closing
from functools import partial

import numpy as np

from benchmarks.measurement import print_columns, world_folder
from harness.crowd_world import SIZE, world
from harness.postgres import find_programs, private_postgres
from protocol.commands import read_request
from server.persistence.queries.checkpoint_deltas import CheckpointEncoder
from server.persistence.queries.save_batch import SaveBatch
from server.persistence.store import Store
from server.sim.characters.capture import CapturedEntity
from server.sim.data.character import Character
from server.sim.data.inputs import Join, PlayerCommand
from server.sim.saves.checkpoints import take_checkpoint
from server.sim.saves.salvage import _restore_pile
from server.sim.template.zone_template import bake_world, check_world
from server.sim.zone.instance import ZoneInstance
from teem.common.engine import prepare_kernels
from world.core.roles import Role
from world.entities.dirty_flags import DIRTY

PLAYERS, PILES = 1000, 50_000
WARM_TICKS = 700  # as far into play as the crowd benchmark ends
SAMPLES = 30


def play(zone, rng, ticks):
    """Run ticks in which each player sends two commands a second, as under `teem load`.

    Half of the commands are attacks.
    """
    bodies, entities = np.asarray(zone.tables.bodies), np.asarray(zone.tables.entities)
    for _ in range(ticks):
        mobs = np.flatnonzero((entities["role"] == Role.MOB) & (entities["handle"] != 0))
        xs, ys, orders = bodies["x"][mobs], bodies["y"][mobs], []
        for character, (row, _) in rng.sample(list(zone.players.items()), PLAYERS // 10):
            x, y = bodies[row][["x", "y"]].item()
            request = (
                "move_to",
                {"x": x + rng.uniform(-11, 11), "y": y + rng.uniform(-11, 11)},
            )
            if rng.random() < 0.5 and len(near := mobs[abs(xs - x) + abs(ys - y) < 20]):
                request = "attack", {"target": int(entities["id"][rng.choice(near)])}
            orders.append(PlayerCommand(character, 0, read_request(*request)))
        zone.step(orders)


def measure(zone, rows, advance, postgres):
    """Return a checkpoint's times and sizes.

    Ten ticks pass before each sample, as on a server, so that the CPU's caches are as cold.
    """
    rng, encoder, samples = random.Random(0), CheckpointEncoder(), []
    sessions = [(row, rng.randbytes(32), 0, rng.getrandbits(62), 0) for row in rows]
    with closing(Store(postgres.new_database())) as store:
        for _ in range(1 + SAMPLES):
            advance(10)
            began = time.thread_time()
            finish = take_checkpoint(zone, rows)
            copied = time.thread_time()
            base, delta = encoder.encode(checkpoint := finish() | {"sessions": sessions})
            times = 1000 * (copied - began), 1000 * (time.thread_time() - copied)
            before = log_bytes(postgres)
            store.commit(SaveBatch({}, {}, {"plain": checkpoint}, {}, None))
            sizes = len(base or b"") + len(delta), 2 * (log_bytes(postgres) - before)
            samples.append((*times, *(each / 1000 for each in sizes)))
    in_the_tick, *others = zip(*samples[1:], strict=True)  # the first of all is a base
    figures = statistics.median(in_the_tick), *map(statistics.mean, others)
    names = "ms_in_the_tick", "ms_in_the_thread", "kB", "kB_of_WAL_a_second"
    return {name: round(each, 2) for name, each in zip(names, figures, strict=True)}


def log_bytes(postgres):
    return int(postgres.rows("SELECT pg_current_wal_insert_lsn() - '0/0'")[0][0])


def zone_with_players(content):
    with world_folder(content) as folder:
        zone = ZoneInstance(bake_world(check_world(folder))[0], 1, 0)
    zone.step([Join(2 * number + 1, f"p{number}") for number in range(PLAYERS)])
    return zone, [each.row for each in zone.players.values()]


def busy(mobs, postgres):
    zone, rows = zone_with_players(world(mobs))
    advance = partial(play, zone, random.Random(0))
    advance(WARM_TICKS)
    found = {"guests": measure(zone, [], advance, postgres)}
    found["accounts"] = measure(zone, rows, advance, postgres)
    np.asarray(zone.tables.dirty)[:5000] |= DIRTY
    return found | {"and 5,000 mobs": measure(zone, rows, advance, postgres)}


def idle(postgres):
    content, rng = world(0) | {"items": {"coin": {"lasts": 3600}}}, random.Random(0)
    content["zones"]["plain"]["max_drops"] = PILES
    zone, rows = zone_with_players(content)

    def advance(ticks):
        for _ in range(ticks):
            zone.step([])

    found = {"idle accounts": measure(zone, rows, advance, postgres)}
    for _ in range(PILES):
        at = rng.uniform(0, SIZE), rng.uniform(0, SIZE)
        pile = CapturedEntity(0, 0, 3600, Character(items={"coin": 1}, at=at))
        assert not _restore_pile(zone, pile, {"owner": 0, "dropper": 0}).items
    return found | {"50,000 piles": measure(zone, rows, advance, postgres)}


def main(mobs):
    with private_postgres(find_programs()) as postgres:
        print_columns(busy(mobs, postgres) | idle(postgres))


if __name__ == "__main__":
    prepare_kernels()
    main(int(sys.argv[1]) if sys.argv[1:] else 50_000)
