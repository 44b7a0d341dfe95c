"""`teem simulate`."""

import time

from server.step.realm import Realm
from teem.cli.worlds import load_world


def simulate_world(world: str, ticks: int, seed: int) -> dict[str, object]:
    realm = Realm(load_world(world), seed)
    began = time.perf_counter()
    for _ in range(ticks):
        for zone in realm.zones:
            zone.step()
    seconds = time.perf_counter() - began
    return {
        "ticks": ticks,
        "mobs": realm.total("mobs"),
        "thoughts": realm.total("thoughts"),
        "routes": realm.total("routes"),
        "ms_per_tick": round(1000 * seconds / ticks, 4) if ticks else 0.0,
        "state_hash": realm.state_hash(),
    }
