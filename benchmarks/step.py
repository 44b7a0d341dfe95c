"""Where a step's time goes, on the crowd world with no players: step.py [MOBS ...]"""

import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from server.step import zone as step
from server.step.blueprint import bake_world, check_world
from world.compiled import load_kernels

PHASES = "run_timers", "perceive", "think", "run_tasks", "settle"
WARM_UP_TICKS, TICKS = 200, 600
spent = Counter()


def timed(name, phase):
    def run(tables):
        began = time.process_time()
        phase(tables)
        spent[name] += time.process_time() - began

    return run


def measure(mobs):
    with tempfile.TemporaryDirectory() as world:
        maker = Path(__file__).with_name("crowd_world.py")
        subprocess.run([sys.executable, maker, mobs, world], check=True)
        zone = step.RunningZone(bake_world(check_world(Path(world)))[0], 1, seed=1)
    for _ in range(WARM_UP_TICKS):
        zone.step()
    spent.clear()
    began = time.process_time()
    for _ in range(TICKS):
        zone.step()
    whole = time.process_time() - began
    return [1000 * seconds / TICKS for seconds in (whole, *map(spent.get, PHASES))]


load_kernels(lambda: print("compiling", file=sys.stderr))
for name in PHASES:
    setattr(step, name, timed(name, getattr(step, name)))
print("".join(f"{name:>14}" for name in ("mobs", "ms a tick", *PHASES)))
for mobs in sys.argv[1:] or ("10000", "50000", "100000"):
    print(f"{mobs:>14}" + "".join(f"{figure:14.2f}" for figure in measure(mobs)))
