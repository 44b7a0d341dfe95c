"""What an action or a term is about: a handle, or one of two words that are read live."""

import math

from world.compiled import compiled
from world.entities import row_of
from world.zone import Zone

HOME = -1
TARGET = -2


@compiled
def subject_row(zone: Zone, row: int, subject: int) -> int:
    """The living entity that the subject now stands for, or NONE."""
    return row_of(zone, zone.minds[row].target if subject == TARGET else subject)


@compiled
def subject_place(zone: Zone, row: int, subject: int) -> tuple[float, float]:
    """Where it is; x is infinite if there is no such entity."""
    if subject == HOME:
        return zone.entities[row].home_x, zone.entities[row].home_y
    other = subject_row(zone, row, subject)
    return (math.inf, 0.0) if other < 0 else (zone.bodies[other].x, zone.bodies[other].y)
