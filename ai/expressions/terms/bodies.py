"""Terms for the visible state of a body."""

import math

from ai.core.subjects import LEADER, subject_position, subject_row
from ai.core.vocabulary import WordFlag, term
from ai.core.zone import AiZone
from ai.queries.danger import is_in_danger
from ai.queries.reach import find_ability_slot
from world.core.constants import NONE
from world.core.roles import Role
from world.core.ticks import MOMENT
from world.core.values import ValueType
from world.entities.handles import extras_of, kind_of
from world.gameplay.combat import is_out_of_combat
from world.gameplay.cooldowns import is_off_cooldown
from world.gameplay.effects import effect_slot
from world.gameplay.factions import is_enemy_faction
from world.gameplay.lockouts import lockout_seconds
from world.gameplay.parties import has_party
from world.gameplay.shields import shield_left
from world.gameplay.spellbook import knows_ability
from world.gameplay.stats import stack_count
from world.gameplay.trades import trade_partner


@term(ValueType.TRUTH, entity=ValueType.PLACE)
def exists(zone: AiZone, row: int, entity: float, _: float) -> float:
    """True if the entity exists and is alive, or if the place exists."""
    if entity < LEADER:
        return math.isfinite(subject_position(zone, row, int(entity))[0])
    return subject_row(zone, row, int(entity)) != NONE


@term(ValueType.TRUTH, WordFlag.NEEDS_BODY)
def alive(zone: AiZone, row: int, _: float, __: float) -> float:
    """True if this entity is alive. `target.alive` is the same as `exists(target)`."""
    return zone.entities[row].handle != 0


@term(ValueType.KIND, WordFlag.NEEDS_BODY)
def kind(zone: AiZone, row: int, _: float, __: float) -> float:
    """This entity's kind: its name in `mobs`, `player`, or a pile's item. For example,
    `it.kind == wolf`.
    """
    return kind_of(zone, row).name


@term(ValueType.TRUTH, WordFlag.NEEDS_BODY | WordFlag.SHADOWABLE, mob=ValueType.KIND)
def is_a(zone: AiZone, row: int, mob: float, _: float) -> float:
    """True if this entity is of that kind, or of a kind that `extends` it."""
    index = int(zone.entities[row].kind)
    while index != NONE and zone.catalog.kinds[index].name != mob:
        index = zone.catalog.kind_extras[index].extends
    return index != NONE


@term(ValueType.CLASS, WordFlag.NEEDS_BODY | WordFlag.SHADOWABLE)
def player_class(zone: AiZone, row: int, _: float, __: float) -> float:
    """This player's class: `player_class == healer`. A mob has none."""
    return extras_of(zone, row).class_name


@term(ValueType.TEXT, WordFlag.NEEDS_BODY)
def name(zone: AiZone, row: int, _: float, __: float) -> float:
    """The name that players see for this entity."""
    return zone.relations[row].name


@term(ValueType.TRUTH, WordFlag.NEEDS_BODY)
def is_player(zone: AiZone, row: int, _: float, __: float) -> float:
    """True if this entity is a player."""
    return zone.entities[row].role == Role.PLAYER


@term(ValueType.NUMBER, WordFlag.NEEDS_BODY | WordFlag.ZERO_IF_DEAD)
def health(zone: AiZone, row: int, _: float, __: float) -> float:
    """This entity's current health, or 0 once it has died."""
    return zone.entities[row].health


@term(ValueType.NUMBER, WordFlag.NEEDS_BODY)
def max_health(zone: AiZone, row: int, _: float, __: float) -> float:
    """This entity's maximum health."""
    return zone.entities[row].max_health


@term(ValueType.NUMBER, WordFlag.NEEDS_BODY | WordFlag.ZERO_IF_DEAD)
def health_pct(zone: AiZone, row: int, _: float, __: float) -> float:
    """This entity's health as a percentage of its maximum, from 0 to 100."""
    return 100 * zone.entities[row].health / zone.entities[row].max_health


@term(ValueType.NUMBER, WordFlag.NEEDS_BODY)
def speed(zone: AiZone, row: int, _: float, __: float) -> float:
    """This entity's speed, including its effects and equipment."""
    return zone.entities[row].speed


@term(ValueType.TRUTH, WordFlag.NEEDS_BODY)
def moving(zone: AiZone, row: int, _: float, __: float) -> float:
    """True if this entity is walking."""
    body = zone.bodies[row]
    return abs(body.x - body.to_x) + abs(body.y - body.to_y) > MOMENT


@term(ValueType.TRUTH, WordFlag.NEEDS_BODY, effect=ValueType.EFFECT)
def has_effect(zone: AiZone, row: int, effect: float, _: float) -> float:
    """True if this entity is under that effect."""
    return effect_slot(zone, row, int(effect)) != NONE


