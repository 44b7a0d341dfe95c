"""Bots change zones and trade while a cluster's processes fail.

    python -m benchmarks.chaos [CROSSINGS] [--seed N]

Three zones have a process each, and a fourth process is the standby for all. Faults come one after
another: `kill -9`, SIGSTOP or a clean restart of a zone's holder, PostgreSQL or NATS; or a failover
to a streaming replica, which is either synchronous or up to 3 s behind. Any process that exits is
restarted, as a container runtime would do. The run lasts for CROSSINGS zone transfers.

The bots also use the bank, mail, a guild's vault and the market, and pairs of them race for one
listing, or for all of an item in the vault. Items in containers and records are counted too.

Five times a second, the database must have each character in one zone, and exactly the items that
there were at the start. At the end the bots must see the same, and every bot must still be there.

The seed decides the faults and what the bots try, but not how the processes interleave.
"""

import argparse
import asyncio
import sys
import tempfile
from pathlib import Path

from harness.chaos import run
from harness.cluster import LocalCluster
from harness.postgres import find_programs, private_postgres


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("crossings", type=int, nargs="?", default=1000)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        private_postgres(find_programs(), is_durable=True) as postgres,
        LocalCluster(postgres, Path(folder)) as cluster,
    ):
        report = asyncio.run(run(cluster, args.crossings, args.seed))
    print(
        f"{report.crossings} crossings; commands accepted: {dict(sorted(report.commands.items()))}"
    )
    print(f"{report.faults.total()} faults: {dict(sorted(report.faults.items()))}")
    print(f"{report.takeovers} takeovers, {report.reconnections} reconnections")
    print(f"{report.logged['handing_back']} zones were handed back")
    print(
        f"after lost saves, a process wrote them again {report.logged['database_rewound']} times,"
        f" and stopped {report.logged['outdated']} times"
    )
    print(
        f"{report.audits} audits; {len(report.errors)} things wrong",
        *report.errors[:40],
        sep="\n",
    )
    sys.exit(bool(report.errors))


if __name__ == "__main__":
    main()
