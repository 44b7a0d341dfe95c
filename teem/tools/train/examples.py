"""The file of training examples: CSV in UTF-8, with a header and one line for each example.

Two optional columns are Teem's own: `format`, and `run`, which is the same for all examples from
one run of a scenario. An empty cell is a number that was unknown.
"""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from world.core.values import MAX_AMOUNT
from world.parsing.diagnostics import Diagnostic, WorldError, unknown_name
from world.parsing.files import MAX_FILE_BYTES, read_file

FORMAT = 1
MAX_EXAMPLES = 200_000
MIN_EXAMPLES = 10
HELD_OUT = 5  # one in this many is held out for testing

_TRUTHS = {"true": 1.0, "false": 0.0, "": math.nan}
Numbers = NDArray[np.float64]


@dataclass(frozen=True)
class ExampleFile:
    file: Path
    columns: dict[str, list[str]]
    lines: list[int]

    def fault(self, message: str, index: int | None = None) -> WorldError:
        return WorldError(
            Diagnostic(self.file, None if index is None else self.lines[index], message)
        )

    def texts(self, name: str) -> list[str]:
        if name.casefold() not in self.columns:
            raise self.fault(unknown_name("column", name, self.columns))
        return self.columns[name.casefold()]

    def numbers(self, name: str) -> Numbers:
        found = []
        for index, text in enumerate(self.texts(name)):
            try:
                found.append(_TRUTHS[text.lower()] if text.lower() in _TRUTHS else float(text))
            except ValueError:
                raise self.fault(
                    f"{name}: {text!r:.40} is no number, true or false", index
                ) from None
        return np.clip(found, -MAX_AMOUNT, MAX_AMOUNT)

    def held_out(self) -> NDArray[np.bool_]:
        """Return a mask of the examples that are held out for testing.

        Whole runs are held out, since consecutive decisions are much alike. With too few runs, the
        last fifth of the examples is held out.
        """
        runs = self.columns.get("run", [""])
        numbers = {run: number for number, run in enumerate(dict.fromkeys(runs))}
        if len(numbers) >= HELD_OUT:
            return np.array([numbers[run] % HELD_OUT == HELD_OUT - 1 for run in runs])
        return np.arange(len(self.lines)) >= len(self.lines) * (HELD_OUT - 1) / HELD_OUT


def read_examples(file: Path) -> ExampleFile:
    """Read and check a file of examples. Raises `WorldError`."""
    (_, header), *rows = _read_rows(file) or [(1, [])]
    while header and not header[-1]:
        header.pop()
    header = [name.casefold() for name in header]
    if len(header) < 2 and rows:
        raise WorldError(
            Diagnostic(file, 1, "should begin with a header that names two or more columns")
        )
    if twice := [name for name in header if header.count(name) > 1]:
        raise WorldError(Diagnostic(file, 1, f"has two columns called {twice[0]!r}"))
    if not MIN_EXAMPLES <= len(rows) <= MAX_EXAMPLES:
        limits = f"should have from {MIN_EXAMPLES} to {MAX_EXAMPLES:,}"
        raise WorldError(Diagnostic(file, None, f"has {len(rows):,} examples, and {limits}"))
    for line, cells in rows:
        if len(cells) < len(header) or any(cells[len(header) :]):
            raise WorldError(
                Diagnostic(file, line, f"has {len(cells)} cells, and the header {len(header)}")
            )
    columns = {name: [cells[n] for _, cells in rows] for n, name in enumerate(header)}
    if others := set(columns.pop("format", [])) - {str(FORMAT), f"{FORMAT}.0", ""}:
        problem = f"has format {min(others)!r:.20}; this Teem reads examples of format {FORMAT}"
        raise WorldError(Diagnostic(file, None, problem))
    return ExampleFile(file, columns, [line for line, _ in rows])


def _read_rows(file: Path) -> list[tuple[int, list[str]]]:
    try:
        text = read_file(file).decode("utf-8-sig")
        mark = max(",;\t", key=text.lstrip().partition("\n")[0].count)
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=mark, skipinitialspace=True)
        rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except UnicodeDecodeError:
        raise WorldError(
            Diagnostic(file, None, "is not UTF-8; save it as CSV in that encoding")
        ) from None
    except csv.Error as error:
        raise WorldError(Diagnostic(file, reader.line_num, f"is not CSV: {error}")) from None
    return [each for each in rows if any(each[1])]


def format_csv(
    columns: Sequence[str], rows: Iterable[tuple[str, dict[str, Any]]]
) -> tuple[bytes, int]:
    """Format as many rows of (run, fields) as fit in one file. Return the CSV and that count."""
    data, count = bytearray(_line(["format", "run", *columns])), 0
    for run, fields in rows:
        line = _line([FORMAT, run, *map(fields.get, columns)])
        if count == MAX_EXAMPLES or len(data) + len(line) > MAX_FILE_BYTES:
            break
        data += line
        count += 1
    return bytes(data), count


def _line(values: list[Any]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(map(_cell, values))
    return text.getvalue().encode()


def _cell(value: Any) -> str:
    if isinstance(value, str):  # a spreadsheet must not take what a player said for a formula
        return "'" * value.lstrip().startswith(tuple("=+-@")) + value
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else f"{value:.7g}"
