"""Rescales a zone's times for a new `tick_rate`."""

import numpy as np

from world.core.constants import NEVER
from world.state.fields import Holds
from world.state.zone import TABLES, Zone


def rescale_ticks(zone: Zone, factor: float) -> None:
    """Multiply every time by `factor`. The clock is scaled too, so delays keep their seconds."""
    for spec in TABLES.values():
        whole = spec.ever_used(zone)
        for field in (field for field, mark in spec.marks if mark is Holds.TICKS):
            column = whole[field] if field else whole
            scaled = column * factor
            if column.dtype.kind == "i":  # 0 means "not yet", so no other tick may round to it
                scaled = np.maximum(np.rint(scaled), 1)
            is_a_time = (column > 0) & (column < NEVER // 2)
            np.copyto(column, scaled, "unsafe", is_a_time)
