"""Arithmetic, chance, and the zone's counts."""

import numpy as np

from ai.core.vocabulary import term
from ai.core.zone import AiZone
from world.core.values import ValueType
from world.entities.random_rolls import roll


@term(ValueType.NUMBER, low=ValueType.NUMBER, high=ValueType.NUMBER)
def random(zone: AiZone, row: int, low: float, high: float) -> float:
    """A seeded random number between the two, not rounded."""
    return low + (high - low) * roll(zone, row)


@term(ValueType.TRUTH, share=ValueType.AMOUNT)
def chance(zone: AiZone, row: int, share: float, _: float) -> float:
    """True that share of the times it is asked, from 0 to 1."""
    return roll(zone, row) < share


@term(ValueType.NUMBER, a=ValueType.NUMBER, b=ValueType.NUMBER)
def min_(zone: AiZone, row: int, a: float, b: float) -> float:
    """The lesser."""
    return float(np.minimum(a, b))


@term(ValueType.NUMBER, a=ValueType.NUMBER, b=ValueType.NUMBER)
def max_(zone: AiZone, row: int, a: float, b: float) -> float:
    """The greater."""
    return float(np.maximum(a, b))


@term(ValueType.NUMBER, number=ValueType.NUMBER)
def abs_(zone: AiZone, row: int, number: float, _: float) -> float:
    """Without its sign."""
    return abs(number)


@term(ValueType.NUMBER, number=ValueType.NUMBER)
def floor(zone: AiZone, row: int, number: float, _: float) -> float:
    """Rounded down."""
    return float(np.floor(number))


@term(ValueType.NUMBER)
def time(zone: AiZone, row: int, _: float, __: float) -> float:
    """Seconds since the zone began."""
    return zone.clock.tick / zone.catalog.settings.tick_rate


@term(ValueType.NUMBER, kind=ValueType.KIND)
def kills(zone: AiZone, row: int, kind: float, _: float) -> float:
    """How many of that kind have died in the zone, since it began or since `forget_kills`."""
    total = 0
    for index in range(len(zone.deaths)):
        total += zone.deaths[index] if zone.catalog.kinds[index].name == kind else 0
    return total
