"""Logging what scripts raise, so that one that fails for a whole crowd does not flood the log."""

import logging
from collections import Counter
from pathlib import Path

from world.faults import Fault

QUIET_SECONDS = 10  # after a line of a script has been reported

log = logging.getLogger("teem")


class ScriptLog:
    def __init__(self) -> None:
        self._quiet_until: dict[tuple[Path, int | None], float] = {}
        self._unreported: Counter[tuple[Path, int | None]] = Counter()

    def add(self, faults: list[Fault], now: float) -> None:
        for fault in faults:
            place = fault.file, fault.line
            if now < self._quiet_until.get(place, now):
                self._unreported[place] += 1
                continue
            more = self._unreported.pop(place, 0)
            log.error(
                "%s%s",
                fault,
                f" (and {more} more since the last report)" if more else "",
                extra={"event": "script_error"},
            )
            self._quiet_until[place] = now + QUIET_SECONDS
