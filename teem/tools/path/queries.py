"""Reads query files: lines of `sx sy gx gy [optimal]`, with or without a header."""

import csv
import math
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from world.parsing.diagnostics import Diagnostic, WorldError
from world.parsing.files import read_file

MAX_QUERIES = 100_000
ENDS = "sx", "sy", "gx", "gy"
OPTIMAL = "optimal", "euclid_centre", "length"  # column names; the first one present is used
FORM = "a query is `sx sy gx gy`, and may end in its optimal length"


class Queries(NamedTuple):
    lines: NDArray[np.int64]  # each query's line number
    starts: NDArray[np.float64]  # shape (n, 2)
    goals: NDArray[np.float64]
    optimal: NDArray[np.float64]  # NaN where the file gives none
    are_cells: bool


def read_queries(file: Path, cell: float | None = None) -> Queries:
    """Read a query file. For a grid map, `cell` is the side of a cell.

    On a grid map, if all coordinates are integers, they stand for the centres of cells.
    """
    rows = _rows(file)
    columns, width = [0, 1, 2, 3, 4], None
    if rows and not any(map(_is_number, rows[0][1])):
        line, header = rows.pop(0)
        columns, width = _columns(file, line, header), len(header)
    if not rows:
        raise WorldError(Diagnostic(file, None, f"has no queries; {FORM}"))
    if len(rows) > MAX_QUERIES:
        raise WorldError(Diagnostic(file, None, f"a file has at most {MAX_QUERIES:,} queries"))
    table = np.array([_numbers(file, line, fields, columns, width) for line, fields in rows])
    ends, are_cells = table[:, :4], False
    if cell and not (ends % 1).any():
        ends, are_cells = (ends + 0.5) * cell, True
        table[:, 4] *= cell
    lines = np.array([line for line, _ in rows])
    return Queries(lines, ends[:, :2], ends[:, 2:], table[:, 4], are_cells)


def _rows(file: Path) -> list[tuple[int, list[str]]]:
    """Split the file into fields. A line has one separator, so decimal commas stay intact."""
    try:
        text = read_file(file).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise WorldError(Diagnostic(file, None, "is not text in UTF-8")) from None
    rows = []
    for number, line in enumerate(text.splitlines(), start=1):
        separator = next((each for each in "\t;," if each in line.strip()), " ")
        try:
            fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
        except csv.Error as error:
            raise WorldError(Diagnostic(file, number, f"{error}; {FORM}")) from None
        fields = [each.strip() for each in fields]
        while fields and not fields[-1]:
            fields.pop()
        if fields and not re.match(r"\s*#(\s|$)", line):  # a spreadsheet's #N/A is no comment
            rows.append((number, fields))
        if len(rows) > MAX_QUERIES + 1:  # too many, even if one is a header
            break
    return rows


def _columns(file: Path, line: int, header: list[str]) -> list[int]:
    """Return the column indices of the start and goal, then of the optimal length if present."""
    names = [re.sub(r"[\s-]+", "_", each.lower()) for each in header]
    if any(names.count(each) != 1 for each in ENDS):
        problem = f"a header names each of the columns {', '.join(ENDS)} once"
        raise WorldError(Diagnostic(file, line, f"{problem}; start a remark with `# `"))
    return [names.index(each) for each in (*ENDS, *OPTIMAL) if each in names][:5]


def _numbers(
    file: Path, line: int, fields: list[str], columns: list[int], width: int | None
) -> list[float]:
    if not max(columns[:4]) < len(fields) <= (width or 5):
        expected = f"the header has {width}" if width else FORM
        raise WorldError(
            Diagnostic(file, line, f"this line has {len(fields)} columns, but {expected}")
        )
    texts = [fields[each] if each < len(fields) else "" for each in columns]
    texts = texts if texts[-1] else texts[:4]
    for text in texts:
        if not _is_number(text):
            hint = "; write decimals with a point" if re.fullmatch(r"-?\d+,\d+", text) else ""
            raise WorldError(Diagnostic(file, line, f"{text[:40]!r} is not a finite number{hint}"))
    return [*map(float, texts), math.nan][:5]


def _is_number(text: str) -> bool:
    try:
        return math.isfinite(float(text))
    except ValueError:
        return False
