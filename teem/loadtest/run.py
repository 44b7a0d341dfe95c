"""One load run: players join, play for a time, and leave."""

import asyncio
import multiprocessing
import os
import signal
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from teem.loadtest.stats import Figures, LoadStats, find_warnings, format_summary
from teem.loadtest.swarm import Swarm, SwarmConfig
from teem.loadtest.swarm_process import SwarmProcess

POLL_SECONDS = 0.1  # between checks of how many players have joined
MAX_SAMPLES = 600  # the most samples that a steady run keeps for its plots

ShowProgress = Callable[[float, str], None]  # called each second with the share done and a status


class LoadRun:
    def __init__(
        self, config: SwarmConfig, subprocesses: Sequence[SwarmProcess], show: ShowProgress
    ) -> None:
        """Players are divided between this process and `subprocesses`. A signal ends the run."""
        self._swarms: list[Swarm | SwarmProcess] = [Swarm(config), *subprocesses]
        self._show, self._over, self._asked = show, asyncio.Event(), 0
        self.stats = LoadStats()  # at the last count
        self.samples: list[Figures] = []  # intervals of the last measurement; `at` is the end time
        self._loop, self._was_signalled = asyncio.get_running_loop(), False
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, self._interrupt)

    @property
    def is_over(self) -> bool:
        return self._over.is_set()

    async def run_steady(self, players: int, seconds: float) -> Figures:
        join_seconds = await self.grow_to(players)
        figures = await self.measure(seconds)
        added = {"join_seconds": join_seconds, "warnings": find_warnings(figures)}
        return figures | await self.end() | added

    async def grow_to(self, players: int) -> float:
        """Add players up to this total. Return the seconds until all had joined or failed to."""
        began = shown = time.monotonic()
        for index, swarm in enumerate(self._swarms):
            await swarm.add(range(self._asked + index, players, len(self._swarms)))
        self._asked = players
        while (await self._count()).totals["tried"] < players and await self.wait(POLL_SECONDS):
            if time.monotonic() > shown + 1:
                shown = time.monotonic()
                self._show(0, f"joining: {self.stats.totals['joined']} of {players}")
        return round(time.monotonic() - began, 1)

    async def measure(self, seconds: float) -> Figures:
        first = marked = await self._count()
        began = marked_at = time.monotonic()
        players, self.samples = first.totals["joined"], []
        while True:
            playing = players - self.stats.totals["gone"]
            goes_on = playing and await self.wait(min(began + seconds - time.monotonic(), 1))
            stats, now = await self._count(), time.monotonic()
            figures = (stats - first).figures(players, now - began)
            if now - marked_at > max(seconds / MAX_SAMPLES, 0.5):
                sample = (stats - marked).figures(players, now - marked_at)
                self.samples.append(sample | {"at": now - began})
                marked, marked_at = stats, now
            if not goes_on or now > began + seconds - 0.01:
                return figures
            present = {"players": players - stats.totals["gone"], "errors": stats.errors.total()}
            self._show(
                (now - began) / seconds, f"{now - began:.0f} s: {format_summary(figures | present)}"
            )

    async def end(self) -> Figures:
        """Stop the players. Return the whole run's incidents, including joining and leaving."""
        ended = await asyncio.gather(*(each.end() for each in self._swarms))
        return sum(ended, LoadStats()).incidents()

    async def wait(self, seconds: float) -> bool:
        """Sleep, and return False if the run has been interrupted."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._over.wait(), seconds)
        return not self.is_over

    def _interrupt(self, number: int, _: object) -> None:
        """Handle a signal directly, since a user's behaviour may be blocking the event loop."""
        if self._was_signalled or self._loop.is_closed():
            for each in multiprocessing.active_children():
                each.kill()
            os._exit(128 + number)
        self._was_signalled = True
        os.write(2, b"\nending; Ctrl-C again quits at once\n")
        self._loop.call_soon_threadsafe(self._over.set)

    async def _count(self) -> LoadStats:
        self.stats = sum(
            await asyncio.gather(*(each.count() for each in self._swarms)), LoadStats()
        )
        return self.stats
