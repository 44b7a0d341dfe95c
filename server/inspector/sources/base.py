"""What an inspector looks at: some zones, and the time in them."""

from abc import ABC, abstractmethod
from collections import deque
from typing import Any

import numpy as np
from numpy.typing import NDArray

from server.inspector.breakpoints import Breakpoints
from server.monitoring.tick_profiler import TickProfiler
from server.sim.data.inputs import StepInput
from server.sim.data.report import StepReport
from server.sim.zone.instance import ZoneInstance

EVENT_TICKS = 40  # kept for an inspector that looks less often than the zone ticks


class InspectorSource(ABC):
    """All its inspectors share its pace and its breaks. A method refuses by `ValueError`."""

    can_pace = True
    allows_gm_commands = False
    forgets = True  # a mob's decisions, once no inspector has it picked
    times: TickProfiler

    def __init__(self) -> None:
        self.breakpoints = Breakpoints()
        self.client_count = 0
        self.events = deque[tuple[int, list[NDArray[np.void]]]](maxlen=EVENT_TICKS)  # by zone

    @property
    @abstractmethod
    def zones(self) -> list[ZoneInstance]: ...

    @abstractmethod
    def status(self) -> dict[str, Any]:
        """With `paused`, `speed` and `failure`."""

    @abstractmethod
    def pace(self, is_paused: bool, speed: float | None = None) -> None: ...

    @abstractmethod
    async def step(self, ticks: int) -> None:
        """And then stay paused."""

    def about(self) -> dict[str, Any]:
        return {"canPace": self.can_pace, "canMeddle": self.allows_gm_commands}

    def watch(self, zone: int, key: int) -> None:  # noqa: B027
        """Told when an inspector has picked an entity."""

    async def seek(self, tick: int) -> None:
        raise ValueError("only a recording can go to another tick")

    async def apply_input(self, zone: int, given: StepInput) -> StepReport:
        raise ValueError("a recording cannot be changed")

    def on_tick(self, reports: list[StepReport]) -> None:
        if self.client_count:
            self.events.append((self.zones[0].tick, [each.outbound_events for each in reports]))
        if self.breakpoints.check(self.zones):
            self.pace(True)
