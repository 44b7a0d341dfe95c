"""What a load run counts."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Tally:
    latencies: Counter[int] = field(default_factory=Counter)  # by tenths of a millisecond
    refusals: Counter[str] = field(default_factory=Counter)
    errors: Counter[str] = field(default_factory=Counter)

    def add_latency(self, seconds: float) -> None:
        self.latencies[round(seconds * 10_000)] += 1

    def latency_ms(self, percentile: float) -> float | None:
        """By nearest rank. None before any answer."""
        left = self.latencies.total() * percentile / 100
        for tenths, count in sorted(self.latencies.items()):
            left -= count
            if left <= 0:
                return tenths / 10
        return None
