"""Measures a cluster's zone transfers, takeovers and database load.

    python -m benchmarks.cluster [--players 1000] [--seconds 30]

The world is the meadow, for its characters, with two open plains before its own zones. Each plain
has a process and a standby. `teem load` plays in them, and PostgreSQL syncs its commits to disk.

1. The database's load with no players, and then with players who cannot yet change zones.
2. A reload adds portals, which the players wander into, and a few bots go back and forth. A
   transfer's time is from a bot's last frame of one zone to its first frame of the next.
3. The first plain's holder is killed, and then drained, a few times each.
"""

import argparse
import asyncio
import json
import shutil
import signal
import statistics
import tempfile
import time
from contextlib import AsyncExitStack, suppress
from itertools import product
from pathlib import Path

import psutil

from harness.cluster import LocalCluster, admin, eventually
from harness.postgres import find_programs, private_postgres
from harness.processes import metric, spawn_teem
from teem import Bot, Refused
from teem.common.engine import find_world

SIDE = 600
PORTALS_A_SIDE = 12
TRAVELLERS = 8
STOPS = 5


def write_world(folder, has_portals):
    """Write the meadow with two plains added. Each portal leads to a point beside its twin."""
    shutil.copytree(find_world("meadow"), folder, dirs_exist_ok=True)
    steps = [SIDE * (n + 0.5) / PORTALS_A_SIDE for n in range(PORTALS_A_SIDE)] * has_portals
    zones = ""
    for name, other in (("east", "west"), ("west", "east")):
        portals = [
            {"at": [x, y], "radius": 1.5, "to": other, "arrive": [x + 4, y]}
            for x, y in product(steps, steps)
        ]
        zone = {"map": {"size": [SIDE, SIDE]}, "entry": "anywhere", "portals": portals}
        zones += f"  {name}: {json.dumps(zone)}\n"
    text = (folder / "world.yaml").read_text()
    (folder / "world.yaml").write_text(text.replace("\nzones:\n", f"\nzones:\n{zones}"))


class TimedBot(Bot):
    """A bot that records each gap between two frames that spans a new connection."""

    def __init__(self, *args):
        super().__init__(*args)
        self.gaps, self._last = [], (time.monotonic(), self.welcome)

    def _handle_message(self, data):
        frames, is_in_step = self.frames, super()._handle_message(data)
        if self.frames > frames:
            if self.welcome is not self._last[1]:
                self.gaps.append(time.monotonic() - self._last[0])
            self._last = time.monotonic(), self.welcome
        return is_in_step


async def step_into_a_portal(bot):
    here = bot.zone
    nearest = min(
        bot.map["portals"], key=lambda e: abs(complex(*e["at"]) - complex(*bot.me.position))
    )
    with suppress(Refused, TimeoutError):
        await bot.move_to(*nearest["at"])
        await bot.until(lambda: bot.zone != here, 15)


async def to_and_fro(bot):
    while True:
        await step_into_a_portal(bot)


def totals(cluster, holders):
    """Return the running totals. The database's CPU time includes its children that have exited."""
    database_cpu = 0
    for each in cluster.postgres.processes():
        with suppress(psutil.NoSuchProcess):
            database_cpu += sum(each.cpu_times()[:4])
    ((commits, log),) = cluster.rows(
        "SELECT xact_commit, pg_current_wal_lsn() - '0/0' FROM pg_stat_database"
        " WHERE datname = current_database()"
    )
    return {
        "transactions": commits,
        "log_kB": int(log) / 1000,
        "database_cpu_ms": 1000 * database_cpu,
        "zones_cpu_ms": 1000
        * sum(sum(psutil.Process(n.process.pid).cpu_times()[:2]) for n in holders),
        "saves": sum(metric(each.port, "teem_save_seconds_count") for each in holders),
        "crossings": sum(metric(each.port, "teem_crossings_total") for each in holders),
        "ticks": sum(metric(each.port, "teem_ticks_total") for each in holders) / len(holders),
    }


