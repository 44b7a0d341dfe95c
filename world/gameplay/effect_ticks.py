"""Damage and healing over time (DoTs and HoTs), and the expiry of effects."""

from world.core.ticks import MOMENT
from world.gameplay.combat import HitResult, apply_hit, restore_health
from world.gameplay.effects import pause_combat_timers, remove_effect
from world.gameplay.stats import (
    damage_multiplier,
    effect_def,
    end_forced_move,
    is_disabled,
    stack_count,
)
from world.jit import compiled
from world.state.zone import Zone


@compiled
def tick_effects(zone: Zone, row: int) -> None:
    """Run the due pulses of an entity's effects, and remove the effects that have expired.

    An effect's last pulse may fall on the tick at which it ends.
    """
    slot, tick = 0, zone.clock.tick
    if 0 < zone.fighters[row].forced_until <= tick:
        end_forced_move(zone, row)
    if is_disabled(zone, row):
        pause_combat_timers(zone, row)
        zone.alarm_at[row] = min(zone.alarm_at[row], tick + 1.0)
    while slot < zone.fighters[row].effect_count:
        active, effect = zone.active_effects[slot, row], effect_def(zone, row, slot)
        if active.pulse_at <= tick + MOMENT:
            active.pulse_at += effect.period
            stacks, cause = stack_count(zone, row, slot), effect.name
            restore_health(zone, row, active.source, cause, effect.heals * stacks, 1.0, False)
            if effect.damage:
                damage = effect.damage * stacks * damage_multiplier(zone, row, effect.damage_type)
                apply_hit(zone, row, active.source, cause, damage, 1.0, HitResult.NORMAL.value)
        if not zone.entities[row].handle:
            return
        if active.ends_at <= tick:
            remove_effect(zone, row, slot)
        else:
            next_at = min(active.pulse_at, float(active.ends_at))
            zone.alarm_at[row] = min(zone.alarm_at[row], next_at)
            slot += 1
