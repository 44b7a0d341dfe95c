"""Measures a step's time with mobs that flock, avoid each other or just walk, at one density.

python -m benchmarks.flocks [MOBS ...]
"""

import json
import math
import random
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from server.sim.template.zone_template import bake_world, check_world
from server.sim.zone.instance import ZoneInstance
from world.jit import load_kernels

AREA_OF_A_MOB, AREA_OF_A_ROCK = 16, 1600
WARM_UP_TICKS, TICKS, SAMPLED_TICKS = 400, 400, 40
WALKER = {"rules": [{"when": "idle", "do": "wander(15)"}]}
WORKLOADS = {
    "flock": ({"rules": [{"do": "flock(nobody)"}]}, {}),
    "give way": (WALKER, {"gives_way": True}),
    "walk": (WALKER, {}),
}


def build_zone(mobs, brain, keys):
    side, rng = math.sqrt(mobs * AREA_OF_A_MOB), random.Random(1)
    rocks = [
        {"rect": [rng.uniform(0, side), rng.uniform(0, side), 4, 4]}
        for _ in range(round(side * side / AREA_OF_A_ROCK))
    ]
    spawns = [{"mob": "bird", "at": "anywhere", "count": mobs}]
    world = {
        "mobs": {"bird": {"speed": 5, "faction": "birds", "brain": "bird", **keys}},
        "brains": {"bird": brain},
        "zones": {"sky": {"map": {"size": [side, side], "obstacles": rocks}, "spawns": spawns}},
    }
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "world.yaml").write_text(json.dumps(world, indent=1))
        return ZoneInstance(bake_world(check_world(Path(folder)))[0], 1, seed=1)


def measure(zone, mobs):
    for _ in range(WARM_UP_TICKS):
        zone.step()
    times = []
    for _ in range(TICKS):
        began = time.process_time()
        zone.step()
        times.append(1000 * (time.process_time() - began))
    legs = 0
    for _ in range(SAMPLED_TICKS):
        before = zone.tables.bodies["start"].copy()
        zone.step()
        legs += (zone.tables.bodies["start"] != before).sum()
    mean = np.mean(times)
    return mean, np.percentile(times, 99), 1000 * mean / mobs, 20 * legs / SAMPLED_TICKS / mobs


load_kernels()
print(
    "".join(f"{name:>14}" for name in ("", "mobs", "ms a tick", "p99", "µs a mob", "legs a second"))
)
for name, workload in WORKLOADS.items():
    for mobs in map(int, sys.argv[1:] or (2500, 10_000, 40_000)):
        figures = measure(build_zone(mobs, *workload), mobs)
        print(f"{name:>14}{mobs:>14}" + "".join(f"{figure:14.2f}" for figure in figures))
