"""Scheduling ticks at a fixed rate."""

MAX_CATCH_UP = 2  # late ticks that may run back to back; older ones are skipped


class Pacer:
    """Schedules tick n at n periods after a fixed start, so no drift builds up.

    All times are in seconds.
    """

    def __init__(self, tick_rate: int) -> None:
        self.period = 1 / tick_rate
        self.overruns = 0  # ticks that ended after the next was due
        self.skipped = 0  # periods skipped; game time falls behind wall time by this many
        self.start(0.0)

    def start(self, now: float) -> None:
        self._start = now
        self._periods = 0

    def set_rate(self, ticks_a_second: float) -> None:
        """Change the tick rate, from the next tick on."""
        self.start(self.due)
        self.period = 1 / ticks_a_second

    @property
    def due(self) -> float:
        return self._start + self._periods * self.period

    def finish_tick(self, now: float) -> bool:
        """Schedule the next tick, and return whether the one just finished overran."""
        self._periods += 1
        if now <= self.due:
            return False
        self.overruns += 1
        given_up = max(int((now - self.due) / self.period) + 1 - MAX_CATCH_UP, 0)
        self._periods += given_up
        self.skipped += given_up
        return True

    def share_of_tick(self, now: float) -> float:
        """Return how much of the period before the next tick has passed, from 0 to 1."""
        return min(max(1 - (self.due - now) / self.period, 0.0), 1.0)
