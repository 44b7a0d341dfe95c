"""Time measured in ticks."""

import math

MOMENT = 1e-9  # in ticks; times closer than this count as equal


def seconds_to_ticks(seconds: float, tick_rate: int) -> int:
    """Convert to ticks, rounding up but ignoring float error: 0.15 s at 20 Hz is 3 ticks."""
    return math.ceil(seconds * tick_rate - 1e-9)
