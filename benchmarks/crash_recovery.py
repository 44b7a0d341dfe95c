"""Kills a real server again and again while bots pass items around.

    python -m benchmarks.crash_recovery [KILLS] [--seed N] [--db URL]

They give, trade and drop them, and use the bank, mail, a guild's vault and the market. Pairs of
them race for one listing, or for all of an item in the vault.

After each `kill -9` the server starts again, with registration off, and every bot logs in. Then:

- Every account must exist.
- The bots, the ground, the banks, the letters, the vault and the market must hold exactly the items
  that they held before, and each item instance must have the same id.
- Each bot has counted upwards in a saved variable. No count may be lost that was confirmed more
  than a second before the kill.

The seed decides what the bots try and when the kills come, but not how the processes interleave.
"""

import argparse
import sys

from harness.crash_recovery import MAX_LOST_SECONDS, measure
from teem import Refused


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("kills", type=int, nargs="?", default=50)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--db", help="an empty database; by default, a temporary SQLite file")
    args = parser.parse_args()
    try:
        faults, losses, done = measure(args.kills, args.seed, args.db)
    except Refused as refusal:
        sys.exit(f"a bot was refused, so its account may be lost: {refusal}")
    worst = max(losses, default=0.0)
    print(f"{args.kills} kills; commands accepted: {dict(sorted(done.items()))}")
    print(f"no account lost; {len(faults)} kills copied or lost an item", *faults, sep="\n")
    print(f"progress lost: at most {worst:.2f} s")
    sys.exit(bool(faults) or worst > MAX_LOST_SECONDS)


if __name__ == "__main__":
    main()
