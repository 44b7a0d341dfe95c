"""What a fighter can do for one round. A move is a `Deed`, and the seat of its victim."""

from enum import IntEnum, auto

from ai.costs import affordable_abilities
from ai.interpreter import can_pay
from ai.reach import get_ability
from ai.search.bout import MAX_FIGHTERS
from ai.zone import AiZone
from world.compiled import compiled
from world.entities import kind_of
from world.stats import effect_in


class Deed(IntEnum):
    ATTACK = 0  # with any weapon that is ready, as `attack` does
    RETREAT = auto()
    HOLD = auto()
    USE = auto()  # plus a slot: that ability when it can, and meanwhile only its first weapon


DEEDS = 256  # more than there can be


@compiled
def deed_of(move: int) -> int:
    return move // MAX_FIGHTERS


@compiled
def victim_of(move: int) -> int:
    return move % MAX_FIGHTERS


@compiled
def abilities_meant(zone: AiZone, row: int, deed: int) -> int:
    """The bits of all that it may use in that round."""
    weapons = kind_of(zone, row).weapons
    if deed >= Deed.USE:
        return weapons & -weapons | 1 << (deed - Deed.USE.value)
    return weapons if deed == Deed.ATTACK else 0


@compiled
def abilities_now(zone: AiZone, row: int, deed: int) -> int:
    """And of those that it goes by in this tick."""
    weapons, slot = kind_of(zone, row).weapons, deed - Deed.USE.value
    if slot < 0:
        return affordable_abilities(zone, row, weapons) or weapons
    is_ready = zone.ready_at[slot, row] <= zone.clock.tick and can_pay(zone, row, slot)
    return 1 << slot if is_ready else weapons & -weapons


@compiled
def is_for_itself(zone: AiZone, row: int, abilities: int) -> bool:
    for slot in range(kind_of(zone, row).ability_count):
        if abilities == 1 << slot:
            return get_ability(zone, row, slot).helpful or get_ability(zone, row, slot).only_self
    return False


@compiled
def list_moves(zone: AiZone, ply: int, seat: int, until: int, only_answers: bool) -> int:
    """In the posed moment, for a round that ends then. Foes only ever fight.

    Past the search's depth there are only answers, and no new threats: its first weapon, and
    whatever interrupts, heals or has an effect at once.
    """
    fight, row, count = zone.fight, zone.fight.combatants[seat].row, 0
    weapons, opened = kind_of(zone, row).weapons, _opened(zone, row, until, only_answers)
    for victim in range(0 if seat else 1, 1 if seat else fight.setup.count):
        if zone.entities[fight.combatants[victim].row].health > 0:
            count = _add(zone, ply, count, _plain_deed(zone, row), victim)
            if _is_tied_up(zone, row, until):
                return count
            if opened & weapons & (opened & weapons) - 1:  # two or more
                count = _add(zone, ply, count, Deed.ATTACK.value, victim)
            for slot in range(kind_of(zone, row).ability_count):
                if opened >> slot & 1:
                    count = _add(zone, ply, count, Deed.USE.value + slot, victim)
    if not seat and zone.entities[row].speed and fight.positions[ply].room > 0:
        count = _add(zone, ply, count, Deed.RETREAT.value, 1)
    return count if ply else _add(zone, ply, count, Deed.HOLD.value, 1)


@compiled
def _plain_deed(zone: AiZone, row: int) -> int:
    weapons = kind_of(zone, row).weapons
    for slot in range(kind_of(zone, row).ability_count if weapons & weapons - 1 else 0):
        if weapons >> slot & 1:
            return Deed.USE.value + slot
    return Deed.ATTACK.value


@compiled
def _opened(zone: AiZone, row: int, until: int, only_answers: bool) -> int:
    """The bits of those that it could use in the round, beside its first weapon."""
    kind, opened = kind_of(zone, row), 0
    for slot in range(kind.ability_count):
        ability = get_ability(zone, row, slot)
        answers = (
            ability.interrupts or ability.helpful or ability.effect
        ) and not ability.cast_ticks
        if zone.ready_at[slot, row] < until and (answers or not only_answers):
            opened |= 1 << slot if can_pay(zone, row, slot) else 0
    return opened & ~(kind.weapons & -kind.weapons)


@compiled
def _is_tied_up(zone: AiZone, row: int, until: int) -> bool:
    is_tied_up = zone.agendas[row].casting and zone.fighters[row].cast_ends_at >= until - 1
    for slot in range(zone.fighters[row].effect_count):
        stuns = effect_in(zone, row, slot).stuns
        is_tied_up |= stuns and zone.afflictions[slot, row].ends_at >= until
    return is_tied_up


@compiled
def _add(zone: AiZone, ply: int, count: int, deed: int, victim: int) -> int:
    zone.fight.moves[ply, count] = deed * MAX_FIGHTERS + victim
    return count + 1
