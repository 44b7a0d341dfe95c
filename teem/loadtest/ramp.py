"""A capacity test: the load rises in steps until the server exceeds a limit."""

from collections.abc import Callable
from dataclasses import dataclass

from teem.loadtest.run import LoadRun
from teem.loadtest.stats import Figures, find_warnings, format_summary

SHARE_OF_TICK_RATE = 0.95
SETTLING_SHARE = 0.2  # the wait between joining and measuring, as a share of a step's time


@dataclass(frozen=True)
class Ramp:
    step: int  # players added at each step
    max_players: int
    seconds: float  # how long each step is measured
    max_latency_ms: float
    min_tick_hz: float | None  # None means nearly the world's tick rate

    async def climb(self, run: LoadRun, log: Callable[[str], None]) -> Figures:
        """Run the ramp, and return the figures of the last step that passed, or else of the first.

        Incidents, such as errors and desyncs, are counted over the whole run.
        """
        steps: list[Figures] = []
        for players in (*range(self.step, self.max_players, self.step), self.max_players):
            step = await self._run_step(run, players)
            if run.is_over and steps:
                break
            step["broke"] = "it was interrupted" if run.is_over else step["broke"]
            steps.append(step)
            log(f"{format_summary(step)}: {step['broke'] or 'held'}")
            if step["broke"]:
                break
        incidents = await run.end()
        held, broke = [each for each in steps if not each["broke"]], steps[-1]["broke"]
        shown = {name: each for name, each in (held or steps)[-1].items() if name != "broke"}
        end = (
            "it was interrupted"
            if run.is_over
            else f"no bound broke up to {self.max_players} players"
        )
        return (
            shown
            | incidents
            | {
                "capacity": held[-1]["players"] if held else 0,
                "stopped": f"at {steps[-1]['players']} players, {broke}" if broke else end,
                "bounds": {"max_latency_ms": self.max_latency_ms, "min_tick_hz": self._min_hz(run)},
                "warnings": find_warnings(steps[-1]),
                "steps": steps,
            }
        )

    async def _run_step(self, run: LoadRun, players: int) -> Figures:
        """Measure one step. A slow step is measured twice, so one hiccup does not end the ramp."""
        before = run.stats
        await run.grow_to(players)
        for _ in range(2):
            await run.wait(SETTLING_SHARE * self.seconds)
            step = await run.measure(self.seconds) | (run.stats - before).incidents()
            step["broke"] = self._broken_bound(step, self._min_hz(run))
            if not step["broke"] or step["errors"] or run.is_over:
                break
        return step

    def _min_hz(self, run: LoadRun) -> float:
        if self.min_tick_hz is not None:
            return self.min_tick_hz
        totals = run.stats.totals
        return round(SHARE_OF_TICK_RATE * totals["tick_rates"] / max(totals["joined"], 1), 2)

    def _broken_bound(self, step: Figures, min_hz: float) -> str | None:
        if step["errors"]:
            kinds = (f"{kind} ({count})" for kind, count in step["error_kinds"].items())
            return f"there were errors: {', '.join(kinds)}"
        if step["tick_hz"] < min_hz:
            return f"the tick rate was {step['tick_hz']:g} Hz, under {min_hz:g}"
        if (latency := step["latency_p99_ms"] or 0) > self.max_latency_ms:
            return f"the p99 latency was {latency:g} ms, over {self.max_latency_ms:g}"
        return None
