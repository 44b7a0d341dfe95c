"""A body's stats. Each is its base plus its flat modifiers, times its multipliers.

Stats are recomputed whenever a base, an effect or the equipment changes, so reading one is free.
"""

import math

from world.agents.task_queue import suspend_task
from world.agents.variables import (
    clamp_variables,
    number_or_slot,
    store_variable,
    stored_variable,
    variable_def,
    variable_slot,
)
from world.catalog.defs.abilities import EffectDef
from world.catalog.tables import find_by_name
from world.core.constants import FORCED_SPEED, NONE
from world.core.roles import Role
from world.core.values import MAX_AMOUNT, MAX_NUMBER, string_id
from world.entities.handles import kind_of
from world.events.event_queue import wake_brain
from world.gameplay.item_instances import first_instance, next_instance
from world.jit import compiled, kernel
from world.movement.legs import MIN_SPEED, RouteStage, change_speed, stop_moving
from world.state.zone import Zone

MAX_SPEED = 1000.0
SPEED, MAX_HEALTH, POWER = string_id("speed"), string_id("max_health"), string_id("power")


@compiled
def effect_def(zone: Zone, row: int, slot: int) -> EffectDef:
    effects = zone.catalog.effects
    return effects[find_by_name(effects, zone.active_effects[slot, row].name)]


@compiled
def stack_count(zone: Zone, row: int, slot: int) -> int:
    return zone.active_effects[slot, row].extra_stacks + 1


@kernel
def set_variable(zone: Zone, row: int, slot: int, value: float) -> None:
    """Set a variable, or a stat's base, and update the stats and bounds that depend on it."""
    store_variable(zone, row, slot, value)
    if kind_of(zone, row).stat_count or kind_of(zone, row).has_bounds:
        refresh_declared_stats(zone, row)


@compiled
def is_built_in_stat(name: int) -> bool:
    return name in (SPEED, MAX_HEALTH, POWER)


@compiled
def base_stat(zone: Zone, row: int, built_in: int) -> float:
    fighter, kind = zone.fighters[row], kind_of(zone, row)
    if built_in == SPEED:
        return kind.speed + fighter.gained_speed
    return 1 + fighter.gained_power if built_in == POWER else kind.health + fighter.gained_health


@compiled
def is_rooted(zone: Zone, row: int) -> bool:
    """Return whether an effect has temporarily reduced the body's speed to 0."""
    if zone.entities[row].speed or not zone.fighters[row].effect_count:
        return False
    return base_stat(zone, row, SPEED) > 0


@compiled
def is_disabled(zone: Zone, row: int) -> bool:
    return zone.entities[row].stunned or is_rooted(zone, row)


@compiled
def set_base_stat(zone: Zone, row: int, built_in: int, value: float) -> None:
    """Set a built-in stat's base, as an offset from the kind's value so that edits still apply."""
    fighter, gain = zone.fighters[row], value - base_stat(zone, row, built_in)
    fighter.gained_speed += gain if built_in == SPEED else 0.0
    fighter.gained_health += gain if built_in == MAX_HEALTH else 0.0
    fighter.gained_power += gain if built_in == POWER else 0.0
    refresh_stats(zone, row)


@compiled
def clear_stat_gains(zone: Zone, row: int) -> None:
    fighter = zone.fighters[row]
    fighter.gained_speed = fighter.gained_health = fighter.gained_power = 0.0


@kernel
def refresh_stats(zone: Zone, row: int) -> None:
    is_forced = zone.fighters[row].forced_until != 0  # see `ai.combat.forced_movement`
    entity, kind, stunned = zone.entities[row], kind_of(zone, row), is_forced
    for slot in range(zone.fighters[row].effect_count):
        stunned |= effect_def(zone, row, slot).stuns
    speed = modified_stat(zone, row, SPEED, base_stat(zone, row, SPEED))
    if is_forced:
        speed = FORCED_SPEED
    elif speed != kind.speed:
        speed = min(max(round(speed, 3), MIN_SPEED), MAX_SPEED) if speed > 0 else 0.0
    if (stunned and not entity.stunned) or (entity.speed and not speed and _is_walking(zone, row)):
        suspend_task(zone, row)
    if speed != entity.speed:
        change_speed(zone, row, speed)
    if stunned != entity.stunned:
        zone.act_at[row] = 0.0
        wake_brain(zone, row)
    entity.stunned = stunned
    if is_disabled(zone, row):  # see `world.gameplay.effect_ticks`
        zone.alarm_at[row] = min(zone.alarm_at[row], zone.clock.tick + 1.0)
    zone.fighters[row].power = max(
        modified_stat(zone, row, POWER, base_stat(zone, row, POWER)), 0.0
    )
    if entity.role != Role.PILE or not entity.id:  # a pile's health is its count
        max_health = modified_stat(zone, row, MAX_HEALTH, base_stat(zone, row, MAX_HEALTH))
        entity.max_health = min(max(max_health, min(kind.health, 1.0)), MAX_AMOUNT)
        entity.health = min(entity.health, entity.max_health)
    refresh_declared_stats(zone, row)


