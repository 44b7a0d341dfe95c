"""Logging errors in scripts and rules, rate-limited so that a crowd cannot flood the log."""

import logging
from collections import Counter
from pathlib import Path

from world.parsing.diagnostics import Diagnostic

QUIET_SECONDS = 10  # after an error on a source line has been logged

Location = tuple[
    Path, int | None, bool
]  # file, line, is_warning: a warning never silences an error

log = logging.getLogger("teem")


class ScriptErrorLog:
    def __init__(self) -> None:
        self._quiet_until: dict[Location, float] = {}
        self._unreported: Counter[Location] = Counter()

    def add(self, diagnostics: list[Diagnostic], now: float) -> None:
        for diagnostic in diagnostics:
            location = diagnostic.file, diagnostic.line, diagnostic.is_warning
            if now < self._quiet_until.get(location, now):
                self._unreported[location] += 1
                continue
            more = self._unreported.pop(location, 0)
            log.log(
                logging.WARNING if diagnostic.is_warning else logging.ERROR,
                "%s%s",
                diagnostic,
                f" (and {more} more since the last report)" if more else "",
                extra={
                    "event": "script_error" if diagnostic.file.suffix == ".py" else "rule_error"
                },
            )
            self._quiet_until[location] = now + QUIET_SECONDS
