"""The reader for Moving AI grids (`.map`)."""

import re
from pathlib import Path

import numpy as np
import shapely

from world.maps.geometry.cell_masks import MAX_SIDE, mask_to_polygons
from world.maps.model.map_data import MapData
from world.parsing.diagnostics import Diagnostic, WorldError
from world.parsing.files import read_file

_HEADER = re.compile(
    r"\s*type\s+\w+\s+height\s+(\d{1,9})\s+width\s+(\d{1,9})\s+map[ \t]*\n\s*", re.IGNORECASE
)
_UNKNOWN = re.compile(r"[^.GS@OTW]")


def read_grid(file: Path) -> MapData:
    try:
        text = "\n".join(read_file(file).decode("utf-8-sig").splitlines())
    except UnicodeDecodeError:
        raise WorldError(Diagnostic(file, None, "is not text in UTF-8")) from None
    header = _HEADER.match(text)
    if not header:
        expected = "the four lines `type octile`, `height N`, `width N` and `map`"
        raise WorldError(Diagnostic(file, 1, f"a grid starts with {expected}"))
    height, width = int(header[1]), int(header[2])
    if max(height, width) > MAX_SIDE:
        raise WorldError(Diagnostic(file, 2, f"a grid has at most {MAX_SIDE} cells a side"))
    rows = [row.strip() for row in text[header.end() :].rstrip().split("\n")]
    for line, row in enumerate(rows, start=header[0].count("\n") + 1):
        if stray := _UNKNOWN.search(row):
            known = "'.', 'G' and 'S' are free; '@', 'O', 'T' and 'W' block"
            raise WorldError(Diagnostic(file, line, f"unknown cell {stray[0]!r}: {known}"))
        if len(row) != width:
            raise WorldError(Diagnostic(file, line, f"this row has {len(row)} cells, not {width}"))
    if len(rows) != height:
        raise WorldError(
            Diagnostic(file, 2, f"the height is {height}, but {len(rows)} rows follow")
        )
    letters = np.frombuffer("".join(rows).encode(), np.uint8).reshape(height, width)
    try:
        ground = mask_to_polygons(np.isin(letters, list(b".GS")))
    except ValueError as error:
        raise WorldError(Diagnostic(file, None, str(error))) from None
    return MapData(shapely.box(0, 0, width, height), ground)
