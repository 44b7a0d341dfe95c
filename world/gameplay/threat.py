"""Each mob's threat table, which picks its target."""

from world.core.constants import NONE
from world.core.roles import Role
from world.entities.dirty_flags import mark_maybe_dirty
from world.entities.handles import NOBODY, gap_between, is_creature, row_of
from world.events.event_queue import raise_event
from world.events.event_types import ANY, ENEMY_LOST
from world.gameplay.factions import are_friends
from world.jit import compiled, kernel
from world.state.zone import Zone

# A rival must pass this much of the target's threat, so that a mob does not flit between two.
MELEE_PERCENT = 110
RANGED_PERCENT = 130


@compiled
def threat_slot(zone: Zone, row: int, handle: int) -> int:
    for slot in range(zone.brain_states[row].threat_count):
        if zone.threats[slot, row].handle == handle:
            return slot
    return NONE


@kernel
def add_threat(zone: Zone, row: int, handle: int, amount: float) -> None:
    """An amount of 0 just makes it known. On a full table, a blow displaces the least rival."""
    mind, slot, entity = zone.brain_states[row], threat_slot(zone, row, handle), zone.entities[row]
    bears_grudges = entity.role == Role.MOB or entity.role == Role.SQUAD
    if not bears_grudges or entity.evading or not _can_be_enemy(zone, row, handle):
        return
    if not mind.engaged_at:
        mind.engaged_at = max(zone.clock.tick, 1)
    if slot == NONE:
        if mind.threat_count < len(zone.threats):
            slot = mind.threat_count
            mind.threat_count += 1
        elif amount > 0:
            slot = _lowest_threat_slot(zone, row)
        else:
            return
        fresh = zone.threats[slot, row]
        fresh.handle, fresh.amount = handle, 0.0
        fresh.spotted = fresh.seen = fresh.unreachable = False
    zone.threats[slot, row].amount = max(zone.threats[slot, row].amount + amount, 0.0)
    foe = zone.bodies[row_of(zone, handle)]
    set_last_seen(zone, row, slot, foe.x, foe.y)
    choose_target(zone, row)


@compiled
def set_last_seen(zone: Zone, row: int, slot: int, x: float, y: float) -> None:
    threat = zone.threats[slot, row]
    threat.noticed_at, threat.x, threat.y, threat.paused_ticks = zone.clock.tick, x, y, 0


@compiled
def ticks_since_seen(zone: Zone, row: int, slot: int) -> int:
    """Since it last had news of that foe, less those in which it could not go looking."""
    threat = zone.threats[slot, row]
    return max(zone.clock.tick - threat.noticed_at - threat.paused_ticks, 0)


@kernel
def share_threat(zone: Zone, teller: int, row: int, handle: int) -> None:
    """It learns no more than the teller knows, if the teller has that one on its table."""
    told, slot = threat_slot(zone, teller, handle), threat_slot(zone, row, handle)
    if (
        told != NONE
        and slot != NONE
        and zone.threats[told, teller].noticed_at <= zone.threats[slot, row].noticed_at
    ):
        return
    add_threat(zone, row, handle, 0.0)
    slot = threat_slot(zone, row, handle)
    if told != NONE and slot != NONE:
        known, threat = zone.threats[told, teller], zone.threats[slot, row]
        threat.noticed_at, threat.x, threat.y = known.noticed_at, known.x, known.y
        threat.paused_ticks = known.paused_ticks


@compiled
def taunt(zone: Zone, row: int, handle: int, ticks: int) -> None:
    """Turn the mob on the taunter, and keep it there for a time."""
    greatest = 0.0
    for slot in range(zone.brain_states[row].threat_count):
        greatest = max(greatest, zone.threats[slot, row].amount)
    add_threat(zone, row, handle, 1.0)
    slot = threat_slot(zone, row, handle)
    if slot != NONE:
        zone.threats[slot, row].amount = max(zone.threats[slot, row].amount, greatest)
        zone.brain_states[row].target = handle
        zone.fighters[row].taunted_until = zone.clock.tick + ticks


@compiled
def lose_sight(zone: Zone, row: int, slot: int) -> None:
    threat = zone.threats[slot, row]
    if threat.seen:
        raise_event(zone, row, ENEMY_LOST, ANY, threat.handle, 0.0)
    threat.seen = threat.spotted = False


@compiled
def drop_threat(zone: Zone, row: int, slot: int) -> None:
    mind = zone.brain_states[row]
    if zone.threats[slot, row].handle == mind.target:
        mind.target, zone.fighters[row].taunted_until = NOBODY, 0
    mind.threat_count -= 1
    mark_maybe_dirty(zone, row)  # what the fight has done to it counts, once that is over
    for later in range(slot, mind.threat_count):
        zone.threats[later, row] = zone.threats[later + 1, row]


@compiled
def clear_threat(zone: Zone, row: int) -> None:
    mind, fighter = zone.brain_states[row], zone.fighters[row]
    if mind.threat_count:
        mark_maybe_dirty(zone, row)
    mind.threat_count, mind.target, mind.engaged_at = 0, NOBODY, 0
    fighter.unreachable_at = fighter.taunted_until = 0


@kernel
def choose_target(zone: Zone, row: int) -> None:
    """Drop the dead and new friends; turn to the greatest rival that passes the target by enough.

    One who is out of reach is the target only while nobody is within it.
    """
    mind, any_reachable = zone.brain_states[row], False
    for slot in range(mind.threat_count - 1, -1, -1):
        if row_of(zone, zone.threats[slot, row].handle) == NONE:
            lose_sight(zone, row, slot)
            drop_threat(zone, row, slot)
        elif not _can_be_enemy(zone, row, zone.threats[slot, row].handle):
            drop_threat(zone, row, slot)
        else:
            any_reachable |= not zone.threats[slot, row].unreachable
    current, held = threat_slot(zone, row, mind.target), -1.0
    if current != NONE and not (any_reachable and zone.threats[current, row].unreachable):
        held = zone.threats[current, row].amount
        if mind.threat_count == 1 or zone.clock.tick < zone.fighters[row].taunted_until:
            return
    best = held
    for slot in range(mind.threat_count):
        rival = zone.threats[slot, row]
        if rival.amount > best and not (any_reachable and rival.unreachable):
            gap = gap_between(zone, row, row_of(zone, rival.handle))
            percent = MELEE_PERCENT if gap <= zone.catalog.settings.melee_range else RANGED_PERCENT
            if rival.amount * 100 > held * percent:
                mind.target, best = rival.handle, rival.amount


@compiled
def _can_be_enemy(zone: Zone, row: int, handle: int) -> bool:
    other = row_of(zone, handle)
    return is_creature(zone, other) and not are_friends(zone, row, other)


@compiled
def _lowest_threat_slot(zone: Zone, row: int) -> int:
    least = NONE
    for slot in range(zone.brain_states[row].threat_count):
        threat = zone.threats[slot, row]
        if threat.handle != zone.brain_states[row].target and (
            least == NONE or threat.amount < zone.threats[least, row].amount
        ):
            least = slot
    return least
