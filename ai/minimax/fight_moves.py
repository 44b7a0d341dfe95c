"""The moves that a combatant has in one round. A move packs a `Tactic` and a victim's index."""

from enum import IntEnum, auto

from ai.combat.costs import usable_abilities
from ai.core.minimax_scratch import MAX_FIGHTERS
from ai.core.zone import AiZone
from ai.expressions.interpreter import can_use
from ai.queries.reach import get_ability
from world.entities.handles import kind_of
from world.gameplay.cooldowns import is_off_cooldown
from world.gameplay.stats import effect_def
from world.jit import compiled


class Tactic(IntEnum):
    ATTACK = 0  # with any weapon that is ready, as `attack` does
    RETREAT = auto()
    HOLD = auto()
    USE = auto()  # plus an ability's slot: that ability when possible, else the first weapon


MAX_TACTICS = 256  # more than any combatant can have


@compiled
def move_tactic(move: int) -> int:
    return move // MAX_FIGHTERS


@compiled
def move_victim(move: int) -> int:
    return move % MAX_FIGHTERS


@compiled
def abilities_for_round(zone: AiZone, row: int, tactic: int) -> int:
    """Return a bit for each ability that the tactic may use during a round."""
    weapons = kind_of(zone, row).weapons
    if tactic >= Tactic.USE:
        return weapons & -weapons | 1 << (tactic - Tactic.USE.value)
    return weapons if tactic == Tactic.ATTACK else 0


@compiled
def abilities_for_tick(zone: AiZone, row: int, tactic: int) -> int:
    """Return a bit for each ability that the tactic tries to use in this tick."""
    weapons, slot = kind_of(zone, row).weapons, tactic - Tactic.USE.value
    if slot < 0:
        return usable_abilities(zone, row, weapons) or weapons
    is_ready = is_off_cooldown(zone, row, slot) and can_use(zone, row, slot)
    return 1 << slot if is_ready else weapons & -weapons


@compiled
def is_self_cast(zone: AiZone, row: int, abilities: int) -> bool:
    for slot in range(kind_of(zone, row).ability_count):
        if abilities == 1 << slot:
            return get_ability(zone, row, slot).helpful or get_ability(zone, row, slot).only_self
    return False


@compiled
def list_moves(zone: AiZone, ply: int, who: int, until: int, only_answers: bool) -> int:
    """List a combatant's moves in the loaded position, and return how many there are.

    The round ends at the tick `until`. Enemies never retreat or hold. `only_answers` is for plies
    past the search's depth, which allow responses but no new threats: the first weapon, and
    abilities that interrupt, heal or apply an effect at once.
    """
    fight, row, count = zone.fight, zone.fight.combatants[who].row, 0
    weapons, available = (
        kind_of(zone, row).weapons,
        _available_abilities(zone, row, until, only_answers),
    )
    for victim in range(0 if who else 1, 1 if who else fight.setup.count):
        if zone.entities[fight.combatants[victim].row].health > 0:
            count = _add_move(zone, ply, count, _default_tactic(zone, row), victim)
            if _is_busy_until(zone, row, until):
                return count
            if available & weapons & (available & weapons) - 1:  # two or more
                count = _add_move(zone, ply, count, Tactic.ATTACK.value, victim)
            for slot in range(kind_of(zone, row).ability_count):
                if available >> slot & 1:
                    count = _add_move(zone, ply, count, Tactic.USE.value + slot, victim)
    if not who and zone.entities[row].speed and fight.positions[ply].room > 0:
        count = _add_move(zone, ply, count, Tactic.RETREAT.value, 1)
    return count if ply else _add_move(zone, ply, count, Tactic.HOLD.value, 1)


@compiled
def _default_tactic(zone: AiZone, row: int) -> int:
    weapons = kind_of(zone, row).weapons
    for slot in range(kind_of(zone, row).ability_count if weapons & weapons - 1 else 0):
        if weapons >> slot & 1:
            return Tactic.USE.value + slot
    return Tactic.ATTACK.value


@compiled
def _available_abilities(zone: AiZone, row: int, until: int, only_answers: bool) -> int:
    """Return a bit for each ability that is usable in the round, other than the first weapon."""
    kind, available = kind_of(zone, row), 0
    for slot in range(kind.ability_count):
        ability = get_ability(zone, row, slot)
        answers = (
            ability.interrupts or ability.helpful or ability.effect
        ) and not ability.cast_ticks
        if zone.ready_at[slot, row] < until and (answers or not only_answers):
            available |= 1 << slot if can_use(zone, row, slot) else 0
    return available & ~(kind.weapons & -kind.weapons)


@compiled
def _is_busy_until(zone: AiZone, row: int, until: int) -> bool:
    is_busy = zone.task_queues[row].casting and zone.fighters[row].cast_ends_at >= until - 1
    for slot in range(zone.fighters[row].effect_count):
        stuns = effect_def(zone, row, slot).stuns
        is_busy |= stuns and zone.active_effects[slot, row].ends_at >= until
    return is_busy


@compiled
def _add_move(zone: AiZone, ply: int, count: int, tactic: int, victim: int) -> int:
    zone.fight.moves[ply, count] = tactic * MAX_FIGHTERS + victim
    return count + 1
