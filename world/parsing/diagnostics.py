"""Errors and warnings about a designer's files, and hints for misspelt names."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

KeyPath = tuple[str | int, ...]  # the keys and list indices from the top of a document to a value

MAX_DIAGNOSTICS_SHOWN = 50


@dataclass(frozen=True)
class Diagnostic:
    file: Path
    line: int | None
    message: str

    @property
    def is_warning(self) -> bool:
        return self.message.startswith("warning: ")

    def __str__(self) -> str:
        place = str(self.file) if self.line is None else f"{self.file}:{self.line}"
        return f"{place}: {self.message}"


class WorldError(ValueError):
    """A world or a map cannot be used. The message has one diagnostic on each line."""

    def __init__(self, *faults: Diagnostic) -> None:
        self.faults = sorted(dict.fromkeys(faults), key=lambda fault: (fault.file, fault.line or 0))
        lines = [str(fault) for fault in self.faults[:MAX_DIAGNOSTICS_SHOWN]]
        if len(self.faults) > MAX_DIAGNOSTICS_SHOWN:
            lines.append(f"and {len(self.faults) - MAX_DIAGNOSTICS_SHOWN} more")
        super().__init__("\n".join(lines))


def unknown_name(what: str, name: str, known: Iterable[str], meant: str | None = None) -> str:
    """Return a message such as `unknown action 'atack'; did you mean 'attack'?`."""
    known = list(known)
    if hint := did_you_mean(meant if meant and meant in known else name, known):
        return f"unknown {what} {name!r}{hint}"
    if 0 < len(known) <= 12:
        return f"unknown {what} {name!r}; there are: {', '.join(known)}"
    return f"unknown {what} {name!r}"


def closest_name(name: str, known: Iterable[str]) -> str | None:
    return next(iter(difflib.get_close_matches(name.lower(), list(known), n=1)), None)


def did_you_mean(name: str, known: Iterable[str]) -> str:
    close = closest_name(name, known)
    return f"; did you mean {close!r}?" if close else ""
