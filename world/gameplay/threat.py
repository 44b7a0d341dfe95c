"""Each mob's threat list (aggro), which picks its target."""

from world.core.constants import NONE
from world.core.roles import Role
from world.entities.dirty_flags import mark_maybe_dirty
from world.entities.handles import NOBODY, gap_between, is_creature, row_of
from world.events.event_queue import raise_event
from world.events.event_types import ANY, ENEMY_LOST
from world.gameplay.factions import are_friends
from world.jit import compiled, kernel
from world.state.zone import Zone

# To take aggro, an enemy must exceed this percentage of the current target's threat. The margin
# stops a mob from switching back and forth.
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
    """Add threat against an enemy, and choose the target again.

    An amount of 0 only puts the enemy on the list. If the list is full, a positive amount
    replaces the lowest entry other than the target.
    """
    brain, slot, entity = zone.brain_states[row], threat_slot(zone, row, handle), zone.entities[row]
    has_threat_list = entity.role == Role.MOB or entity.role == Role.SQUAD
    if not has_threat_list or entity.evading or not _can_be_enemy(zone, row, handle):
        return
    if not brain.engaged_at:
        brain.engaged_at = max(zone.clock.tick, 1)
    if slot == NONE:
        if brain.threat_count < len(zone.threats):
            slot = brain.threat_count
            brain.threat_count += 1
        elif amount > 0:
            slot = _lowest_threat_slot(zone, row)
        else:
            return
        fresh = zone.threats[slot, row]
        fresh.handle, fresh.amount = handle, 0.0
        fresh.spotted = fresh.seen = fresh.unreachable = False
    zone.threats[slot, row].amount = max(zone.threats[slot, row].amount + amount, 0.0)
    enemy = zone.bodies[row_of(zone, handle)]
    set_last_seen(zone, row, slot, enemy.x, enemy.y)
    choose_target(zone, row)


@compiled
def set_last_seen(zone: Zone, row: int, slot: int, x: float, y: float) -> None:
    threat = zone.threats[slot, row]
    threat.noticed_at, threat.x, threat.y, threat.paused_ticks = zone.clock.tick, x, y, 0


@compiled
def ticks_since_seen(zone: Zone, row: int, slot: int) -> int:
    """Return the ticks since the mob last noticed the enemy, less those spent stunned or rooted."""
    threat = zone.threats[slot, row]
    return max(zone.clock.tick - threat.noticed_at - threat.paused_ticks, 0)


@kernel
def share_threat(zone: Zone, sender: int, row: int, handle: int) -> None:
    """Put an enemy on the mob's threat list as reported by `sender`.

    If the enemy is on the sender's list, the mob learns only the sender's last known position.
    """
    sender_slot, slot = threat_slot(zone, sender, handle), threat_slot(zone, row, handle)
    if (
        sender_slot != NONE
        and slot != NONE
        and zone.threats[sender_slot, sender].noticed_at <= zone.threats[slot, row].noticed_at
    ):
        return
    add_threat(zone, row, handle, 0.0)
    slot = threat_slot(zone, row, handle)
    if sender_slot != NONE and slot != NONE:
        known, threat = zone.threats[sender_slot, sender], zone.threats[slot, row]
        threat.noticed_at, threat.x, threat.y = known.noticed_at, known.x, known.y
        threat.paused_ticks = known.paused_ticks


@compiled
def taunt(zone: Zone, row: int, handle: int, ticks: int) -> None:
    """Make the taunter the mob's target, and keep it so for `ticks`."""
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
    brain = zone.brain_states[row]
    if zone.threats[slot, row].handle == brain.target:
        brain.target, zone.fighters[row].taunted_until = NOBODY, 0
    brain.threat_count -= 1
    mark_maybe_dirty(zone, row)  # the fight's changes to the mob must be saved once it is over
    for later in range(slot, brain.threat_count):
        zone.threats[later, row] = zone.threats[later + 1, row]


@compiled
def clear_threat(zone: Zone, row: int) -> None:
    brain, fighter = zone.brain_states[row], zone.fighters[row]
    if brain.threat_count:
        mark_maybe_dirty(zone, row)
    brain.threat_count, brain.target, brain.engaged_at = 0, NOBODY, 0
    fighter.unreachable_at = fighter.taunted_until = 0


@kernel
def choose_target(zone: Zone, row: int) -> None:
    """Drop dead enemies and new friends, then target the highest threat that passes the margin.

    An unreachable enemy is the target only while no enemy is reachable.
    """
    brain, any_reachable = zone.brain_states[row], False
    for slot in range(brain.threat_count - 1, -1, -1):
        if row_of(zone, zone.threats[slot, row].handle) == NONE:
            lose_sight(zone, row, slot)
            drop_threat(zone, row, slot)
        elif not _can_be_enemy(zone, row, zone.threats[slot, row].handle):
            drop_threat(zone, row, slot)
        else:
            any_reachable |= not zone.threats[slot, row].unreachable
    current, target_threat = threat_slot(zone, row, brain.target), -1.0
    if current != NONE and not (any_reachable and zone.threats[current, row].unreachable):
        target_threat = zone.threats[current, row].amount
        if brain.threat_count == 1 or zone.clock.tick < zone.fighters[row].taunted_until:
            return
    best = target_threat
    for slot in range(brain.threat_count):
        rival = zone.threats[slot, row]
        if rival.amount > best and not (any_reachable and rival.unreachable):
            gap = gap_between(zone, row, row_of(zone, rival.handle))
            percent = MELEE_PERCENT if gap <= zone.catalog.settings.melee_range else RANGED_PERCENT
            if rival.amount * 100 > target_threat * percent:
                brain.target, best = rival.handle, rival.amount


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
