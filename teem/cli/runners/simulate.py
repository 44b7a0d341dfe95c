"""Runs `teem simulate`."""

import sys
import time
from collections import Counter

from server.sim.realm import Realm
from teem.cli.support.worlds import load_world
from world.parsing.diagnostics import MAX_DIAGNOSTICS_SHOWN, Diagnostic


def simulate_world(world: str, ticks: int, seed: int) -> dict[str, object]:
    realm = Realm(load_world(world), seed)
    errors: Counter[Diagnostic] = Counter()
    began = time.perf_counter()
    for _ in range(ticks):
        for zone in realm.zones:
            errors.update(zone.step().script_faults)
    seconds = time.perf_counter() - began
    for error, times in errors.most_common(MAX_DIAGNOSTICS_SHOWN):
        print(error, f"({times} times)" if times > 1 else "", file=sys.stderr)
    return {
        "ticks": ticks,
        "mobs": realm.total("mobs"),
        "thoughts": realm.total("thoughts"),
        "routes": realm.total("routes"),
        "ms_per_tick": round(1000 * seconds / ticks, 4) if ticks else 0.0,
        "state_hash": realm.state_hash(),
    }
