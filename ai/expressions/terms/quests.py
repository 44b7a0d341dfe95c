"""The terms that keep a player's quest rules from costing anything until a quest is taken."""

from ai.core.vocabulary import WordFlag, term
from ai.core.zone import AiZone
from world.agents.variables import variable_slot
from world.content.resolved.engine_variables import QUEST_COUNT, WATCHED_QUEST_COUNT
from world.core.constants import NONE
from world.core.values import ValueType, string_id
from world.jit import compiled

_COUNT, _WATCHED = string_id(QUEST_COUNT), string_id(WATCHED_QUEST_COUNT)


@compiled
def _read(zone: AiZone, row: int, name: int) -> float:
    slot = variable_slot(zone, row, name)
    return 0.0 if slot == NONE else zone.variables[slot, row]


@term(ValueType.NUMBER, WordFlag.SHADOWABLE)
def quests_taken(zone: AiZone, row: int, _: float, __: float) -> float:
    """How many quests are in the player's log."""
    return _read(zone, row, _COUNT)


@term(ValueType.NUMBER, WordFlag.SHADOWABLE)
def quests_watched(zone: AiZone, row: int, _: float, __: float) -> float:
    """How many of the player's quests are at a step with `escort`, `until` or `fails_when`."""
    return _read(zone, row, _WATCHED)


@term(ValueType.ENTITY, WordFlag.SHADOWABLE)
def speaker(zone: AiZone, row: int, _: float, __: float) -> float:
    """The entity that the player has come to talk to, for the event `talked`."""
    return zone.scratch.context.detail
