"""What can be seen of a body."""

import math

from ai.core.subjects import LEADER, subject_position, subject_row
from ai.core.vocabulary import WordFlag, term
from ai.core.zone import AiZone
from ai.queries.reach import find_ability_slot
from world.core.constants import NONE
from world.core.roles import Role
from world.core.ticks import MOMENT
from world.core.values import ValueType
from world.entities.handles import kind_of
from world.gameplay.combat import is_out_of_combat
from world.gameplay.effects import effect_slot
from world.gameplay.factions import is_enemy_faction
from world.gameplay.parties import has_party
from world.gameplay.trades import trade_partner


@term(ValueType.TRUTH, entity=ValueType.PLACE)
def exists(zone: AiZone, row: int, entity: float, _: float) -> float:
    """There is such an entity, and it is alive; or there is such a place."""
    if entity < LEADER:
        return math.isfinite(subject_position(zone, row, int(entity))[0])
    return subject_row(zone, row, int(entity)) != NONE


@term(ValueType.TRUTH, WordFlag.NEEDS_BODY)
def alive(zone: AiZone, row: int, _: float, __: float) -> float:
    """It is alive: `target.alive` is `exists(target)`."""
    return zone.entities[row].handle != 0


@term(ValueType.KIND, WordFlag.NEEDS_BODY)
def kind(zone: AiZone, row: int, _: float, __: float) -> float:
    """Its name in `mobs`, or `player`, or a pile's item: `it.kind == wolf`."""
    return kind_of(zone, row).name


@term(ValueType.TEXT, WordFlag.NEEDS_BODY)
def name(zone: AiZone, row: int, _: float, __: float) -> float:
    """What players see it as."""
    return zone.relations[row].name


@term(ValueType.TRUTH, WordFlag.NEEDS_BODY)
def is_player(zone: AiZone, row: int, _: float, __: float) -> float:
    """It is a player."""
    return zone.entities[row].role == Role.PLAYER


@term(ValueType.NUMBER, WordFlag.NEEDS_BODY | WordFlag.ZERO_IF_DEAD)
def health(zone: AiZone, row: int, _: float, __: float) -> float:
    """Its health; 0 once it has died."""
    return zone.entities[row].health


@term(ValueType.NUMBER, WordFlag.NEEDS_BODY)
def max_health(zone: AiZone, row: int, _: float, __: float) -> float:
    """Its full health."""
    return zone.entities[row].max_health


@term(ValueType.NUMBER, WordFlag.NEEDS_BODY | WordFlag.ZERO_IF_DEAD)
def health_pct(zone: AiZone, row: int, _: float, __: float) -> float:
    """Its health, from 0 to 100."""
    return 100 * zone.entities[row].health / zone.entities[row].max_health


@term(ValueType.NUMBER, WordFlag.NEEDS_BODY)
def speed(zone: AiZone, row: int, _: float, __: float) -> float:
    """Its speed, with its effects and equipment."""
    return zone.entities[row].speed


@term(ValueType.TRUTH, WordFlag.NEEDS_BODY)
def moving(zone: AiZone, row: int, _: float, __: float) -> float:
    """It is walking."""
    body = zone.bodies[row]
    return abs(body.x - body.to_x) + abs(body.y - body.to_y) > MOMENT


@term(ValueType.TRUTH, WordFlag.NEEDS_BODY, effect=ValueType.EFFECT)
def has_effect(zone: AiZone, row: int, effect: float, _: float) -> float:
    """It bears that effect."""
    return effect_slot(zone, row, int(effect)) != NONE


@term(ValueType.TRUTH, WordFlag.NEEDS_BODY)
def stunned(zone: AiZone, row: int, _: float, __: float) -> float:
    """It bears an effect that stuns."""
    return zone.entities[row].stunned


@term(ValueType.TRUTH, WordFlag.NEEDS_BODY)
def casting(zone: AiZone, row: int, _: float, __: float) -> float:
    """It is in the middle of an ability's `cast_time`."""
    return zone.task_queues[row].casting


@term(ValueType.TRUTH, WordFlag.NEEDS_BODY, ability=ValueType.ABILITY)
def ready(zone: AiZone, row: int, ability: float, _: float) -> float:
    """It has that ability, its cooldown is over, and it can pay the cost."""
    slot = find_ability_slot(zone, row, int(ability))
    return slot != NONE and zone.ready_at[slot, row] <= zone.clock.tick


@term(ValueType.NUMBER, WordFlag.NEEDS_BODY, ability=ValueType.ABILITY)
def _ability_bit(zone: AiZone, row: int, ability: float, _: float) -> float:
    slot = find_ability_slot(zone, row, int(ability))
    return 0 if slot == NONE else 1 << slot


@term(ValueType.TRUTH, WordFlag.NEEDS_BODY)
def in_combat(zone: AiZone, row: int, _: float, __: float) -> float:
    """A mob has a foe on its threat table; a player has dealt or taken a blow within 5 s."""
    if zone.entities[row].role == Role.PLAYER:
        return not is_out_of_combat(zone, row)
    return zone.brain_states[row].threat_count > 0


@term(ValueType.TRUTH, WordFlag.NEEDS_BODY)
def in_party(zone: AiZone, row: int, _: float, __: float) -> float:
    """It is in a party, whose other members may be in other zones."""
    return has_party(zone, row)


@term(ValueType.TRUTH, WordFlag.NEEDS_BODY)
def in_dialogue(zone: AiZone, row: int, _: float, __: float) -> float:
    """It is a player who has a conversation."""
    return len(zone.conversations) > 0 and zone.conversations[0, row].speaker != 0


@term(ValueType.TRUTH, WordFlag.NEEDS_BODY)
def in_trade(zone: AiZone, row: int, _: float, __: float) -> float:
    """It is a player whose trade another has taken up."""
    return trade_partner(zone, row) != NONE


@term(ValueType.TRUTH, other=ValueType.ENTITY)
def _hates_faction(zone: AiZone, row: int, other: float, _: float) -> float:
    return is_enemy_faction(zone, row, subject_row(zone, row, int(other)))
