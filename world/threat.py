"""Each mob's threat table, which picks its target."""

from world.catalog import NONE
from world.compiled import compiled
from world.entities import NOBODY, gap_between, is_player, row_of
from world.zone import Zone

# A rival must pass this much of the target's threat, so that a mob does not flit between two.
MELEE_PERCENT = 110
RANGED_PERCENT = 130


@compiled
def threat_slot(zone: Zone, row: int, handle: int) -> int:
    for slot in range(zone.minds[row].threat_count):
        if zone.threats[slot, row].handle == handle:
            return slot
    return NONE


@compiled
def add_threat(zone: Zone, row: int, handle: int, amount: float) -> None:
    """An amount of 0 just makes it known. On a full table, a blow displaces the least rival."""
    mind, slot = zone.minds[row], threat_slot(zone, row, handle)
    if is_player(zone, row):
        return
    if slot == NONE:
        if mind.threat_count < len(zone.threats):
            slot = mind.threat_count
            mind.threat_count += 1
        elif amount > 0:
            slot = _least_rival(zone, row)
        else:
            return
        fresh = zone.threats[slot, row]
        fresh.handle, fresh.amount = handle, 0.0
        fresh.spotted = fresh.unreachable = False
    zone.threats[slot, row].amount += amount
    zone.threats[slot, row].noticed_at = zone.clock.tick
    choose_target(zone, row)


@compiled
def drop_threat(zone: Zone, row: int, slot: int) -> None:
    mind = zone.minds[row]
    if zone.threats[slot, row].handle == mind.target:
        mind.target = NOBODY
    mind.threat_count -= 1
    for later in range(slot, mind.threat_count):
        zone.threats[later, row] = zone.threats[later + 1, row]


@compiled
def clear_threat(zone: Zone, row: int) -> None:
    mind = zone.minds[row]
    mind.threat_count, mind.target, mind.thwarted_at = 0, NOBODY, 0


@compiled
def choose_target(zone: Zone, row: int) -> None:
    """Drop the dead, then turn to the greatest rival that has passed the target by enough.

    One who is out of reach is the target only while nobody is within it.
    """
    mind, any_reachable = zone.minds[row], False
    for slot in range(mind.threat_count - 1, -1, -1):
        if row_of(zone, zone.threats[slot, row].handle) == NONE:
            drop_threat(zone, row, slot)
        else:
            any_reachable |= not zone.threats[slot, row].unreachable
    current, held = threat_slot(zone, row, mind.target), -1.0
    if current != NONE and not (any_reachable and zone.threats[current, row].unreachable):
        held = zone.threats[current, row].amount
    best = held
    for slot in range(mind.threat_count):
        rival = zone.threats[slot, row]
        if rival.amount > best and not (any_reachable and rival.unreachable):
            gap = gap_between(zone, row, row_of(zone, rival.handle))
            percent = MELEE_PERCENT if gap <= zone.catalog.settings.melee_range else RANGED_PERCENT
            if rival.amount * 100 > held * percent:
                mind.target, best = rival.handle, rival.amount


@compiled
def _least_rival(zone: Zone, row: int) -> int:
    least = NONE
    for slot in range(zone.minds[row].threat_count):
        threat = zone.threats[slot, row]
        if threat.handle != zone.minds[row].target and (
            least == NONE or threat.amount < zone.threats[least, row].amount
        ):
            least = slot
    return least
