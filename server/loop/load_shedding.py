"""Load shedding: deciding when an overloaded server makes distant mobs think less often.

Only this decision depends on the wall clock. A zone receives the level as an input to its step. See
`ai.lod.think_rate` for the effect.
"""

import logging
from statistics import median

from ai.lod.think_rate import MAX_LOD_LEVEL

LATE_SHARE = 0.5  # the level rises if this share of a second's ticks are late
CALM_SHARE = 0.85  # a second is calm if its median tick takes less than this share of the period
CALM_SECONDS = 3  # the level falls after this many calm seconds in a row
MAX_CALM_SECONDS = 48  # that wait doubles, up to this, whenever a fall has to be undone

log = logging.getLogger("teem")


class LoadShedder:
    def __init__(self, tick_rate: int) -> None:
        self.level = 0
        self._tick_rate, self._ticks, self._late = tick_rate, list[float](), 0
        self._calm, self._calm_needed = 0, CALM_SECONDS
        self._on_probation = 0  # seconds left in which a rise would undo the last fall

    def on_tick(self, seconds: float, was_late: bool) -> None:
        """Record a tick's duration, and adjust the level once a second's ticks are in.

        A brief stall makes a few ticks late, so at least ten ticks are judged together.
        """
        self._ticks.append(seconds)
        self._late += was_late
        if len(self._ticks) >= max(self._tick_rate, 10):
            is_calm = median(self._ticks) * self._tick_rate < CALM_SHARE
            self._adjust_level(self._late >= LATE_SHARE * len(self._ticks), is_calm)
            self._ticks, self._late = [], 0

    def _adjust_level(self, is_overloaded: bool, is_calm: bool) -> None:
        self._calm = self._calm + 1 if is_calm and not is_overloaded else 0
        was_on_probation, self._on_probation = (
            self._on_probation > 0,
            max(self._on_probation - 1, 0),
        )
        if is_overloaded and self.level < MAX_LOD_LEVEL:
            if was_on_probation:
                self._calm_needed, self._on_probation = (
                    min(2 * self._calm_needed, MAX_CALM_SECONDS),
                    0,
                )
            self._set_level(self.level + 1)
        elif was_on_probation and not self._on_probation:
            self._calm_needed = CALM_SECONDS
        if self.level and self._calm >= self._calm_needed:
            self._calm, self._on_probation = 0, CALM_SECONDS
            self._set_level(self.level - 1)

    def _set_level(self, level: int) -> None:
        facts = {"event": "eased", "ease": level}
        if level > self.level:
            log.warning(
                "overloaded: shedding load, at level %d of %d", level, MAX_LOD_LEVEL, extra=facts
            )
        else:
            log.info("recovering: load shedding is back at level %d", level, extra=facts)
        self.level = level
