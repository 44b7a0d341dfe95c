"""Where the tests find the project's files and their own data."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
CASES = ROOT / "tests/data/cases"  # small worlds that each reproduce one bug
WORLDS = ROOT / "tests/data/worlds"  # larger worlds that many tests share
STORED = ROOT / "tests/data/stored"  # databases and recordings that earlier versions wrote
GLADE = WORLDS / "glade"
