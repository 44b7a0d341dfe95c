"""Simulating abilities and effects in a loaded position.

This mirrors `ai.combat.damage`, but raises no events and tells no client.
"""

from ai.combat.costs import compute_costs
from ai.core.minimax_scratch import Luck
from ai.core.zone import AiZone
from ai.expressions.interpreter import formula_or_zero
from ai.queries.reach import get_ability
from world.agents.variables import variable_slot
from world.catalog.defs.abilities import AbilityDef
from world.catalog.tables import find_by_name
from world.core.constants import NEVER, NONE
from world.core.ticks import MOMENT
from world.core.vectors import normalized
from world.gameplay.cooldowns import start_cooldown
from world.gameplay.effects import add_stack
from world.gameplay.immunities import INTERRUPT_TAG, is_immune
from world.gameplay.shields import absorb_damage
from world.gameplay.stats import (
    MAX_HEALTH,
    POWER,
    SPEED,
    base_stat,
    damage_multiplier,
    effect_def,
    modified_stat,
    refresh_declared_stats,
    set_variable,
    stack_count,
)
from world.jit import compiled, kernel
from world.movement.areas import Placement, is_in_area

LUCK_COUNT = len(Luck)


@kernel
def simulate_ability(zone: AiZone, who: int, slot: int, victim: int) -> None:
    """Use an ability in the loaded position. A projectile is assumed to hit at once, and a
    channel or a ground area to deal all its hits at once.
    """
    combatants, row = zone.fight.combatants, zone.fight.combatants[who].row
    ability = get_ability(zone, row, slot)
    start_cooldown(zone, row, slot, max(ability.cooldown_ticks, 1))
    if ability.helpful or ability.only_self or not ability.area:
        _simulate_hit(
            zone,
            who,
            slot,
            row if ability.helpful or ability.only_self else combatants[victim].row,
        )
    else:
        at = _placement(zone, row, ability, combatants[victim].row)
        for other in range(0 if who else 1, 1 if who else zone.fight.setup.count):
            body = zone.bodies[combatants[other].row]
            if is_in_area(ability, at, body.x, body.y, 0.0):
                _simulate_hit(zone, who, slot, combatants[other].row)
    if ability.cost_count:
        _pay_costs(zone, row, ability)


@compiled
def _placement(zone: AiZone, row: int, ability: AbilityDef, victim: int) -> Placement:
    own, theirs = zone.bodies[row], zone.bodies[victim]
    dx, dy = normalized(theirs.x - own.x, theirs.y - own.y)
    centre = own if ability.around_self else theirs
    return Placement(centre.x, centre.y, dx, dy)


@compiled
def _simulate_hit(zone: AiZone, who: int, slot: int, other: int) -> None:
    combatant, it = zone.fight.combatants[who], zone.entities[other].handle
    row = combatant.row
    ability = get_ability(zone, row, slot)
    if combatant.random_abilities >> slot & 1:
        amounts = zone.fight.amounts[who * LUCK_COUNT + combatant.luck, slot]
        damage, heals = amounts.damage, amounts.heals
    else:
        zone.scratch.context.extra_work += (
            who and max(ability.damage_formula, ability.heals_formula) >= 0
        )
        damage = formula_or_zero(zone, row, ability.damage_formula, ability.damage, it)
        heals = formula_or_zero(zone, row, ability.heals_formula, ability.heals, it)
    share = _mean_share(zone, row, ability, it) * ability.hit_count
    damage, heals = damage * share, heals * share
    if ability.dispels:
        _simulate_dispel(zone, other, ability.dispels)
    damage *= zone.fighters[row].power * damage_multiplier(zone, other, ability.damage_type)
    _change_health(zone, other, -_past_shields(zone, other, damage))
    _change_health(zone, other if ability.helpful else row, heals)
    if ability.interrupts and zone.task_queues[other].casting:
        interrupted = get_ability(zone, other, zone.fighters[other].cast_slot)
        if interrupted.interruptible and not is_immune(zone, other, INTERRUPT_TAG):
            zone.task_queues[other].casting = False
            ready_at = zone.clock.tick + interrupted.cooldown_ticks
            zone.ready_at[zone.fighters[other].cast_slot, other] = ready_at
    if ability.effect:
        _simulate_effect(zone, other, ability.effect)


