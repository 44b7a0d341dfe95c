"""Moving AI grids (`.map`). Cell (x, y) is the square from (x, y) to (x + 1, y + 1)."""

import re
from pathlib import Path

import shapely
from shapely.geometry.base import BaseGeometry

from world.faults import Fault, WorldError, read_file

MAX_SIDE = 4096
MAX_RUNS = 100_000  # unbroken stretches of free cells, over all rows

_HEADER = re.compile(
    r"\s*type\s+\w+\s+height\s+(\d{1,9})\s+width\s+(\d{1,9})\s+map[ \t]*\n\s*", re.IGNORECASE
)
_FREE = re.compile(r"[.GS]+")
_UNKNOWN = re.compile(r"[^.GS@OTW]")


def read_grid(file: Path) -> tuple[BaseGeometry, BaseGeometry]:
    """The map's outline, and its walkable ground."""
    try:
        text = "\n".join(read_file(file).decode("utf-8-sig").splitlines())
    except UnicodeDecodeError:
        raise WorldError(Fault(file, None, "is not text in UTF-8")) from None
    header = _HEADER.match(text)
    if not header:
        expected = "the four lines `type octile`, `height N`, `width N` and `map`"
        raise WorldError(Fault(file, 1, f"a grid starts with {expected}"))
    height, width = int(header[1]), int(header[2])
    if max(height, width) > MAX_SIDE:
        raise WorldError(Fault(file, 2, f"a grid has at most {MAX_SIDE} cells a side"))
    rows = [row.strip() for row in text[header.end() :].rstrip().split("\n")]
    for line, row in enumerate(rows, start=header[0].count("\n") + 1):
        if stray := _UNKNOWN.search(row):
            known = "'.', 'G' and 'S' are free; '@', 'O', 'T' and 'W' block"
            raise WorldError(Fault(file, line, f"unknown cell {stray[0]!r}: {known}"))
        if len(row) != width:
            raise WorldError(Fault(file, line, f"this row has {len(row)} cells, not {width}"))
    if len(rows) != height:
        raise WorldError(Fault(file, 2, f"the height is {height}, but {len(rows)} rows follow"))
    if sum(len(_FREE.findall(row)) for row in rows) > MAX_RUNS:
        raise WorldError(Fault(file, None, f"has more than {MAX_RUNS:,} stretches of free cells"))
    runs = [
        shapely.box(run.start(), y, run.end(), y + 1)
        for y, row in enumerate(rows)
        for run in _FREE.finditer(row)
    ]
    return shapely.box(0, 0, width, height), shapely.union_all(runs).simplify(0)