@term(ValueType.NUMBER, WordFlag.NEEDS_BODY | WordFlag.SHADOWABLE, effect=ValueType.EFFECT)
def stacks(zone: AiZone, row: int, effect: float, _: float) -> float:
    """How many stacks of that effect this entity has, or 0 if it is not under the effect."""
    slot = effect_slot(zone, row, int(effect))
    return 0 if slot == NONE else stack_count(zone, row, slot)


@term(ValueType.NUMBER, WordFlag.NEEDS_BODY | WordFlag.SHADOWABLE)
def absorption(zone: AiZone, row: int, _: float, __: float) -> float:
    """How much more damage this entity's shields can absorb."""
    total = 0.0
    for slot in range(zone.fighters[row].effect_count):
        total += shield_left(zone, row, slot)
    return total


@term(ValueType.TRUTH, WordFlag.NEEDS_BODY)
def stunned(zone: AiZone, row: int, _: float, __: float) -> float:
    """True if this entity is under an effect that stuns."""
    return zone.entities[row].stunned


@term(ValueType.TRUTH, WordFlag.NEEDS_BODY)
def casting(zone: AiZone, row: int, _: float, __: float) -> float:
    """True if this entity is in the middle of an ability's `cast_time` or `channel`."""
    return zone.task_queues[row].casting


@term(ValueType.TRUTH, WordFlag.NEEDS_BODY | WordFlag.SHADOWABLE)
def in_danger(zone: AiZone, row: int, _: float, __: float) -> float:
    """True if this entity stands in an enemy's area that is being cast, or is on the ground."""
    return is_in_danger(zone, row)


@term(ValueType.TRUTH, WordFlag.NEEDS_BODY, ability=ValueType.ABILITY)
def ready(zone: AiZone, row: int, ability: float, _: float) -> float:
    """True if this entity has the ability, its cooldown is over, and it can pay the cost and meet
    the requirements.
    """
    slot = find_ability_slot(zone, row, int(ability))
    return slot != NONE and is_off_cooldown(zone, row, slot)


@term(ValueType.TRUTH, WordFlag.NEEDS_BODY | WordFlag.SHADOWABLE, ability=ValueType.ABILITY)
def has_ability(zone: AiZone, row: int, ability: float, _: float) -> float:
    """True if this entity has the ability now: from the start, by its level, or by `learn`."""
    slot = find_ability_slot(zone, row, int(ability))
    return slot != NONE and knows_ability(zone, row, slot)


@term(ValueType.NUMBER, WordFlag.NEEDS_BODY, ability=ValueType.ABILITY)
def _ability_bit(zone: AiZone, row: int, ability: float, _: float) -> float:
    slot = find_ability_slot(zone, row, int(ability))
    return 0 if slot == NONE else 1 << slot


@term(ValueType.TRUTH, WordFlag.NEEDS_BODY)
def in_combat(zone: AiZone, row: int, _: float, __: float) -> float:
    """True for a mob with anyone on its threat list, and for a player who has dealt or taken a hit
    in the last 5 seconds.
    """
    if zone.entities[row].role == Role.PLAYER:
        return not is_out_of_combat(zone, row)
    return zone.brain_states[row].threat_count > 0


@term(ValueType.TRUTH, WordFlag.NEEDS_BODY)
def in_party(zone: AiZone, row: int, _: float, __: float) -> float:
    """True if this entity is in a party. The other members may be in other zones."""
    return has_party(zone, row)


@term(ValueType.TRUTH, WordFlag.NEEDS_BODY)
def in_dialogue(zone: AiZone, row: int, _: float, __: float) -> float:
    """True if this entity is a player who is in a conversation."""
    return len(zone.conversations) > 0 and zone.conversations[0, row].speaker != 0


@term(ValueType.TRUTH, WordFlag.NEEDS_BODY)
def in_trade(zone: AiZone, row: int, _: float, __: float) -> float:
    """True if this entity is a player in a trade that both sides have joined."""
    return trade_partner(zone, row) != NONE


@term(ValueType.TRUTH, other=ValueType.ENTITY)
def _hates_faction(zone: AiZone, row: int, other: float, _: float) -> float:
    return is_enemy_faction(zone, row, subject_row(zone, row, int(other)))


@term(ValueType.NUMBER, WordFlag.SHADOWABLE | WordFlag.NEEDS_BODY, name=ValueType.INSTANCE)
def lockout(zone: AiZone, row: int, name: float, _: float) -> float:
    """The seconds until this player's lockout from an instanced zone ends, or 0."""
    return lockout_seconds(zone, row, int(name)) if zone.entities[row].role == Role.PLAYER else 0.0
