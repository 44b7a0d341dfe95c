"""Runs stress tests on the crowd world, each with its own server.

python -m benchmarks.stress [NAME ...] [--mobs N] [--players N]
"""

import argparse
import asyncio
import subprocess
import sys
import time

from benchmarks.measurement import (
    WARM_UP_SECONDS,
    client_figures,
    figures,
    pin,
    print_columns,
    served,
)
from harness.crowd_world import SIZE, world
from teem import Bot

SECONDS = 30
COURIERS, COURIERS_WAIT = 5000, 20  # the wait, in seconds, lets all players join first


def measure_steady_load(content, players, seconds, *options):
    with (
        served(content, *options) as server,
        server.loaded(players, WARM_UP_SECONDS + seconds + 1) as report,
    ):
        time.sleep(WARM_UP_SECONDS)
        measured = server.over(seconds)
    return measured | client_figures(report)


def spot(mobs, players):
    """Half the players, all entering at one point: with the default view, and the widest."""
    content = world(mobs)
    content["zones"]["plain"]["entry"] = [SIZE / 2, SIZE / 2]
    unbounded = content | {"view_limits": {"players": 1024, "others": 1024}}
    return {
        "one spot": measure_steady_load(content, players // 2, SECONDS),
        "all in view": measure_steady_load(unbounded, players // 2, SECONDS),
    }


def joins(mobs, players):
    """All players join at once. Measured from the first connection to the last welcome."""
    with served(world(mobs)) as server:
        time.sleep(2)  # for every mob to find its first route
        before = server.sample()
        with server.loaded(players, 1) as report:
            time.sleep(0.2)  # for the last player to enter the zone
            measured = figures(before, server.sample())
    return {"joining": measured | {name: report[name] for name in ("join_seconds", "errors")}}


def entry(mobs, players):
    """Twice the players join the meadow, where all enter at one point and stay near it."""
    with served("meadow") as server, server.loaded(2 * players - 1, SECONDS / 2) as report:
        half = min(at for joined, at in server.joined_at.items() if joined >= players)
        joining = {"first_half_seconds": half, "all_seconds": max(server.joined_at.values())}
        measured = server.over(SECONDS / 3)
        joining["last_one_seconds"] = asyncio.run(seconds_to_join(server.url))
    joining = {name: round(seconds, 2) for name, seconds in joining.items()}
    return {"at the entry": measured | joining | client_figures(report)}


async def seconds_to_join(url):
    """Return the time to a new client's first view, free of the load generator's own delays."""
    began = time.monotonic()
    async with Bot.connect(url, "the last"):
        return time.monotonic() - began


def routes(mobs, players):
    """A tenth of the mobs, from all over the map, set out for its far corners in the same tick."""
    couriers = min(COURIERS, mobs // 10)
    content = world(mobs - couriers)
    far = ", ".join(f"random(0, 99) + ({SIZE - 99} if {axis} < {SIZE / 2} else 0)" for axis in "xy")
    content["brains"]["courier"] = {"enter": f"wait({COURIERS_WAIT}); move_to({far})"}
    content["mobs"]["courier"] = {"speed": 4, "radius": 0.4, "brain": "courier"}
    spawn = {"mob": "courier", "at": "anywhere", "count": couriers}
    content["zones"]["plain"]["spawns"].append(spawn)
    with served(content, "--no-ease") as server, server.loaded(players, COURIERS_WAIT + 5):
        time.sleep(max(COURIERS_WAIT - 1 - server.sample()["teem_ticks_total"] / 20, 0))
        return {"long routes": server.over(7)}


def recording(mobs, players):
    """The server records a replay, for long enough to write three keyframes."""
    return {
        "recording": measure_steady_load(world(mobs), players, 3 * SECONDS, "--record", "crowd.rec")
    }


def minds(mobs, players):
    """About twice the AI that a core can run, few players: without load shedding, and with."""
    content = world(8 * mobs)
    for brain in content["brains"].values():
        brain["think_every"] = 0.05
    return {
        "not eased": measure_steady_load(content, players // 50, SECONDS, "--no-ease"),
        "eased": measure_steady_load(content, players // 50, SECONDS),
    }


def rivals(mobs, players):
    """Busy processes leave the server about half the CPU that it needs, and then end."""
    with served(world(mobs)) as server, server.loaded(players, 2.5 * SECONDS):
        time.sleep(WARM_UP_SECONDS)
        columns = {"before": server.over(SECONDS / 3)}
        count = max(round(2 * 50 / columns["before"]["cpu_ms_per_tick"]) - 1, 1)
        busy = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(count)]
        try:
            for each in busy:
                pin(each, 0)
            columns[f"{count} rivals"] = server.over(SECONDS / 2)
        finally:
            for each in busy:
                each.kill()
                each.wait()
        ended = time.monotonic()
        while server.sample()["teem_ease_level"] and time.monotonic() < ended + SECONDS:
            time.sleep(1)
        recovered = {"seconds_to_level_0": round(time.monotonic() - ended)}
        return columns | {"after": server.over(SECONDS / 3) | recovered}


def main():
    workloads = {
        each.__name__: each for each in (spot, joins, entry, routes, recording, minds, rivals)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(workloads))
    parser.add_argument("--mobs", type=int, default=50_000)
    parser.add_argument("--players", type=int, default=1000)
    args = parser.parse_args()
    if unknown := set(args.names) - set(workloads):
        parser.error(f"there is no strain {unknown.pop()!r}")
    for name in args.names or workloads:
        print(f"\n{name}: {workloads[name].__doc__}", flush=True)
        print_columns(workloads[name](args.mobs, args.players))


if __name__ == "__main__":
    main()