@kernel
def end_forced_move(zone: Zone, row: int) -> None:
    """Stop a knockback, a pull or a charge, and give the body its own speed back."""
    zone.fighters[row].forced_until = 0
    stop_moving(zone, row)
    refresh_stats(zone, row)


@kernel
def regenerate_variables(zone: Zone) -> None:
    """Regenerate each entity's variables once a second, spreading the entities over the ticks."""
    rate = zone.catalog.settings.tick_rate
    for row in range(zone.clock.tick % rate, zone.clock.rows_used, rate):
        if zone.entities[row].handle and kind_of(zone, row).has_bounds:
            regenerate_entity_variables(zone, row, 1.0)


@compiled
def regenerate_entity_variables(zone: Zone, row: int, seconds: float) -> None:
    for slot in range(kind_of(zone, row).variable_count):
        variable = variable_def(zone, row, slot)
        gain = number_or_slot(zone, row, variable.regen, variable.regen_slot)
        if gain:
            zone.variables[slot, row] = clamp_number(zone.variables[slot, row] + gain * seconds)
    clamp_variables(zone, row)


@kernel
def damage_multiplier(zone: Zone, row: int, damage_type: int) -> float:
    """Return the fraction of damage that passes the armour of the kind, effects and equipment."""
    catalog = zone.catalog
    share = 1 - catalog.armour[damage_type, zone.entities[row].kind]
    for slot in range(zone.fighters[row].effect_count):
        index = find_by_name(catalog.effects, zone.active_effects[slot, row].name)
        through = 1 - catalog.effect_armour[damage_type, index]
        share = clamp_number(share * clamp_number(through ** stack_count(zone, row, slot)))
    instance = first_instance(zone, row)
    while instance != NONE:
        if zone.item_instances[instance].worn_in:
            index = find_by_name(catalog.items, zone.item_instances[instance].name)
            share *= 1 - catalog.item_armour[damage_type, index]
        instance = next_instance(zone, instance)
    return share


@compiled
def refresh_declared_stats(zone: Zone, row: int) -> None:
    kind = kind_of(zone, row)
    for slot in range(kind.variable_count - kind.stat_count, kind.variable_count):
        name = variable_def(zone, row, slot).name
        zone.variables[slot, row] = modified_stat(zone, row, name, zone.bases[slot, row])
    if kind.has_bounds:
        clamp_variables(zone, row)


@kernel
def modified_stat(zone: Zone, row: int, stat: int, base: float) -> float:
    total, factor, instance = base, 1.0, first_instance(zone, row)
    for slot in range(zone.fighters[row].effect_count):
        effect = effect_def(zone, row, slot)
        added, times = _sum_modifiers(
            zone, effect.first_modifier, effect.modifier_count, stat, NONE
        )
        stacks = stack_count(zone, row, slot)
        total, factor = total + added * stacks, clamp_number(factor * clamp_number(times**stacks))
    while instance != NONE:
        if zone.item_instances[instance].worn_in:
            item = zone.catalog.items[
                find_by_name(zone.catalog.items, zone.item_instances[instance].name)
            ]
            added, times = _sum_modifiers(
                zone, item.first_modifier, item.modifier_count, stat, instance
            )
            total, factor = total + added, clamp_number(factor * times)
        instance = next_instance(zone, instance)
    return clamp_number(total * factor)


@compiled
def _sum_modifiers(
    zone: Zone, first: int, count: int, stat: int, instance: int
) -> tuple[float, float]:
    added, times = 0.0, 1.0
    for index in range(first, first + count):
        modifier = zone.catalog.modifiers[index]
        if modifier.stat == stat:
            is_own = modifier.property != NONE
            amount = zone.properties[modifier.property, instance] if is_own else modifier.amount
            added, times = (
                (added, times * amount) if modifier.multiplies else (added + amount, times)
            )
    return added, times


@compiled
def clamp_number(number: float) -> float:
    """Clamp a number to the range that a variable can hold."""
    return min(max(number, -MAX_NUMBER), MAX_NUMBER)


@compiled
def _is_walking(zone: Zone, row: int) -> bool:
    return zone.routes[row].stage != RouteStage.IDLE or zone.routes[row].wanted


@compiled
def base_value(zone: Zone, row: int, name: int) -> float:
    """Return a variable, or a stat without equipment and effects, or NaN if there is none."""
    slot = variable_slot(zone, row, name)
    if slot != NONE:
        return stored_variable(zone, row, slot)
    return base_stat(zone, row, name) if is_built_in_stat(name) else math.nan
