"""Applying and removing buffs and debuffs. They pulse in `world.gameplay.effect_ticks`."""

from world.catalog.defs.abilities import EffectDef
from world.catalog.tables import find_by_name
from world.core.constants import NONE
from world.entities.dirty_flags import mark_maybe_dirty
from world.entities.handles import is_creature
from world.events.outbox import EventDetails, OutboundType, emit_detailed_event, emit_event
from world.gameplay.immunities import resists
from world.gameplay.kill_credit import owner_id
from world.gameplay.stats import effect_def, refresh_stats, stack_count
from world.jit import compiled, kernel
from world.state.zone import Zone


@kernel
def pause_combat_timers(zone: Zone, row: int) -> None:
    """Pause for one tick the timers that make a stunned or rooted body give up.

    These are `leash_time`, `memory`, `patience`, and the time allowed for flanking. Each is stored
    as the tick at which something began or is due, so pausing moves it one tick later.
    """
    brain, fighter, tick = zone.brain_states[row], zone.fighters[row], zone.clock.tick
    if brain.engaged_at:
        brain.engaged_at = min(max(brain.engaged_at, zone.entities[row].last_combat_tick) + 1, tick)
    for slot in range(brain.threat_count):
        zone.threats[slot, row].paused_ticks += 1
    if fighter.unreachable_at:
        fighter.unreachable_at += 1
        fighter.unreachable_since += 1
    if len(zone.member_states) and zone.member_states[0, row].flank_until >= tick:
        zone.member_states[0, row].flank_until += 1


@compiled
def effect_slot(zone: Zone, row: int, name: int) -> int:
    for slot in range(zone.fighters[row].effect_count):
        if zone.active_effects[slot, row].name == name:
            return slot
    return NONE


@kernel
def apply_effect(zone: Zone, row: int, name: int, source: int) -> None:
    """Apply an effect or add a stack to it, unless the body is immune."""
    index = find_by_name(zone.catalog.effects, name)
    if index == NONE or not is_creature(zone, row) or zone.entities[row].evading:
        return
    effect = zone.catalog.effects[index]
    if resists(zone, row, effect.tags, source, name):
        return
    slot = add_stack(zone, row, effect)
    active = zone.active_effects[slot, row]
    active.source = source
    mark_maybe_dirty(zone, row)
    active.owner = owner_id(zone, source)
    zone.alarm_at[row] = min(zone.alarm_at[row], active.pulse_at, float(active.ends_at))
    details = EventDetails(False, float(stack_count(zone, row, slot)), 0.0, 0.0)
    ticks = float(effect.duration_ticks)
    emit_detailed_event(zone, OutboundType.EFFECT, row, 0, name, ticks, details)
    refresh_stats(zone, row)


@compiled
def add_stack(zone: Zone, row: int, effect: EffectDef) -> int:
    """Start or renew an effect, and return its slot. Renewing does not change when it next pulses.

    A body has a slot for every effect in the world, so there is always room.
    """
    slot, tick = effect_slot(zone, row, effect.name), zone.clock.tick
    is_new = slot == NONE
    if is_new:
        slot = zone.fighters[row].effect_count
        zone.fighters[row].effect_count += 1
        zone.active_effects[slot, row].pulse_at = tick + effect.period
    active = zone.active_effects[slot, row]
    active.extra_stacks = 0 if is_new else min(active.extra_stacks + 1, effect.max_stacks - 1)
    active.name, active.ends_at, active.absorbed = effect.name, tick + effect.duration_ticks, 0.0
    return slot


@kernel
def dispel(zone: Zone, row: int, tags: int) -> None:
    """Remove every effect that has any tag in the mask."""
    for slot in range(zone.fighters[row].effect_count - 1, -1, -1):
        if effect_def(zone, row, slot).tags & tags:
            remove_effect(zone, row, slot)


@kernel
def remove_effect(zone: Zone, row: int, slot: int) -> None:
    emit_event(zone, OutboundType.EFFECT, row, 0, zone.active_effects[slot, row].name, 0.0)
    zone.fighters[row].effect_count -= 1
    for later in range(slot, zone.fighters[row].effect_count):
        zone.active_effects[later, row] = zone.active_effects[later + 1, row]
    refresh_stats(zone, row)


@compiled
def clear_effects(zone: Zone, row: int) -> None:
    for slot in range(zone.fighters[row].effect_count - 1, -1, -1):
        remove_effect(zone, row, slot)
