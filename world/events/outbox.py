"""What a step reports to clients. Compiled code writes it here, and Python code sends it on."""

from enum import IntEnum, auto
from typing import NamedTuple

from world.core.roles import Role
from world.jit import compiled, kernel
from world.state.zone import Zone


class OutboundType(IntEnum):
    # Sent to the players who see the subject. `choice` is the string id of a name or a text.
    # other: the attacker; choice: the ability or effect; amount: the damage; flag: it is a crit;
    # detail: what shields absorbed
    HIT = 0
    HEALED = auto()  # as for HIT
    MISSED = auto()  # other: the attacker; choice: the ability or effect; flag: by an immunity
    DIED = auto()  # other: the killer
    # other: the victim; choice: the ability; amount: ticks; flag: it is a channel; x, y: where it
    # is aimed; detail: its direction, in radians
    CASTING = auto()
    INTERRUPTED = auto()  # choice: the ability
    RELEASED = auto()  # the subject is a pile, which anyone may now take
    EFFECT = auto()  # choice: the effect; amount: ticks, or 0 as it ends; detail: stacks
    SAID = auto()
    # Sent to other audiences.
    SHOUTED = auto()
    WHISPERED = auto()  # other: the listener
    CUE = auto()
    # Sent only to the subject, who is a player.
    TASK_FAILED = auto()  # other: the outcome; choice: the action; amount: its origin
    INVITED = auto()  # other: the inviter; choice: its name
    TRADE_OFFERED = auto()  # as for INVITED
    TRADED = auto()  # other: the partner
    LOOTED = auto()  # other: the member of its party who got an item; choice: the item
    MESSAGE = auto()  # choice: its name and fields, as JSON
    # Requests to whatever runs the zones, which no client is sent.
    TRANSFER = auto()  # choice: the zone, or 0 for the way out; flag: it has a point, x and y
    RESET = auto()  # choice: the instanced zone


class PrivateChange(IntEnum):
    """A bit for each part of a player's private state, which is resent whole when it changes."""

    ITEMS = 1
    PARTY = 2
    TALK = 4
    TRADE = 8
    ITEM_INSTANCES = 16
    SPEED = 32
    MEMBERSHIP = 64  # the player itself joined or left a party; members in other zones must be told
    IGNORED = 128
    ABILITIES = 256


class EventDetails(NamedTuple):
    flag: bool
    detail: float
    x: float
    y: float


NO_DETAILS = EventDetails(False, 0.0, 0.0, 0.0)


@compiled
def emit_event(
    zone: Zone, what: OutboundType, row: int, other: int, choice: int, amount: float
) -> None:
    """Add an event about the entity to the outbox, or count it as dropped if there is no room."""
    emit_detailed_event(zone, what, row, other, choice, amount, NO_DETAILS)


@kernel
def emit_detailed_event(
    zone: Zone,
    what: OutboundType,
    row: int,
    other: int,
    choice: int,
    amount: float,
    details: EventDetails,
) -> None:
    outbox, limit = zone.outbox, len(zone.outbox.outbound_events)
    # Mobs can say many things in a tick, and their speech must not crowd out other events.
    if OutboundType.SAID <= what <= OutboundType.CUE and zone.entities[row].role != Role.PLAYER:
        limit //= 4
    # Nor must the hits on an area attack's many victims crowd out a player's own events.
    elif what < OutboundType.SAID and what != OutboundType.DIED:
        limit -= limit // 4
    if outbox.size.count >= limit:
        zone.counters.happenings_dropped += 1
        return
    event = outbox.outbound_events[outbox.size.count]
    event.what, event.row, event.subject = what, row, zone.entities[row].id
    event.other, event.choice, event.amount = other, choice, amount
    if OutboundType.SAID <= what <= OutboundType.CUE:
        event.name, event.x, event.y = (
            zone.relations[row].name,
            zone.bodies[row].x,
            zone.bodies[row].y,
        )
    else:
        event.name, event.x, event.y = 0, details.x, details.y
    event.flag, event.detail = details.flag, details.detail
    outbox.size.count += 1


@compiled
def has_room_for_message(zone: Zone) -> bool:
    """Return whether a message fits. The last eighth is reserved for deaths and answers.

    Those cannot be refused, as a message can.
    """
    return zone.outbox.size.count < len(zone.outbox.outbound_events) * 7 // 8


@compiled
def emit_to_player(zone: Zone, what: OutboundType, row: int, other: int, choice: int) -> None:
    """Emit an event for the entity's own client. Do nothing unless the entity is a player."""
    if zone.entities[row].role == Role.PLAYER:
        emit_event(zone, what, row, other, choice, 0.0)


@compiled
def mark_changed(zone: Zone, row: int, what: PrivateChange) -> None:
    if zone.entities[row].role == Role.PLAYER:
        zone.outbox.changes[row] |= what.value
        zone.outbox.marked.count += 1
