"""Shared by the benchmarks: a server on one core, its players on another, and their figures.

CPU time is that of the whole server process, user and system, with all its threads.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path
from urllib.request import Request

import psutil
from prometheus_client.parser import text_string_to_metric_families

from teem.client.local_token import find_local_server

TEEM = [sys.executable, "-m", "teem"]
WARM_UP_SECONDS = 5
JOIN_SECONDS = 120


def pin(process, which):
    """Pin a process to a core, where the system allows it."""
    if hasattr(os, "sched_setaffinity"):
        cores = sorted(os.sched_getaffinity(0))
        os.sched_setaffinity(process.pid, {cores[which % len(cores)]})


@contextmanager
def world_folder(world):
    """Write a world's data to a temporary folder, and yield that.

    A world's name is yielded as is.
    """
    if isinstance(world, str):
        yield world
        return
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "world.yaml").write_text(json.dumps(world, indent=1))
        yield Path(folder)


@contextmanager
def served(world, *options):
    """Serve a world with default settings and a new SQLite database, and yield a `Server`.

    Its files go in `Server.data`.
    """
    subprocess.run([*TEEM, "compile"], check=True)
    with world_folder(world) as folder, tempfile.TemporaryDirectory() as data:
        command = [*TEEM, "serve", folder, "--port", "0", "--seed", "1", "--db", "crowd.db"]
        log, began = Path(data, "log"), time.monotonic()
        with (
            log.open("w") as stream,
            subprocess.Popen(
                [*command, *options], cwd=data, stdout=stream, stderr=stream
            ) as process,
        ):
            try:
                pin(process, 0)
                while not (link := re.search(r"\S+:(\d+)/inspect\S+\n", log.read_text())):
                    if process.poll() is not None:
                        sys.exit(f"the server did not start:\n{log.read_text()}")
                    time.sleep(0.05)
                yield Server(process.pid, link, Path(data), time.monotonic() - began)
            finally:
                process.terminate()


class Server:
    def __init__(self, pid, link, data, start_seconds):
        self.process, self.data, self.start_seconds = psutil.Process(pid), data, start_seconds
        self.inspector, self._address = link[0].strip(), f"127.0.0.1:{link[1]}"
        self.url = f"ws://{self._address}/ws"
        self.joined_at = {}  # by number of joins: the seconds until the log had that many

    def sample(self):
        """Return every metric's value, with the process's CPU time and memory, and the time."""
        text = fetch_metrics(self._address)
        cpu, memory = self.process.cpu_times(), self.process.memory_info().rss
        return {"cpu": cpu.user + cpu.system, "memory": memory, "time": time.monotonic()} | {
            sample.name + "".join(sample.labels.values()): sample.value
            for family in text_string_to_metric_families(text)
            for sample in family.samples
        }

    def over(self, seconds):
        """Wait for `seconds`, and return the figures for that period."""
        before = self.sample()
        time.sleep(seconds)
        return figures(before, self.sample())

    @contextmanager
    def loaded(self, players, seconds, *options):
        """Run `teem load`, and enter the block once all its players have joined.

        Yield a dict, which is filled with the load's report when the block ends.
        """
        command = [*TEEM, "load", self.url, "--players", str(players), "--json"]
        command += ["--seconds", str(seconds), *options]
        pipe, report = subprocess.PIPE, {}
        with subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True) as load:
            pin(load, 1)
            self.joined_at.clear()
            try:
                self._wait_for(players, load)
                yield report
                report |= json.loads(load.communicate()[0])
            finally:
                load.terminate()

    def _wait_for(self, players, load):
        """Wait until the players have joined.

        This reads the log, because a scrape of the metrics costs the server some milliseconds.
        """
        began = first = time.monotonic()
        while True:
            joined, now = (self.data / "log").read_text().count(" joined"), time.monotonic()
            first = first if joined else now
            self.joined_at.setdefault(joined, now - first)
            if joined >= players:
                return
            if load.poll() is not None or now > began + JOIN_SECONDS:
                load.terminate()
                sys.exit(f"the players did not all join: {load.communicate()}")
            time.sleep(0.1)


def fetch_metrics(address):
    url, direct = f"http://{address}/metrics", urllib.request.ProxyHandler({})
    headers = {"Authorization": f"Bearer {find_local_server(url).token}"}
    with urllib.request.build_opener(direct).open(Request(url, None, headers)) as response:
        return response.read().decode()


def figures(before, after):
    """Return the rates and times between two samples."""
    change = {name: each - before.get(name, 0) for name, each in after.items()}
    ticks, seconds = change["teem_ticks_total"], change["time"]
    return {
        "mobs_alive": int(after["teem_mobs_awake"]),
        "players": int(after["teem_players"]),
        "tick_hz": round(ticks / seconds, 2),
        "cpu_ms_per_tick": round(1000 * change["cpu"] / ticks, 2),
        "tick_ms_mean": round(1000 * change["teem_tick_seconds_sum"] / ticks, 2),
        "tick_ms_p99_under": _bound_ms(change, "teem_tick_seconds", 0.99),
        "tick_ms_all_under": _bound_ms(change, "teem_tick_seconds", 1),
        "overruns": int(change["teem_tick_overruns_total"]),
        "thoughts_per_second": round(change["teem_thoughts_total"] / seconds),
        "thoughts_eased": int(change["teem_thoughts_eased_total"]),
        "ease_level": int(after["teem_ease_level"]),
        "routes_per_second": round(change["teem_routes_total"] / seconds),
        "worst_route_wait_ticks": int(after["teem_route_wait_max_ticks"]),
        "collections": int(change["teem_gc_seconds_count"]),
        "collections_ms_all_under": _bound_ms(change, "teem_gc_seconds", 1),
        "memory_mb": round(after["memory"] / 1e6),
    } | {
        f"ms_in_{name.removeprefix('teem_phase_seconds_total')}": round(1000 * each / ticks, 2)
        for name, each in change.items()
        if name.startswith("teem_phase_seconds_total")
    }


def client_figures(report):
    """Return the figures of `teem load`'s report that the benchmarks print."""
    names = "latency_p99_ms", "bytes_per_player_second", "generator_cpu", "desyncs", "errors"
    return {name: report[name] for name in names}


def print_columns(columns):
    """Print a table. `columns` maps each title to a dict of figures."""
    print(" " * 28 + "".join(f"{title:>16}" for title in columns))
    for name in dict.fromkeys(name for each in columns.values() for name in each):
        print(f"{name:<28}" + "".join(f"{each.get(name, '')!s:>16}" for each in columns.values()))


def _bound_ms(change, histogram, share):
    """Return the upper edge, in ms, of the histogram bucket that has the quantile `share`."""
    prefix = f"{histogram}_bucket"
    edges = sorted((float(k.removeprefix(prefix)), n) for k, n in change.items() if prefix in k)
    return next(1000 * edge for edge, count in edges if count >= share * edges[-1][1])
