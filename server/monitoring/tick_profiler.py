"""The cost of ticks: wall time by phase, and work by brain."""

import time
from collections import defaultdict, deque
from collections.abc import Iterable

from server.sim.zone.instance import ZoneInstance

TICKS_KEPT = 400


class TickProfiler:
    def __init__(self) -> None:
        self.totals = defaultdict[str, float](float)  # seconds, by phase
        # Recent ticks, each with its seconds by phase.
        self.history = deque[tuple[int, dict[str, float]]](maxlen=TICKS_KEPT)
        self._phases: dict[str, float] = {}
        self._lap_began = 0.0

    def begin_tick(self) -> None:
        self._lap_began = time.perf_counter()

    def lap(self, phase: str) -> None:
        began, self._lap_began = self._lap_began, time.perf_counter()
        self.add(phase, self._lap_began - began)

    def add(self, phase: str, seconds: float) -> None:
        """Add time to a phase. Work done between two ticks counts towards the next tick."""
        self.totals[phase] += seconds
        self._phases[phase] = self._phases.get(phase, 0.0) + seconds

    def end_tick(self, tick: int) -> None:
        self.history.append((tick, self._phases))
        self._phases = {}


def work_by_brain(zones: Iterable[ZoneInstance], field: str) -> dict[str, int]:
    """Sum one field of `ai.core.scratch.BrainCost` by brain name.

    The totals run from when each zone was created or last reloaded.
    """
    totals = defaultdict[str, int](int)
    for zone in zones:
        brain_costs = zone.tables.scratch.brain_costs[field].tolist()
        for entry, cost in zip(zone.template.roster, brain_costs, strict=True):
            if cost or entry.brain:
                totals[entry.brain.name if entry.brain else entry.name] += cost
    return totals
