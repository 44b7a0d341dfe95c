"""Terms for ages and populations."""

import math

from ai.core.vocabulary import WordFlag, term
from ai.core.zone import AiZone
from world.core.values import ValueType
from world.gameplay.population import count_population, is_living_kind
from world.gameplay.stats import base_value

_SHADOWABLE_BODY = WordFlag.SHADOWABLE | WordFlag.NEEDS_BODY


@term(ValueType.NUMBER, _SHADOWABLE_BODY)
def age(zone: AiZone, row: int, _: float, __: float) -> float:
    """This mob's age in seconds.

    It is 0 unless the mob has `needs`, `traits`, `lifespan` or `max_population`.
    """
    if not (len(zone.lives) and zone.lives[0, row].has_begun):
        return 0.0
    return (zone.clock.tick - zone.lives[0, row].born_at) / zone.catalog.settings.tick_rate


@term(ValueType.NUMBER, _SHADOWABLE_BODY)
def generation(zone: AiZone, row: int, _: float, __: float) -> float:
    """This mob's generation: one more than its parent's, or 0 if it was not bred."""
    return zone.lives[0, row].generation if len(zone.lives) else 0


@term(ValueType.NUMBER, WordFlag.SHADOWABLE, mob=ValueType.KIND)
def population(zone: AiZone, row: int, mob: float, _: float) -> float:
    """How many mobs of that kind, or piles of that item, the zone had when the tick began."""
    return count_population(zone, int(mob))


@term(ValueType.NUMBER, WordFlag.SHADOWABLE, mob=ValueType.KIND, stat=ValueType.VARIABLE)
def average(zone: AiZone, row: int, mob: float, stat: float) -> float:
    """The mean `base` value of a stat over the living mobs of that kind.

    It looks at every entity, so only a trigger or a scenario may use it.
    """
    total, count = 0.0, 0
    for other in range(zone.clock.rows_used):
        if is_living_kind(zone, other, int(mob)):
            total, count = total + base_value(zone, other, int(stat)), count + 1
    return total / count if count else math.nan
