"""Runs seeded gallery duels: two minimax and two greedy fighters, each against a brawler.

python -m benchmarks.duels [--duels 200]
"""

import argparse

from harness.duels import count_wins

KINDS = {
    "duellist": "searches up to 6 moves ahead",
    "stranger": "does so too, but must guess at cooldowns",
    "hothead": "takes the best single move",
    "brawler": "uses whatever is ready",
}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--duels", type=int, default=200)
    duels = parser.parse_args().duels
    for name, how in KINDS.items():
        print(f"{name:9} wins {count_wins(name, range(duels)):4} of {duels}: it {how}")
