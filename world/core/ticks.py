"""TODO."""

import math

MOMENT = 1e-9  # ticks; times closer than this are the same


def seconds_to_ticks(seconds: float, tick_rate: int) -> int:
    """Rounded up, but not on account of a float's last digit: 0.15 s at 20 Hz is 3 ticks."""
    return math.ceil(seconds * tick_rate - 1e-9)
