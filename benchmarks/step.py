"""Measures a step of the crowd world with no players, by `teem simulate`, and each of its phases.

python -m benchmarks.step [MOBS ...]
"""

import json
import subprocess
import sys

from benchmarks.measurement import TEEM, print_columns, world_folder
from harness.crowd_world import world
from server.monitoring.tick_profiler import TickProfiler
from server.sim.template.zone_template import bake_world, check_world
from server.sim.zone.instance import ZoneInstance
from teem.common.engine import prepare_kernels

TICKS = 800


def measure(mobs):
    with world_folder(world(mobs)) as folder:
        command = [*TEEM, "simulate", folder, "--ticks", str(TICKS), "--json"]
        whole = json.loads(subprocess.check_output(command))["ms_per_tick"]
        zone, times = ZoneInstance(bake_world(check_world(folder))[0], 1, seed=0), TickProfiler()
    times.begin_tick()
    for _ in range(TICKS):
        zone.step(lap=times.lap)
    phases = {f"ms_in_{name}": round(1000 * each / TICKS, 2) for name, each in times.totals.items()}
    return {"ms_per_tick": round(whole, 2), "ns_per_mob": round(1e6 * whole / mobs)} | phases


if __name__ == "__main__":
    prepare_kernels()
    sizes = sys.argv[1:] or ("10000", "25000", "50000", "100000")
    print_columns({f"{mobs} mobs": measure(int(mobs)) for mobs in sizes})
