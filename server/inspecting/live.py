"""A running server, as a show."""

from typing import Any

from server.inspecting.shows import Show
from server.step.inputs import Input, Report
from server.step.zone import RunningZone
from server.ticking import Ticker
from server.timing import TickTimes

MAX_FAULT_CHARS = 4000  # they go with every frame


class Live(Show):
    def __init__(self, ticker: Ticker, times: TickTimes, is_for_development: bool) -> None:
        super().__init__()
        self._ticker, self.times = ticker, times
        self.can_pace = self.can_meddle = is_for_development
        ticker.ticked.connect(self.note_tick)

    @property
    def zones(self) -> list[RunningZone]:
        return self._ticker.realm.zones

    def status(self) -> dict[str, Any]:
        faults = self._ticker.reload_faults
        failure = faults and f"Not reloaded; the old content stays:\n{faults[:MAX_FAULT_CHARS]}"
        return {"paused": self._ticker.is_paused, "speed": self._ticker.speed, "failure": failure}

    def pace(self, is_paused: bool, speed: float | None = None) -> None:
        self._ticker.set_pace(is_paused, speed or self._ticker.speed)

    async def step(self, ticks: int) -> None:
        if ticks < 0:
            raise ValueError("only a recording can go back")
        self.pace(True)
        for _ in range(ticks):
            await self._ticker.next_reports()
            if self.breaks.hit:
                return

    async def give(self, zone: int, given: Input) -> Report:
        """It applies at the next tick, as a player's command does, and is recorded like one."""
        self._ticker.hosts[zone].add_input(given)
        return (await self._ticker.next_reports())[zone]
