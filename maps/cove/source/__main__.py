"""Draws the cove's pictures, lays out its map and synthesises its sounds.

Run `python -m maps.cove.source` from the repository's root. It overwrites those files.
"""

from pathlib import Path

from maps.cove.source import figures, island, props, sounds, terrain

COVE = Path(__file__).resolve().parents[1]

for name, picture in {"terrain": terrain.sheet(), **props.pictures(), **figures.sheets()}.items():
    picture.save(COVE / "art" / f"{name}.png", optimize=True)
island.write(COVE)
sounds.write(COVE / "sounds")
