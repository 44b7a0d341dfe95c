"""The counters of a load run. Add them to combine processes; subtract them to get an interval."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

BUSY_SHARE = 0.85  # above this share of a core, the generator's own queue inflates the latency
LATE_MS = 25  # the same limit for the 99th percentile of the generator's timer lag

Figures = dict[str, Any]


@dataclass
class LoadStats:
    latencies: Counter[int] = field(default_factory=Counter)  # by tenths of a millisecond
    lags: Counter[int] = field(default_factory=Counter)  # the generator's timer lag, same unit
    refusals: Counter[str] = field(default_factory=Counter)
    errors: Counter[str] = field(default_factory=Counter)
    totals: Counter[str] = field(default_factory=Counter)  # see `Swarm.count`
    cpu: Counter[int] = field(default_factory=Counter)  # milliseconds, by process

    def __add__(self, other: "LoadStats") -> "LoadStats":
        return LoadStats(**{name: each + vars(other)[name] for name, each in vars(self).items()})

    def __sub__(self, other: "LoadStats") -> "LoadStats":
        return LoadStats(**{name: each - vars(other)[name] for name, each in vars(self).items()})

    def add_latency(self, seconds: float) -> None:
        self.latencies[round(seconds * 10_000)] += 1

    def add_lag(self, seconds: float) -> None:
        self.lags[round(seconds * 10_000)] += 1

    def latency_ms(self, percentile: float) -> float | None:
        """Return a latency percentile by nearest rank, or None before any answer."""
        return _percentile_ms(self.latencies, percentile)

    def figures(self, players: int, seconds: float) -> Figures:
        """Return the figures to report. Rates are averages per player."""
        seconds = max(seconds, 0.1)
        player_seconds = max(players, 1) * seconds
        return {
            "players": players,
            "seconds": round(seconds, 1),
            "tick_hz": round(self.totals["frames"] / player_seconds, 2),
            "bytes_per_player_second": round(self.totals["bytes_received"] / player_seconds),
            "generator_cpu": round(max(self.cpu.values(), default=0) / 1000 / seconds, 2),
            "generator_lag_p99_ms": _percentile_ms(self.lags, 99),
            "commands": self.latencies.total(),
            "latency_p50_ms": self.latency_ms(50),
            "latency_p99_ms": self.latency_ms(99),
            "refusals": dict(self.refusals),
            **self.incidents(),
        }

    def incidents(self) -> Figures:
        counted = "checksums", "desyncs", "crossings", "reconnections"
        return {
            **{name: self.totals[name] for name in counted},
            "errors": self.errors.total(),
            "error_kinds": dict(self.errors),
        }


def find_warnings(figures: Figures) -> list[str]:
    """Return reasons to doubt the figures, such as the generator being the bottleneck."""
    players, share, lag = (
        figures[n] or 0 for n in ("players", "generator_cpu", "generator_lag_p99_ms")
    )
    if share > BUSY_SHARE:
        cause, advice = f"used {share:.0%} of a core", "give it more --processes, with a core each"
    elif lag > LATE_MS:
        cause, advice = f"ran up to {lag:.0f} ms late", "give it more cores, or its own machine"
    elif players and not figures["commands"]:
        return ["no command was answered, so there is no latency; does the behaviour `await` any?"]
    else:
        return []
    return [
        f"at {players} players the load generator {cause}, "
        f"so the server may do better than these figures; {advice}"
    ]


def format_summary(figures: Figures) -> str:
    latency = figures["latency_p99_ms"]
    return (
        f"{figures['players']} players, {figures['tick_hz']:.1f} Hz, "
        f"p99 {'unknown' if latency is None else f'{latency:.0f} ms'}, "
        f"{figures['bytes_per_player_second']} B/s each, {figures['errors']} errors"
    )


def _percentile_ms(tenths: Counter[int], percentile: float) -> float | None:
    left = tenths.total() * percentile / 100
    for each, count in sorted(tenths.items()):
        left -= count
        if left <= 0:
            return each / 10
    return None
