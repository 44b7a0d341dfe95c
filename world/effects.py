"""The effects that a body bears. Their pulses are in `world.combat`."""

from world.catalog import NONE, find_by_name
from world.compiled import compiled, kernel
from world.dirty import mark_maybe_dirty
from world.entities import is_creature
from world.journal import OutboundType, emit_event
from world.owners import owner_id
from world.stats import refresh_stats
from world.zone import Zone


@compiled
def effect_slot(zone: Zone, row: int, name: int) -> int:
    for slot in range(zone.fighters[row].effect_count):
        if zone.active_effects[slot, row].name == name:
            return slot
    return NONE


@kernel
def apply_effect(zone: Zone, row: int, name: int, source: int) -> None:
    """Renewing an effect keeps the beat of its pulses. A body has room for every effect."""
    index, tick = find_by_name(zone.catalog.effects, name), zone.clock.tick
    if index == NONE or not is_creature(zone, row) or zone.entities[row].evading:
        return
    effect, slot = zone.catalog.effects[index], effect_slot(zone, row, name)
    if slot == NONE:
        slot = zone.fighters[row].effect_count
        zone.fighters[row].effect_count += 1
        zone.active_effects[slot, row].pulse_at = tick + effect.period
    affliction = zone.active_effects[slot, row]
    affliction.name, affliction.source = name, source
    mark_maybe_dirty(zone, row)
    affliction.owner = owner_id(zone, source)
    affliction.ends_at = tick + effect.duration_ticks
    zone.alarm_at[row] = min(zone.alarm_at[row], affliction.pulse_at, float(affliction.ends_at))
    emit_event(zone, OutboundType.EFFECT, row, 0, name, float(effect.duration_ticks))
    refresh_stats(zone, row)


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
