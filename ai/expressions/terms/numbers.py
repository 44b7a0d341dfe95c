"""Terms for arithmetic, random numbers, and the zone's time and kill counts."""

import numpy as np

from ai.core.vocabulary import term
from ai.core.zone import AiZone
from world.core.values import ValueType
from world.entities.random_rolls import roll


@term(ValueType.NUMBER, low=ValueType.NUMBER, high=ValueType.NUMBER)
def random(zone: AiZone, row: int, low: float, high: float) -> float:
    """A seeded random number between `low` and `high`. It is not rounded."""
    return low + (high - low) * roll(zone, row)


@term(ValueType.TRUTH, share=ValueType.AMOUNT)
def chance(zone: AiZone, row: int, share: float, _: float) -> float:
    """True with the probability `share`, from 0 to 1. It is rolled again each time it is read."""
    return roll(zone, row) < share


@term(ValueType.NUMBER, a=ValueType.NUMBER, b=ValueType.NUMBER)
def min_(zone: AiZone, row: int, a: float, b: float) -> float:
    """The smaller of the two numbers."""
    return float(np.minimum(a, b))


@term(ValueType.NUMBER, a=ValueType.NUMBER, b=ValueType.NUMBER)
def max_(zone: AiZone, row: int, a: float, b: float) -> float:
    """The larger of the two numbers."""
    return float(np.maximum(a, b))


@term(ValueType.NUMBER, number=ValueType.NUMBER)
def abs_(zone: AiZone, row: int, number: float, _: float) -> float:
    """The absolute value of the number."""
    return abs(number)


@term(ValueType.NUMBER, number=ValueType.NUMBER)
def floor(zone: AiZone, row: int, number: float, _: float) -> float:
    """The number, rounded down."""
    return float(np.floor(number))


@term(ValueType.NUMBER)
def time(zone: AiZone, row: int, _: float, __: float) -> float:
    """The seconds since the zone started."""
    return zone.clock.tick / zone.catalog.settings.tick_rate


@term(ValueType.NUMBER, kind=ValueType.KIND)
def kills(zone: AiZone, row: int, kind: float, _: float) -> float:
    """How many of that kind have died in the zone, since it started or since `forget_kills`."""
    total = 0
    for index in range(len(zone.deaths)):
        total += zone.deaths[index] if zone.catalog.kinds[index].name == kind else 0
    return total