async def print_rates(title, cluster, holders, seconds):
    before = totals(cluster, holders)
    await asyncio.sleep(seconds)
    after = totals(cluster, holders)
    text = ", ".join(f"{name} {(after[name] - before[name]) / seconds:.1f}" for name in after)
    print(f"{title}, a second: {text}", flush=True)


def spread(seconds):
    """Format the median, p99 and worst of some durations."""
    in_order = sorted(1000 * each for each in seconds)
    p99 = in_order[int(0.99 * (len(in_order) - 1) + 0.5)]
    return f"median {statistics.median(in_order):.0f} ms, p99 {p99:.0f}, worst {in_order[-1]:.0f}"


async def stop_east(cluster, pair, bots, number):
    """Send a signal to the east zone's holder, and restart it after the takeover.

    Return the seconds until the standby had saved under its own lease, and each bot's wait.
    """
    holder = next(each for each in pair if each.events("holding"))
    query = "SELECT epoch FROM leases WHERE zone = 'east' AND serial > 0"
    for bot in bots:
        bot.gaps.clear()
    ((epoch,),), began = cluster.rows(query), time.monotonic()
    holder.send_signal(number)
    standby = next(each for each in pair if each is not holder)
    await standby.logs("holding")
    await eventually(lambda: cluster.rows(query) == [(epoch + 1,)])
    took = time.monotonic() - began
    await eventually(lambda: all(each.gaps for each in bots), 60)
    await holder.ends()
    holder.start()
    await holder.logs("bus_connected")
    await asyncio.sleep(5)
    return took, [each.gaps[0] for each in bots]


async def run(cluster, players, seconds):
    write_world(cluster.world, has_portals=False)
    east, west = holders = await cluster.start_each("east", "west")
    standby, _ = await cluster.start_each("east", "west")
    await print_rates("nobody playing", cluster, holders, seconds / 2)
    options = "--players", players, "--seconds", 86_400, "--reconnect", "--json"
    with spawn_teem(["load", west.url, *options]) as load:
        try:
            await eventually(lambda: len(east.events("joined")) == players, 300)
            await print_rates(f"{players} players in one zone", cluster, holders, seconds)
            write_world(cluster.world, has_portals=True)
            assert (await admin(east, "reload"))[1].returncode == 0
            await print_rates("with portals", cluster, holders, seconds)
            async with AsyncExitStack() as stack:
                joining = (
                    TimedBot.connect(west.url, f"bot {n}", "secret") for n in range(TRAVELLERS)
                )
                bots = [await stack.enter_async_context(each) for each in joining]
                await measure_transfers(cluster, holders, bots, 2 * seconds)
                print("players:", cluster.rows("SELECT zone, count(*) FROM residents GROUP BY 1"))
                for title, number in (("kill -9", signal.SIGKILL), ("drain", signal.SIGTERM)):
                    stops = [
                        await stop_east(cluster, (east, standby), bots, number)
                        for _ in range(STOPS)
                    ]
                    print(
                        f"{title}, until the standby has saved: {spread(each for each, _ in stops)}"
                    )
                    print(f"{title}, a bot's wait: {spread(g for _, gaps in stops for g in gaps)}")
        finally:
            load.terminate()
            print(f"teem load: {(await asyncio.to_thread(load.communicate))[0]}")


async def measure_transfers(cluster, holders, bots, seconds):
    """Time the bots' zone transfers, and leave all the bots in the east zone."""
    walks = [asyncio.create_task(to_and_fro(each)) for each in bots]
    await print_rates("with the travellers too", cluster, holders, seconds)
    for each in walks:
        each.cancel()
    gaps = [gap for bot in bots for gap in bot.gaps]
    print(f"{len(gaps)} crossings: {spread(gaps)}", flush=True)
    await asyncio.sleep(2)
    for bot in bots:
        while bot.zone != "east":
            await step_into_a_portal(bot)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--players", type=int, default=1000)
    parser.add_argument("--seconds", type=float, default=30, help="for each measurement")
    args = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        private_postgres(find_programs(), is_durable=True) as postgres,
        LocalCluster(postgres, Path(folder)) as cluster,
    ):
        asyncio.run(run(cluster, args.players, args.seconds))


if __name__ == "__main__":
    main()
