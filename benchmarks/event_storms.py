"""Measures a tick's CPU time while 1,000 mobs answer each event with another.

python -m benchmarks.event_storms
"""

import time

from benchmarks.measurement import print_columns, world_folder
from server.sim.realm import new_zone
from server.sim.template.zone_template import bake_world, check_world
from server.zones.host import ZoneHost
from world.jit import load_kernels

MOBS, TICKS = 1000, 200
# The event that each mob answers, and its answer, which also sets the storm off.
STORMS = {
    "signal": ("signal(go)", "signal(go)"),
    "signal each": ("signal(go)", "signal(go, each(mobs))"),
    "say": ("heard", 'say("What?")'),
    "whisper each": ("heard", 'whisper(each(mobs), "What?")'),
    "noise": ("noise", "make_noise(20)"),
}


def world(event, answer):
    rules = [{"event": event, "do": answer}, {"when": "idle", "once": True, "do": answer}]
    spawn = {"mob": "echo", "at": [30, 20], "spread": 8, "count": MOBS}
    return {
        "format": 1,
        "mobs": {"echo": {"brain": "echo", "hearing": 5}},
        "brains": {"echo": {"rules": rules}},
        "zones": {"field": {"map": {"size": [60, 40]}, "entry": [25, 20], "spawns": [spawn]}},
    }


def measure(event, answer):
    """Return the mean and worst tick times, with one player who sees the crowd."""
    with world_folder(world(event, answer)) as folder:
        host = ZoneHost(new_zone(bake_world(check_world(folder))[0], 1))
    host.join(1, "watcher", lambda frame: None)
    times = []
    for _ in range(TICKS):
        began = time.process_time()
        host.tick()
        times.append(1000 * (time.process_time() - began))
    return {"mean_ms": round(sum(times) / TICKS, 1), "worst_ms": round(max(times), 1)}


if __name__ == "__main__":
    load_kernels()
    print_columns({name: measure(*storm) for name, storm in STORMS.items()})
