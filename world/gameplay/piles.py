"""Piles of items on the ground. Each lasts until its `due_at`, unless a spawn created it.

A pile that has an `owner` is reserved for that player. If nobody dropped it, it is loot. Loot has
its own rows, so that loot and dropped piles cannot crowd each other out.

When a zone has `max_drops` dropped piles, a new pile replaces one from whoever has the most. Each
player in the zone is counted separately, and so is the world itself. All the players who have left
count as one, so a stream of guests gains nothing.
"""

from world.core.constants import NONE
from world.core.outcomes import Outcome
from world.entities.handles import is_player, last_handle
from world.entities.role_lists import PILES
from world.events.outbox import OutboundType, emit_event
from world.gameplay.inventory import item_def
from world.gameplay.kill_credit import owning_player
from world.gameplay.lifecycle import create_entity, destroy_entity, expire_at
from world.jit import compiled, kernel
from world.movement.legs import set_position
from world.state.zone import Zone

WORLD = NONE  # in place of a player's row: mobs, the operator, and unknown droppers
_ABSENT = -2  # in place of a player's row: the players who have left


@compiled
def room_for_reserved_piles(zone: Zone) -> int:
    """Return how many more reserved piles fit. They may use rows that dropped piles leave free."""
    settings = zone.catalog.settings
    return settings.max_drops + settings.loot_piles - zone.list_lengths[PILES]


@compiled
def is_loot(zone: Zone, pile: int) -> bool:
    return zone.relations[pile].owner != 0 and not zone.relations[pile].dropper


@compiled
def dropping_player(zone: Zone, row: int) -> int:
    """Return the row of the player whose limit this body's drops count against, or WORLD."""
    return row if is_player(zone, row) else owning_player(zone, last_handle(zone, row))


@kernel
def check_drop(zone: Zone, dropper: int) -> int:
    """Return RUNNING if the dropper may drop another pile, or else the reason why not."""
    most = zone.catalog.settings.max_drops_per_player
    if dropper != WORLD and zone.list_lengths[PILES] >= most and _count_own(zone, dropper) >= most:
        return Outcome.TOO_MANY_PILES.value
    is_stuck = _is_full(zone) and _pile_to_evict(zone, dropper) == NONE
    return Outcome.NO_ROOM.value if is_stuck else Outcome.RUNNING.value


@kernel
def make_room_for_drop(zone: Zone, dropper: int) -> None:
    """Evict a pile if the zone is full. Call this only after `check_drop` has allowed the drop."""
    if _is_full(zone):
        destroy_entity(zone, _pile_to_evict(zone, dropper))


@kernel
def new_pile(zone: Zone, row: int, item: int, count: int, dropper: int) -> int:
    """Create a pile at the body's position. The caller checks for room, and adds the items."""
    kind, x, y = item_def(zone, item), zone.bodies[row].x, zone.bodies[row].y
    pile = create_entity(zone, kind.pile, NONE)
    set_position(zone, pile, x, y)
    zone.entities[pile].home_x, zone.entities[pile].home_y = x, y
    zone.entities[pile].health = zone.entities[pile].max_health = count
    expire_at(zone, pile, zone.clock.tick + kind.lasts_ticks)
    if dropper != WORLD:
        zone.relations[pile].dropper, zone.relations[pile].dropper_row = (
            zone.entities[dropper].id,
            dropper,
        )
    return pile


@compiled
def reserved_for(zone: Zone, pile: int) -> int:
    """Return the id of the only player who may take the pile, or 0.

    A pile that has been released keeps its `owner`, so that it still counts as loot.
    """
    is_released = 0 < zone.relations[pile].release_at <= zone.clock.tick
    return 0 if is_released else zone.relations[pile].owner


@compiled
def is_reserved_for_another(zone: Zone, pile: int, row: int) -> bool:
    return reserved_for(zone, pile) not in (0, zone.entities[row].id)


@compiled
def tick_reservation(zone: Zone, pile: int) -> None:
    """Tell clients if the pile's reservation ends now, or else set the alarm for when it will."""
    release_at = zone.relations[pile].release_at
    if release_at == zone.clock.tick:
        emit_event(zone, OutboundType.RELEASED, pile, 0, 0, 0.0)
    elif release_at > zone.clock.tick:
        zone.alarm_at[pile] = min(zone.alarm_at[pile], release_at)


@compiled
def _is_full(zone: Zone) -> bool:
    dropped, most = zone.list_lengths[PILES], zone.catalog.settings.max_drops
    for index in range(dropped if dropped >= most else 0):
        dropped -= is_loot(zone, zone.lists[PILES, index])
    return dropped >= most or room_for_reserved_piles(zone) <= 0


@compiled
def _count_own(zone: Zone, dropper: int) -> int:
    """Count the dropper's piles, including those from its earlier visits to the zone."""
    own, count = 0 if dropper == WORLD else zone.entities[dropper].id, 0
    for index in range(zone.list_lengths[PILES]):
        pile = zone.lists[PILES, index]
        is_there = zone.entities[pile].handle != 0 and not is_loot(zone, pile)
        count += is_there and zone.relations[pile].dropper == own
    return count


@compiled
def _share_of(zone: Zone, pile: int) -> int:
    """Return the index of the pile's dropper in `SpatialGrid.shares`."""
    relations = zone.relations[pile]
    if not relations.dropper:
        return WORLD - _ABSENT
    is_here = zone.entities[relations.dropper_row].id == relations.dropper
    return int(relations.dropper_row) - _ABSENT if is_here else 0


@kernel
def _pile_to_evict(zone: Zone, dropper: int) -> int:
    """Return the pile with the least time left in the largest share.

    Returns NONE if the dropper's own share is as large. A pile that was emptied in this step, and
    is only waiting to be removed, is chosen before any other.
    """
    shares, chosen, most = zone.grid.shares, NONE, 0
    count = zone.list_lengths[PILES] if zone.catalog.settings.max_drops else 0
    for index in range(count):
        pile = zone.lists[PILES, index]
        if not (is_loot(zone, pile) or zone.entities[pile].handle):
            return pile
        shares[_share_of(zone, pile)] = 0
    for index in range(count):
        pile = zone.lists[PILES, index]
        shares[_share_of(zone, pile)] += not is_loot(zone, pile)
    for index in range(count):
        pile = zone.lists[PILES, index]
        size = 0 if is_loot(zone, pile) else shares[_share_of(zone, pile)]
        if size > most or (
            0 < size == most and zone.relations[pile].due_at < zone.relations[chosen].due_at
        ):
            chosen, most = pile, size
    return chosen if most > _count_own(zone, dropper) else NONE
