"""The effects that a body bears, and the stats that follow. Their pulses are in `world.combat`."""

from world.catalog import NONE, Effect, find_named
from world.compiled import compiled, kernel
from world.entities import is_creature, kind_of
from world.events import wake_brain
from world.journal import What, record
from world.legs import Stage, change_speed
from world.tasks import set_aside
from world.zone import Zone

MIN_SPEED = 0.001  # which is what clients can be told
MAX_SPEED = 1000.0


@compiled
def effect_in(zone: Zone, row: int, slot: int) -> Effect:
    effects = zone.catalog.effects
    return effects[find_named(effects, zone.afflictions[slot, row].name)]


@compiled
def affliction_slot(zone: Zone, row: int, name: int) -> int:
    for slot in range(zone.fighters[row].effect_count):
        if zone.afflictions[slot, row].name == name:
            return slot
    return NONE


@kernel
def afflict(zone: Zone, row: int, name: int, source: int) -> None:
    """Renewing an effect keeps the beat of its pulses. On a full body, the soonest to end goes."""
    index, tick = find_named(zone.catalog.effects, name), zone.clock.tick
    if index == NONE or not is_creature(zone, row) or zone.entities[row].evading:
        return
    effect, slot = zone.catalog.effects[index], affliction_slot(zone, row, name)
    if slot == NONE:
        if zone.fighters[row].effect_count == len(zone.afflictions):
            relieve(zone, row, _soonest_to_end(zone, row))
        slot = zone.fighters[row].effect_count
        zone.fighters[row].effect_count += 1
        zone.afflictions[slot, row].pulse_at = tick + effect.period
    affliction = zone.afflictions[slot, row]
    affliction.name, affliction.source = name, source
    affliction.ends_at = tick + effect.duration_ticks
    zone.alarm_at[row] = min(zone.alarm_at[row], affliction.pulse_at, float(affliction.ends_at))
    record(zone, What.EFFECT, row, 0, name, float(effect.duration_ticks))
    refresh_stats(zone, row)


@kernel
def relieve(zone: Zone, row: int, slot: int) -> None:
    record(zone, What.EFFECT, row, 0, zone.afflictions[slot, row].name, 0.0)
    zone.fighters[row].effect_count -= 1
    for later in range(slot, zone.fighters[row].effect_count):
        zone.afflictions[later, row] = zone.afflictions[later + 1, row]
    refresh_stats(zone, row)


@compiled
def clear_effects(zone: Zone, row: int) -> None:
    for slot in range(zone.fighters[row].effect_count - 1, -1, -1):
        relieve(zone, row, slot)


@kernel
def refresh_stats(zone: Zone, row: int) -> None:
    entity = zone.entities[row]
    speed, power, stunned = kind_of(zone, row).speed, 1.0, False
    for slot in range(zone.fighters[row].effect_count):
        effect = effect_in(zone, row, slot)
        speed, power, stunned = speed * effect.speed, power * effect.power, stunned or effect.stuns
    speed = min(max(round(speed, 3), MIN_SPEED), MAX_SPEED) if speed else 0.0
    if not zone.fighters[row].effect_count:
        speed = kind_of(zone, row).speed
    if (stunned and not entity.stunned) or (entity.speed and not speed and _walks(zone, row)):
        set_aside(zone, row)
    if speed != entity.speed:
        change_speed(zone, row, speed)
    if stunned != entity.stunned:
        zone.act_at[row] = 0.0
        wake_brain(zone, row)
    entity.stunned, zone.fighters[row].power = stunned, power


@compiled
def share_let_through(zone: Zone, row: int, damage_type: int) -> float:
    catalog = zone.catalog
    share = 1 - catalog.armour[damage_type, zone.entities[row].kind]
    for slot in range(zone.fighters[row].effect_count):
        index = find_named(catalog.effects, zone.afflictions[slot, row].name)
        share *= 1 - catalog.effect_armour[damage_type, index]
    return share


@compiled
def _walks(zone: Zone, row: int) -> bool:
    return zone.routes[row].stage != Stage.IDLE or zone.routes[row].wanted


@compiled
def _soonest_to_end(zone: Zone, row: int) -> int:
    soonest = 0
    for slot in range(zone.fighters[row].effect_count):
        if zone.afflictions[slot, row].ends_at < zone.afflictions[soonest, row].ends_at:
            soonest = slot
    return soonest
