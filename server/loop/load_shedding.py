"""When an overloaded server slows distant thinking; see `ai.lod.think_rate`.

The clock is read here alone: a zone is given its level as an input.
"""

import logging
from statistics import median

from ai.lod.think_rate import MAX_LOD_LEVEL

LATE_SHARE = 0.5  # of a second's ticks, which raises the level
CALM_SHARE = 0.85  # of the period, that the median tick may take in a calm second
CALM_SECONDS = 3  # in a row, which lower the level
MAX_CALM_SECONDS = 48  # to which those double, each time that lowering it proves a mistake

log = logging.getLogger("teem")


class LoadShedder:
    def __init__(self, tick_rate: int) -> None:
        self.level = 0
        self._tick_rate, self._ticks, self._late = tick_rate, list[float](), 0
        self._calm, self._calm_needed = 0, CALM_SECONDS
        self._on_trial = 0  # seconds left in which a rise would undo the last fall

    def on_tick(self, seconds: float, was_late: bool) -> None:
        """A hiccup makes a few ticks late, so it judges by a second's worth, and at least ten."""
        self._ticks.append(seconds)
        self._late += was_late
        if len(self._ticks) >= max(self._tick_rate, 10):
            is_calm = median(self._ticks) * self._tick_rate < CALM_SHARE
            self._adjust_level(self._late >= LATE_SHARE * len(self._ticks), is_calm)
            self._ticks, self._late = [], 0

    def _adjust_level(self, is_overloaded: bool, is_calm: bool) -> None:
        self._calm = self._calm + 1 if is_calm and not is_overloaded else 0
        was_on_trial, self._on_trial = self._on_trial > 0, max(self._on_trial - 1, 0)
        if is_overloaded and self.level < MAX_LOD_LEVEL:
            if was_on_trial:
                self._calm_needed, self._on_trial = min(2 * self._calm_needed, MAX_CALM_SECONDS), 0
            self._set_level(self.level + 1)
        elif was_on_trial and not self._on_trial:
            self._calm_needed = CALM_SECONDS
        if self.level and self._calm >= self._calm_needed:
            self._calm, self._on_trial = 0, CALM_SECONDS
            self._set_level(self.level - 1)

    def _set_level(self, level: int) -> None:
        facts = {"event": "eased", "ease": level}
        if level > self.level:
            log.warning("overloaded: easing to level %d of %d", level, MAX_LOD_LEVEL, extra=facts)
        else:
            log.info("recovering: easing back to level %d", level, extra=facts)
        self.level = level
