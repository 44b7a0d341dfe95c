"""Delivering an event to the entities that listen for it, singly or by broadcast."""

import math

from ai.core.event_limits import DELIVERY_WORK
from ai.core.program import RuleRow
from ai.core.zone import AiZone
from world.core.constants import NONE
from world.core.roles import Role
from world.entities.handles import NOBODY, distance_between, is_player, kind_of, last_handle
from world.entities.role_lists import CONTROLLERS
from world.entities.squad_membership import slot_occupant
from world.events.event_queue import (
    anyone_listens_for,
    has_room_for_broadcast,
    has_room_for_event,
    listens_for,
    queue_event,
    raise_event,
)
from world.events.event_types import ANY, HEARD
from world.jit import compiled, kernel
from world.movement.spatial_grid import ANY_MARK, push_result, query_radius, release_results


@compiled
def rule_listens_for(zone: AiZone, rule: RuleRow, event: int, which: int) -> bool:
    if rule.events & event:
        for index in range(rule.first_pattern, rule.first_pattern + rule.pattern_count):
            pattern = zone.program.patterns[index]
            if pattern.event == event and (pattern.which == ANY or pattern.which == which):
                return True
    return False


@kernel
def state_listens_for(zone: AiZone, index: int, event: int, which: int) -> bool:
    state = zone.program.states[index]
    if state.listens & event:
        for link in range(state.first_link, state.first_link + state.rule_count):
            if rule_listens_for(zone, zone.program.rules[zone.program.chain[link]], event, which):
                return True
    return False


@compiled
def wants_event(zone: AiZone, row: int, event: int, which: int) -> bool:
    """Return whether a rule in the entity's current state matches both `event` and `which`."""
    if not (listens_for(zone, row, event) and zone.entities[row].handle):
        return False
    return state_listens_for(zone, int(zone.brain_states[row].state), event, which)


@kernel
def offer_event(zone: AiZone, row: int, event: int, which: int, source: int, detail: float) -> bool:
    """Queue the event only if a rule wants it, and return whether it was queued.

    Filtering here keeps unwanted events from filling the queue.
    """
    is_wanted = wants_event(zone, row, event, which)
    if is_wanted:
        queue_event(zone, row, event, which, source, detail)
    return is_wanted


@compiled
def can_receive_event(zone: AiZone, row: int, event: int, which: int) -> bool:
    """Return False if the entity wants the event but its queue is full.

    The action that would send the event must then be refused.
    """
    return has_room_for_event(zone, row) or not wants_event(zone, row, event, which)


@compiled
def try_listener(zone: AiZone, row: int, event: int) -> bool:
    """Charge for one recipient of an event that it may miss, such as a noise.

    Returns False if the entity listens for the event but its queue is full.
    """
    is_listening = listens_for(zone, row, event)
    zone.clock.broadcast_work += DELIVERY_WORK if is_listening else 1
    return not is_listening or has_room_for_event(zone, row)


@kernel
def broadcast_event(
    zone: AiZone, row: int, event: int, which: int, detail: float, radius: float
) -> bool:
    """Send an event to every other listener within the radius, ignoring walls.

    If any listener has no room, nobody gets the event and the result is False. A player's speech is
    rate limited instead: it is never refused, and reaches the listeners that have room.
    """
    clock, grid, is_exempt = zone.clock, zone.grid, event == HEARD and is_player(zone, row)
    if not anyone_listens_for(zone, event):
        return True
    first = _gather_listeners(
        zone, row, event, which, radius if _has_position(zone, row) else math.inf
    )
    listeners, has_room = grid.result_count.count - first, True
    clock.broadcast_work += DELIVERY_WORK * listeners
    for index in range(first, grid.result_count.count):
        has_room = has_room and has_room_for_broadcast(zone, grid.gathered[index], listeners)
    for index in range(first, grid.result_count.count):
        listener = grid.gathered[index]
        if has_room or (is_exempt and has_room_for_event(zone, listener)):
            queue_event(zone, listener, event, which, last_handle(zone, row), detail)
    release_results(zone, first)
    return has_room or is_exempt


@compiled
def _gather_listeners(zone: AiZone, row: int, event: int, which: int, radius: float) -> int:
    """Push the rows of the listeners within the radius, and return where they begin.

    The results are held as in `world.movement.spatial_grid.query_radius`. A trigger with no
    position is within every radius.
    """
    grid, body = zone.grid, zone.bodies[row]
    first = query_radius(zone, body.x, body.y, radius, ANY_MARK)
    for each in zone.catalog.squad_spawns:
        squad = slot_occupant(zone, each.spawn_slot)
        if squad != NONE and distance_between(zone, row, squad) <= radius:
            push_result(zone, squad)
    for position in range(zone.list_lengths[CONTROLLERS]):
        other = zone.lists[CONTROLLERS, position]
        if not _has_position(zone, other) or distance_between(zone, row, other) <= radius:
            push_result(zone, other)
    stop, grid.result_count.count = grid.result_count.count, first
    zone.clock.broadcast_work += stop - first
    for index in range(first, stop):
        if grid.gathered[index] != row and wants_event(zone, grid.gathered[index], event, which):
            push_result(zone, grid.gathered[index])
    return first


@kernel
def receive_remote_whisper(zone: AiZone, row: int, text: int) -> None:
    """Raise `heard` for a whisper from another zone. Its source is nobody in this zone."""
    raise_event(zone, row, HEARD, ANY, NOBODY, float(text))


@compiled
def _has_position(zone: AiZone, row: int) -> bool:
    return zone.entities[row].role != Role.CONTROLLER or kind_of(zone, row).placed
