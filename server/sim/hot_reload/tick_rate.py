"""Carrying a zone's times over to a new `tick_rate`."""

import numpy as np

from world.core.constants import NEVER
from world.state.fields import Holds
from world.state.zone import TABLES, Zone


def rescale_ticks(zone: Zone, factor: float) -> None:
    """The clock goes with the rest, so whatever was some seconds away still is."""
    for spec in TABLES.values():
        whole = spec.ever_used(zone)
        for field in (field for field, mark in spec.marks if mark is Holds.TICKS):
            column = whole[field] if field else whole
            scaled = column * factor
            if (
                column.dtype.kind == "i"
            ):  # since 0 stands for "not yet", no other tick may become it
                scaled = np.maximum(np.rint(scaled), 1)
            is_a_time = (column > 0) & (column < NEVER // 2)
            np.copyto(column, scaled, "unsafe", is_a_time)
