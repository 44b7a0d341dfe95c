"""The values that a brain can ask for. A parameter that a term does not declare is 0."""

import math

from ai.perception import find_nearest_enemy
from ai.subjects import HOME, TARGET, subject_place, subject_row
from ai.vocabulary import Type, term
from ai.zone import ThinkingZone
from world.catalog import NONE
from world.chance import draw
from world.entities import NOBODY
from world.items import count_of
from world.vectors import length


@term(Type.TRUTH)
def idle(zone: ThinkingZone, row: int, _: float, __: float) -> float:
    """The task list is empty."""
    return zone.agendas[row].task_count == 0


@term(Type.TRUTH, entity=Type.ENTITY)
def exists(zone: ThinkingZone, row: int, entity: float, _: float) -> float:
    """There is such an entity, and it is alive."""
    return subject_row(zone, row, int(entity)) != NONE


@term(Type.TRUTH, item=Type.ITEM)
def has(zone: ThinkingZone, row: int, item: float, _: float) -> float:
    """The mob holds at least one."""
    return count_of(zone, row, int(item)) > 0


@term(Type.NUMBER)
def health(zone: ThinkingZone, row: int, _: float, __: float) -> float:
    """The mob's health."""
    return zone.entities[row].health


@term(Type.NUMBER)
def health_pct(zone: ThinkingZone, row: int, _: float, __: float) -> float:
    """The mob's health, from 0 to 100."""
    return 100 * zone.entities[row].health / zone.entities[row].max_health


@term(Type.NUMBER, place=Type.PLACE, other=(Type.PLACE, "self"))
def distance(zone: ThinkingZone, row: int, place: float, other: float) -> float:
    """In a straight line, between centres. Infinite if either does not exist."""
    x, y = subject_place(zone, row, int(place))
    other_x, other_y = subject_place(zone, row, int(other))
    return math.inf if math.isinf(x) else length(x - other_x, y - other_y)


@term(Type.NUMBER, low=Type.NUMBER, high=Type.NUMBER)
def random(zone: ThinkingZone, row: int, low: float, high: float) -> float:
    """A seeded random number between the two, not rounded."""
    return low + (high - low) * draw(zone, row)


@term(Type.ENTITY)
def self_(zone: ThinkingZone, row: int, _: float, __: float) -> float:
    """The mob itself."""
    return zone.entities[row].handle


@term(Type.ENTITY)
def target(zone: ThinkingZone, row: int, _: float, __: float) -> float:
    """Whom the threat table picks. A running task follows it when it changes."""
    return TARGET


@term(Type.ENTITY)
def source(zone: ThinkingZone, row: int, _: float, __: float) -> float:
    """Whom the rule's event is about."""
    return zone.program.thought.source


@term(Type.ENTITY)
def nearest_enemy(zone: ThinkingZone, row: int, _: float, __: float) -> float:
    """The nearest living enemy in sight."""
    thought = zone.program.thought
    if thought.nearest_enemy == NONE:
        enemy = find_nearest_enemy(zone, row, False)
        thought.nearest_enemy = NOBODY if enemy == NONE else zone.entities[enemy].handle
    return thought.nearest_enemy


@term(Type.PLACE)
def home(zone: ThinkingZone, row: int, _: float, __: float) -> float:
    """Where the mob spawned, or where it last left its patrol."""
    return HOME
