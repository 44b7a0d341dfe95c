"""The crowd benchmark: `teem serve` on the crowd world, under `teem load` from another process.

CPU is that of the whole server process, user and system, over the time when all players are in.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

import psutil
from prometheus_client.parser import text_string_to_metric_families

TEEM = [sys.executable, "-m", "teem"]
WARM_UP_SECONDS = 5
JOIN_SECONDS = 120


def scrape(port):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"http://127.0.0.1:{port}/metrics") as response:
        families = text_string_to_metric_families(response.read().decode())
    return {
        sample.name + "".join(sample.labels.values()): sample.value
        for family in families
        for sample in family.samples
    }


def sample(port, process):
    cpu = process.cpu_times()
    return {**scrape(port), "cpu": cpu.user + cpu.system, "time": time.monotonic()}


def pin(process, which):
    """Give the server and the players a core each, where the system allows it."""
    if hasattr(os, "sched_setaffinity"):
        cores = sorted(os.sched_getaffinity(0))
        os.sched_setaffinity(process.pid, {cores[which % len(cores)]})


def p99_bound_ms(change):
    """The upper edge of the histogram's bucket that holds the 99th percentile."""
    prefix = "teem_tick_seconds_bucket"
    edges = sorted((float(k.removeprefix(prefix)), n) for k, n in change.items() if prefix in k)
    return next(1000 * edge for edge, count in edges if count >= 0.99 * edges[-1][1])


def measure(server, players, seconds, steer):
    began = time.monotonic()
    listening = next(
        filter(None, (re.search(r"ws://\S+:(\d+)/ws", x) for x in server.stderr)), None
    )
    if not listening:
        sys.exit("the server did not start")
    start_seconds = time.monotonic() - began
    port, process = listening[1], psutil.Process(server.pid)
    options = ["--players", str(players), "--seconds", str(WARM_UP_SECONDS + seconds + 1), "--json"]
    options += ["--steer"] * steer
    with subprocess.Popen([*TEEM, "load", listening[0], *options], stdout=subprocess.PIPE) as load:
        pin(load, 1)
        while scrape(port)["teem_players"] < players:
            if load.poll() is not None or time.monotonic() > began + JOIN_SECONDS:
                load.terminate()
                sys.exit(f"the players did not all join: {load.stdout.read().decode()}")
            time.sleep(0.1)
        time.sleep(WARM_UP_SECONDS)
        before = sample(port, process)
        time.sleep(seconds)
        after = sample(port, process)
        report = json.load(load.stdout)
    change = {name: after[name] - before[name] for name in before}
    ticks = change["teem_ticks_total"]
    return {
        "mobs_alive": int(after["teem_mobs_awake"]),
        "players": int(after["teem_players"]),
        "start_seconds": round(start_seconds, 1),
        "tick_hz": round(ticks / change["time"], 2),
        "cpu_ms_per_tick": round(1000 * change["cpu"] / ticks, 2),
        "tick_ms_mean": round(1000 * change["teem_tick_seconds_sum"] / ticks, 2),
        "tick_ms_p99_under": p99_bound_ms(change),
        "overruns": int(change["teem_tick_overruns_total"]),
        "thoughts_per_second": round(change["teem_thoughts_total"] / change["time"]),
        "routes_per_second": round(change["teem_routes_total"] / change["time"]),
        "worst_route_wait_ticks": int(after["teem_route_wait_max_ticks"]),
        "memory_mb": round(process.memory_info().rss / 1e6),
        **{
            k: report[k] for k in ("latency_p99_ms", "bytes_per_player_second", "desyncs", "errors")
        },
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mobs", type=int, default=10_000)
    parser.add_argument("--players", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--steer", action="store_true", help="ten steering commands a second each")
    args = parser.parse_args()
    subprocess.run([*TEEM, "compile"], check=True)
    with tempfile.TemporaryDirectory() as world, tempfile.TemporaryDirectory() as data:
        maker = Path(__file__).with_name("crowd_world.py")
        subprocess.run([sys.executable, maker, str(args.mobs), world], check=True)
        command = [*TEEM, "serve", world, "--host", "127.0.0.1", "--port", "0", "--seed", "1"]
        command += ["--db", str(Path(data, "crowd.db"))]
        with subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        ) as server:
            try:
                pin(server, 0)
                result = measure(server, args.players, args.seconds, args.steer)
            finally:
                server.terminate()
    for name, value in result.items():
        print(f"{name:<26}{value}")


if __name__ == "__main__":
    main()