@compiled
def _mean_share(zone: AiZone, row: int, ability: AbilityDef, it: int) -> float:
    """Return what crits and misses multiply an ability's amounts by, on average."""
    miss = formula_or_zero(zone, row, ability.miss_chance_formula, ability.miss_chance, it)
    crit = formula_or_zero(zone, row, ability.crit_chance_formula, ability.crit_chance, it)
    return (1 - min(miss, 1.0)) * (1 + min(crit, 1.0) * (ability.crit_multiplier - 1))


@compiled
def _change_health(zone: AiZone, row: int, amount: float) -> None:
    entity = zone.entities[row]
    if entity.health > 0:
        entity.health = min(entity.health + amount, entity.max_health)
        entity.health = entity.health if entity.health > 1e-9 else 0.0


@compiled
def _pay_costs(zone: AiZone, row: int, ability: AbilityDef) -> None:
    compute_costs(zone, row, ability)
    for index in range(ability.cost_count):
        name, amount = (
            zone.catalog.costs[ability.first_cost + index].name,
            zone.scratch.costs[index],
        )
        if zone.catalog.costs[ability.first_cost + index].is_health:
            _change_health(zone, row, -amount)
        slot = variable_slot(zone, row, name)
        if slot != NONE:
            set_variable(zone, row, slot, zone.variables[slot, row] - amount)
        for stack_slot in range(len(zone.stacks) if slot == NONE else 0):
            stack = zone.stacks[stack_slot, row]
            stack.count -= min(int(amount), stack.count) if stack.name == name else 0


@compiled
def _simulate_effect(zone: AiZone, row: int, name: int) -> None:
    effect = zone.catalog.effects[find_by_name(zone.catalog.effects, name)]
    if not is_immune(zone, row, effect.tags):
        add_stack(zone, row, effect)
        _refresh_stats(zone, row)


@compiled
def _simulate_dispel(zone: AiZone, row: int, tags: int) -> None:
    for slot in range(zone.fighters[row].effect_count - 1, -1, -1):
        if effect_def(zone, row, slot).tags & tags:
            _remove_effect(zone, row, slot)


@compiled
def _remove_effect(zone: AiZone, row: int, slot: int) -> None:
    zone.fighters[row].effect_count -= 1
    zone.active_effects[slot, row] = zone.active_effects[zone.fighters[row].effect_count, row]
    _refresh_stats(zone, row)


@compiled
def _past_shields(zone: AiZone, row: int, damage: float) -> float:
    return (
        damage - absorb_damage(zone, row, damage) if zone.catalog.settings.has_shields else damage
    )


@kernel
def simulate_effect_ticks(zone: AiZone, row: int) -> float:
    """Pulse and expire the effects that are due. Returns the tick at which the next is due."""
    fighter, tick, next_at = zone.fighters[row], zone.clock.tick, float(NEVER)
    for slot in range(fighter.effect_count - 1, -1, -1):
        active, effect = zone.active_effects[slot, row], effect_def(zone, row, slot)
        if active.pulse_at <= tick + MOMENT:
            active.pulse_at += effect.period
            stacks = stack_count(zone, row, slot)
            damage = effect.damage * stacks * damage_multiplier(zone, row, effect.damage_type)
            _change_health(zone, row, effect.heals * stacks - _past_shields(zone, row, damage))
        if active.ends_at > tick:
            next_at = min(next_at, active.pulse_at, float(active.ends_at))
        else:
            _remove_effect(zone, row, slot)
    return next_at


@compiled
def _refresh_stats(zone: AiZone, row: int) -> None:
    entity = zone.entities[row]
    entity.stunned = False
    for slot in range(zone.fighters[row].effect_count):
        entity.stunned |= effect_def(zone, row, slot).stuns
    zone.task_queues[row].casting &= not entity.stunned
    entity.speed = max(modified_stat(zone, row, SPEED, base_stat(zone, row, SPEED)), 0.0)
    zone.fighters[row].power = max(
        modified_stat(zone, row, POWER, base_stat(zone, row, POWER)), 0.0
    )
    entity.max_health = max(
        modified_stat(zone, row, MAX_HEALTH, base_stat(zone, row, MAX_HEALTH)), 1e-3
    )
    entity.health = min(entity.health, entity.max_health)
    refresh_declared_stats(zone, row)
