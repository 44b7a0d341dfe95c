"""Bots cross and trade while processes fail: python -m benchmarks.chaos [CROSSINGS] [--seed N]

Three zones have a process each, and a fourth process stands by for all. One fault follows another:
`kill -9`, SIGSTOP or a clean restart, of a zone's holder, PostgreSQL or NATS; or a failover to a
streaming replica, which is either synchronous or up to 3 s behind. Whatever ends is started again,
as a container runtime would.

Five times a second, the database must have each character in one zone, and just the items that
there were. At the end the bots must see the same, and none may have been lost on the way.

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
    parser = argparse.ArgumentParser(description=__doc__.partition(":")[0])
    parser.add_argument("crossings", type=int, nargs="?", default=1000)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        private_postgres(find_programs(), is_durable=True) as postgres,
        LocalCluster(postgres, Path(folder)) as rig,
    ):
        outcome = asyncio.run(run(rig, given.crossings, given.seed))
    print(f"{outcome.crossings} crossings; commands accepted: {dict(outcome.commands)}")
    print(f"{outcome.faults.total()} faults: {dict(sorted(outcome.faults.items()))}")
    print(f"{outcome.takeovers} takeovers, {outcome.reconnections} reconnections")
    print(f"{outcome.logged['handing_back']} zones were handed back")
    print(
        f"after lost saves, a process wrote them again {outcome.logged['database_rewound']} times,"
        f" and stopped {outcome.logged['outdated']} times"
    )
    print(
        f"{outcome.audits} audits; {len(outcome.wrongs)} things wrong",
        *outcome.wrongs[:40],
        sep="\n",
    )
    sys.exit(bool(outcome.wrongs))


if __name__ == "__main__":
    main()
