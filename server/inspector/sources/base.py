"""The interface of whatever is inspected: some zones, and control of their time."""

from abc import ABC, abstractmethod
from collections import deque
from typing import Any

from server.inspector.breakpoints import Breakpoints
from server.monitoring.tick_profiler import TickProfiler
from server.sim.data.inputs import StepInput
from server.sim.data.report import StepReport, TickReports
from server.sim.zone.instance import ZoneInstance

EVENT_TICKS = 40  # ticks of events kept, for a client that does not fetch a frame every tick


class InspectorSource(ABC):
    """Something to inspect. All its clients share its speed and its breakpoints.

    A method refuses a request by raising `ValueError`.
    """

    can_pace = True
    allows_gm_commands = False
    forgets = True  # drop a mob's traced decisions once no client has it picked
    times: TickProfiler

    def __init__(self) -> None:
        self.breakpoints = Breakpoints()
        self.client_count = 0
        self.events = deque[tuple[int, TickReports]](maxlen=EVENT_TICKS)

    @property
    @abstractmethod
    def zones(self) -> list[ZoneInstance]: ...

    @abstractmethod
    def status(self) -> dict[str, Any]:
        """Return the status for each frame, including `paused`, `speed` and `failure`."""

    @abstractmethod
    def pace(self, is_paused: bool, speed: float | None = None) -> None: ...

    @abstractmethod
    async def step(self, ticks: int) -> None:
        """Advance by some ticks, and then stay paused."""

    def about(self) -> dict[str, Any]:
        return {"canPace": self.can_pace, "allowsGmCommands": self.allows_gm_commands}

    def watch(self, zone: str, key: int) -> None:  # noqa: B027
        """Called when a client has picked an entity."""

    async def seek(self, tick: int) -> None:
        raise ValueError("only a recording can go to another tick")

    async def apply_input(self, zone: str, step_input: StepInput) -> StepReport:
        raise ValueError("a recording cannot be changed")

    def on_tick(self, reports: TickReports) -> None:
        if self.client_count:
            self.events.append((self.zones[0].tick, reports))
        if self.breakpoints.check(self.zones, reports):
            self.pace(True)
