"""A running server as an inspector source."""

from typing import Any

from server.inspector.sources.base import InspectorSource
from server.loop.tick_loop import TickLoop
from server.monitoring.tick_profiler import TickProfiler
from server.sim.data.inputs import StepInput
from server.sim.data.report import StepReport
from server.sim.zone.instance import ZoneInstance

MAX_ERROR_CHARS = 4000  # reload errors are sent with every frame


class LiveSource(InspectorSource):
    def __init__(self, tick_loop: TickLoop, times: TickProfiler, is_dev_mode: bool) -> None:
        super().__init__()
        self._tick_loop, self.times = tick_loop, times
        self.can_pace = self.allows_gm_commands = is_dev_mode
        tick_loop.ticked.connect(self.on_tick)

    @property
    def zones(self) -> list[ZoneInstance]:
        return self._tick_loop.realm.zones

    def status(self) -> dict[str, Any]:
        errors = self._tick_loop.reload_errors
        failure = errors and f"Not reloaded; the old content stays:\n{errors[:MAX_ERROR_CHARS]}"
        return {
            "paused": self._tick_loop.is_paused,
            "speed": self._tick_loop.speed,
            "failure": failure,
        }

    def pace(self, is_paused: bool, speed: float | None = None) -> None:
        self._tick_loop.set_pace(is_paused, speed or self._tick_loop.speed)

    async def step(self, ticks: int) -> None:
        if ticks < 0:
            raise ValueError("only a recording can go back")
        self.pace(True)
        for _ in range(ticks):
            await self._tick_loop.next_reports()
            if self.breakpoints.hit:
                return

    async def apply_input(self, zone: str, step_input: StepInput) -> StepReport:
        """Apply an input at the next tick. It is recorded like a player's command."""
        next(each for each in self._tick_loop.hosts if each.zone.key == zone).add_input(step_input)
        return (await self._tick_loop.next_reports())[zone]
