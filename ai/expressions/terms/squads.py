"""Terms for a mob's squad."""

from ai.core.vocabulary import WordFlag, term
from ai.core.zone import AiZone
from world.core.constants import NONE
from world.core.values import ValueType
from world.entities.handles import NOBODY
from world.entities.squad_membership import squad_in_range, squad_leader, squad_of

_SHADOWABLE_BODY = WordFlag.NEEDS_BODY | WordFlag.SHADOWABLE


@term(ValueType.ENTITY, _SHADOWABLE_BODY)
def squad(zone: AiZone, row: int, _: float, __: float) -> float:
    """This mob's squad, whose variables are its blackboard: `squad.alarm`.

    It is `nobody` while the mob is out of the squad's range.
    """
    own = squad_in_range(zone, row)
    return NOBODY if own == NONE else zone.entities[own].handle


@term(ValueType.TRUTH, _SHADOWABLE_BODY, role=ValueType.ROLE)
def has_role(zone: AiZone, row: int, role: float, _: float) -> float:
    """True if this mob has that role in its squad."""
    return (
        squad_of(zone, row) != NONE
        and zone.catalog.squad_slots[zone.entities[row].spawn_slot].role == role
    )


@term(ValueType.TRUTH, _SHADOWABLE_BODY)
def leads(zone: AiZone, row: int, _: float, __: float) -> float:
    """True if this mob is its squad's leader."""
    return squad_of(zone, row) != NONE and squad_leader(zone, squad_of(zone, row)) == row
