"""Blows, healing and regeneration. The caller has already looked for walls."""

from world.compiled import compiled
from world.entities import kind_of
from world.events import ATTACKED, raise_event
from world.items import give_loot
from world.journal import What, record
from world.lives import end_life
from world.threat import add_threat
from world.zone import Zone

CALM_SECONDS = 5  # without a blow dealt or taken, before regeneration begins


@compiled
def are_friends(zone: Zone, row: int, other: int) -> bool:
    """Members of a faction cannot hurt each other, unless it is among its own enemies."""
    kind = kind_of(zone, row)
    return row == other or kind.faction & kind_of(zone, other).faction & ~kind.enemies != 0


@compiled
def longest_range(zone: Zone, row: int) -> float:
    kind, longest = kind_of(zone, row), 0.0
    for index in range(kind.first_ability, kind.first_ability + kind.ability_count):
        longest = max(longest, zone.catalog.abilities[index].range)
    return longest


@compiled
def try_strike(zone: Zone, row: int, victim: int, gap: float) -> None:
    """Use the first ability that is ready and reaches; at most one a tick."""
    kind, tick = kind_of(zone, row), zone.clock.tick
    if zone.entities[row].struck_at == tick or zone.entities[victim].evading:
        return
    for slot in range(kind.ability_count):
        ability = zone.catalog.abilities[kind.first_ability + slot]
        if zone.ready_at[slot, row] <= tick and gap <= ability.range:
            zone.ready_at[slot, row] = tick + ability.cooldown_ticks
            zone.entities[row].struck_at = tick
            _hurt(zone, victim, row, ability.name, ability.damage)
            return


@compiled
def heal(zone: Zone, row: int, amount: float) -> None:
    entity = zone.entities[row]
    entity.health = min(entity.health + amount, entity.max_health)


@compiled
def regenerate(zone: Zone) -> None:
    """Once a second for each entity, spread over the second's ticks."""
    tick, rate = zone.clock.tick, zone.catalog.settings.tick_rate
    for row in range(tick % rate, zone.clock.rows_used, rate):
        entity = zone.entities[row]
        if entity.handle and tick - entity.fought_at >= CALM_SECONDS * rate:
            heal(zone, row, kind_of(zone, row).regen)


@compiled
def _hurt(zone: Zone, row: int, attacker: int, ability: int, damage: float) -> None:
    victim, striker = zone.entities[row], zone.entities[attacker]
    victim.health -= damage
    victim.fought_at = striker.fought_at = zone.clock.tick
    record(zone, What.HIT, row, striker.id, ability, damage)
    if victim.health > 1e-9:  # ten blows of 0.1 end a health of 1
        add_threat(zone, row, striker.handle, damage)
        raise_event(zone, row, ATTACKED, striker.handle)
    else:
        record(zone, What.DIED, row, striker.id, 0, 0.0)
        give_loot(zone, row, attacker)
        end_life(zone, row)
