"""Serves the crowd world under `teem load`, and optionally runs Colyseus at the same size.

python -m benchmarks.crowd [--mobs N] [--players N] [--seconds N] [--steer] [--peer]
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from benchmarks.measurement import WARM_UP_SECONDS, client_figures, figures, print_columns, served
from harness.crowd_world import world


def measure_teem(mobs, players, seconds, options):
    with (
        served(world(mobs)) as server,
        server.loaded(players, WARM_UP_SECONDS + seconds + 1, *options) as report,
    ):
        time.sleep(WARM_UP_SECONDS)
        first = last = server.sample()
        while (left := first["time"] + seconds - last["time"]) > 0:
            time.sleep(min(left, 60))
            last = server.sample()
            if seconds > 60:
                since, memory = last["time"] - first["time"], last["memory"] / 1e6
                print(f"after {since:.0f} s: {memory:.0f} MB", file=sys.stderr)
    started = {"start_seconds": round(server.start_seconds, 1)}
    return figures(first, last) | client_figures(report) | started


def measure_colyseus(mobs, players):
    """Return Colyseus's figures. Its mobs only walk, on an empty map. It may use both cores."""
    if not shutil.which("npm"):
        sys.exit("Colyseus needs Node and npm")
    script = Path(__file__).parent / "colyseus" / "run.sh"
    command, env = ["bash", script, str(players), str(mobs)], os.environ | {"SYNC": "path"}
    result = json.loads(subprocess.check_output(command, env=env))
    return {
        "mobs_alive": result["M"],
        "players": result["connected"],
        "tick_hz": result["hz"],
        "cpu_ms_per_tick": result["cpu_ms_per_tick"],
        "tick_ms_p99_under": result["wall_ms"]["p99"],
        "thoughts_per_second": 0,
        "routes_per_second": 0,
        "memory_mb": round(result["rss_mib"] * 2**20 / 1e6),
        "bytes_per_player_second": round(result["bytes_per_s_per_client"]),
    }


def machine_jitter():
    """Return the machine's own jitter: p99 over median, for fixed work that sweeps memory."""
    table, times = np.zeros(3_000_000), []
    for _ in range(400):
        began = time.perf_counter()
        for _ in range(8):
            table += 1
        times.append(time.perf_counter() - began)
        time.sleep(0.02)
    return np.percentile(times, 99) / np.median(times)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mobs", type=int, default=50_000)
    parser.add_argument("--players", type=int, default=1000)
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--steer", action="store_true", help="ten steering commands a second each")
    parser.add_argument("--peer", action="store_true", help="then run Colyseus")
    args = parser.parse_args()
    columns = {
        "Teem": measure_teem(args.mobs, args.players, args.seconds, ["--steer"] * args.steer)
    }
    if args.peer:
        columns["Colyseus"] = measure_colyseus(args.mobs, args.players)
    print_columns(columns)
    if args.peer:
        ours, theirs = (each["cpu_ms_per_tick"] for each in columns.values())
        print(f"Colyseus takes {theirs / ours:.2f} times Teem's CPU a tick")
        print(f"On this machine, the p99 of fixed work is {machine_jitter():.1f} times its median")


if __name__ == "__main__":
    main()
