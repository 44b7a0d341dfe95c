"""What a step tells the outside: compiled code writes it down, and plain Python passes it on."""

from enum import IntEnum, auto

from world.core.roles import Role
from world.jit import compiled
from world.state.zone import Zone


class OutboundType(IntEnum):
    # For those who see the subject. `choice` is a name or a text.
    HIT = 0  # other: the attacker; choice: the ability or effect; amount: the damage
    HEALED = auto()  # likewise
    DIED = auto()  # other: the killer
    CASTING = auto()  # other: the victim; choice: the ability; amount: ticks
    INTERRUPTED = auto()  # choice: the ability
    EFFECT = auto()  # choice: the effect; amount: ticks, or 0 as it ends
    SAID = auto()
    # For others.
    SHOUTED = auto()
    WHISPERED = auto()  # other: the hearer
    CUE = auto()
    # For the subject, who is a player.
    TASK_FAILED = auto()  # other: the outcome; choice: the action; amount: its origin
    INVITED = auto()  # other: the inviter; choice: its name
    TRADE_OFFERED = auto()  # likewise
    TRADED = auto()  # other: the partner
    MESSAGE = auto()  # choice: its name and fields, as JSON


class PrivateChange(IntEnum):
    """Something of a player's that its client is told whole. Each is a bit."""

    ITEMS = 1
    PARTY = 2
    TALK = 4
    TRADE = 8
    ITEM_INSTANCES = 16
    SPEED = 32
    MEMBERSHIP = 64  # it has itself accepted or left, which its party in other zones must learn
    IGNORED = 128


@compiled
def emit_event(
    zone: Zone, what: OutboundType, row: int, other: int, choice: int, amount: float
) -> None:
    outbox, room = zone.outbox, len(zone.outbox.outbound_events)
    # Mobs can say many things in a tick, and their talk must not crowd out the rest.
    if OutboundType.SAID <= what <= OutboundType.CUE and zone.entities[row].role != Role.PLAYER:
        room //= 4
    elif (
        what < OutboundType.SAID and what != OutboundType.DIED
    ):  # nor an area's many victims a player's own news
        room -= room // 4
    if outbox.tally.count >= room:
        zone.counters.happenings_dropped += 1
        return
    happening = outbox.outbound_events[outbox.tally.count]
    happening.what, happening.row, happening.subject = what, row, zone.entities[row].id
    happening.other, happening.choice, happening.amount = other, choice, amount
    if OutboundType.SAID <= what <= OutboundType.CUE:
        happening.name, happening.x, happening.y = (
            zone.relations[row].name,
            zone.bodies[row].x,
            zone.bodies[row].y,
        )
    else:
        happening.name, happening.x, happening.y = 0, 0.0, 0.0
    outbox.tally.count += 1


@compiled
def has_room_for_message(zone: Zone) -> bool:
    """The last eighth is for deaths and answers, which cannot be refused."""
    return zone.outbox.tally.count < len(zone.outbox.outbound_events) * 7 // 8


@compiled
def emit_to_player(zone: Zone, what: OutboundType, row: int, other: int, choice: int) -> None:
    """Mobs have no client."""
    if zone.entities[row].role == Role.PLAYER:
        emit_event(zone, what, row, other, choice, 0.0)


@compiled
def mark_changed(zone: Zone, row: int, what: PrivateChange) -> None:
    if zone.entities[row].role == Role.PLAYER:
        zone.outbox.changes[row] |= what.value
