"""Logging the errors of scripts and rules, so that a whole crowd's do not flood the log."""

import logging
from collections import Counter
from pathlib import Path

from world.parsing.diagnostics import Diagnostic

QUIET_SECONDS = 10  # after a line has been reported

Place = tuple[Path, int | None, bool]  # a warning does not silence an error on its line

log = logging.getLogger("teem")


class ScriptErrorLog:
    def __init__(self) -> None:
        self._quiet_until: dict[Place, float] = {}
        self._unreported: Counter[Place] = Counter()

    def add(self, faults: list[Diagnostic], now: float) -> None:
        for fault in faults:
            place = fault.file, fault.line, fault.is_warning
            if now < self._quiet_until.get(place, now):
                self._unreported[place] += 1
                continue
            more = self._unreported.pop(place, 0)
            log.log(
                logging.WARNING if fault.is_warning else logging.ERROR,
                "%s%s",
                fault,
                f" (and {more} more since the last report)" if more else "",
                extra={"event": "script_error" if fault.file.suffix == ".py" else "rule_error"},
            )
            self._quiet_until[place] = now + QUIET_SECONDS
