"""Using an ability: its cast, whom it touches, and what it does to each."""

from ai.costs import pay
from ai.interpreter import can_pay, formula
from ai.perception import nothing_between
from ai.reach import ability_in, could_reach_from
from ai.zone import ThinkingZone, is_open_between
from world.catalog import NONE, Ability
from world.combat import mend, wound
from world.compiled import compiled, kernel
from world.effects import afflict
from world.entities import distance_between, is_creature, kind_of, row_of
from world.events import (
    ALLY_HURT,
    ANY,
    INTERRUPTED,
    anyone_listens_for,
    is_queued,
    listens_for,
    raise_event,
)
from world.journal import What, record
from world.legs import halt
from world.neighbours import ALL, gather_near, scatter
from world.outcomes import Outcome
from world.sides import are_allies, are_friends
from world.stats import share_let_through
from world.tasks import break_cast
from world.threat import taunt

LEEWAY = 1.0  # a cast lands on one who has got this far out of range meanwhile


@kernel
def use_ability(zone: ThinkingZone, row: int, slot: int, victim: int) -> int:
    """It is ready, and the victim is in range. RUNNING if it must first be cast."""
    ability, fighter = ability_in(zone, row, slot), zone.fighters[row]
    centre = zone.bodies[row if ability.around_self else victim]
    fighter.struck_at, fighter.cast_slot = zone.clock.tick, slot
    fighter.cast_victim, fighter.cast_x, fighter.cast_y = (
        zone.entities[victim].handle,
        centre.x,
        centre.y,
    )
    if not ability.cast_ticks:
        _land(zone, row, victim)
        return Outcome.DONE
    halt(zone, row)
    zone.agendas[row].casting, fighter.cast_ends_at = True, zone.clock.tick + ability.cast_ticks
    zone.act_at[row] = fighter.cast_ends_at
    ticks = float(ability.cast_ticks)
    record(zone, What.CASTING, row, zone.entities[victim].id, ability.name, ticks)
    return Outcome.RUNNING


@kernel
def go_on_casting(zone: ThinkingZone, row: int) -> int:
    """A cast whose victim has got away is lost, but starts no cooldown."""
    fighter, body = zone.fighters[row], zone.bodies[row]
    if zone.clock.tick < fighter.cast_ends_at:
        zone.act_at[row] = fighter.cast_ends_at
        return Outcome.RUNNING
    ability, victim = ability_in(zone, row, fighter.cast_slot), row_of(zone, fighter.cast_victim)
    if not ability.area and (
        victim == NONE
        or not could_reach_from(zone, row, body.x, body.y, victim, ability.range + LEEWAY)
    ):
        break_cast(zone, row)
        return Outcome.INTERRUPTED
    if not can_pay(zone, row, fighter.cast_slot):
        break_cast(zone, row)
        return Outcome.CANNOT_PAY
    zone.agendas[row].casting, fighter.struck_at = False, zone.clock.tick
    _land(zone, row, victim)
    return Outcome.DONE


@kernel
def _land(zone: ThinkingZone, row: int, victim: int) -> None:
    fighter = zone.fighters[row]
    ability = ability_in(zone, row, fighter.cast_slot)
    zone.ready_at[fighter.cast_slot, row] = zone.clock.tick + ability.cooldown_ticks
    if not ability.area:
        _touch(zone, row, ability, victim)
    else:
        _touch_area(zone, row, ability, fighter.cast_x, fighter.cast_y)
    if ability.cost_count:  # last, so that damage can depend on what is about to be spent
        pay(zone, row, ability)


@compiled
def _touch_area(zone: ThinkingZone, row: int, ability: Ability, x: float, y: float) -> None:
    grid, first = zone.grid, gather_near(zone, x, y, ability.area, ALL)
    for index in range(first, grid.height.count):
        other = grid.gathered[index]
        is_on_its_side = other == row or are_allies(zone, row, other)
        if is_on_its_side == ability.helpful and is_open_between(
            zone, x, y, zone.bodies[other].x, zone.bodies[other].y
        ):
            _touch(zone, row, ability, other)
    scatter(zone, first)


@kernel
def _touch(zone: ThinkingZone, row: int, ability: Ability, other: int) -> None:
    user = zone.entities[row].handle
    if not is_creature(zone, other) or zone.entities[other].evading:
        return
    if not ability.helpful and are_friends(zone, row, other):  # since the cast began
        return
    it = zone.entities[other].handle
    damage = formula(zone, row, ability.damage_formula, ability.damage, it)
    heals = formula(zone, row, ability.heals_formula, ability.heals, it)
    damage = damage * zone.fighters[row].power * share_let_through(zone, other, ability.damage_type)
    if not ability.helpful:
        _alarm_allies(zone, other, user)
    if damage or not ability.helpful:
        wound(zone, other, user, ability.name, damage, ability.threat)
    if heals:
        healed = other if ability.helpful else row
        mend(zone, healed, user, ability.name, heals, ability.threat)
    if ability.taunt_ticks and zone.entities[other].handle:
        taunt(zone, other, user, ability.taunt_ticks)
    if ability.interrupts and zone.agendas[other].casting:
        _interrupt(zone, other, user)
    if ability.effect:
        afflict(zone, other, ability.effect, user)


@compiled
def _interrupt(zone: ThinkingZone, row: int, by: int) -> None:
    slot = zone.fighters[row].cast_slot
    ability = ability_in(zone, row, slot)
    if ability.interruptible:
        break_cast(zone, row)
        zone.ready_at[slot, row] = zone.clock.tick + ability.cooldown_ticks
        raise_event(zone, row, INTERRUPTED, ability.name, by, 0.0)


@compiled
def _alarm_allies(zone: ThinkingZone, victim: int, attacker: int) -> None:
    """One waiting event stands for any number of blows on the same ally."""
    if not anyone_listens_for(zone, ALLY_HURT):
        return
    grid, body, handle = zone.grid, zone.bodies[victim], zone.entities[victim].handle
    first = gather_near(zone, body.x, body.y, zone.catalog.settings.furthest_sight, ALL)
    for index in range(first, grid.height.count):
        row = grid.gathered[index]
        if (
            listens_for(zone, row, ALLY_HURT)
            and are_allies(zone, row, victim)
            and not zone.entities[row].evading
            and distance_between(zone, row, victim) <= kind_of(zone, row).sight
            and not is_queued(zone, row, ALLY_HURT, ANY, handle)
            and nothing_between(zone, row, victim)
        ):
            raise_event(zone, row, ALLY_HURT, ANY, handle, float(attacker))
    scatter(zone, first)
