"""The events that rules can name, and each mob's queue of those it has yet to answer.

All of a zone's queues are chains in one pool, so any one of them can be long. A *link* is an index
into the pool plus 1, or 0 at the end of a chain.
"""

from collections.abc import Iterator
from enum import IntEnum, auto
from typing import NamedTuple

from world.catalog import NONE
from world.compiled import compiled, kernel
from world.dirty import mark_dirty
from world.records import QueuedEvent
from world.values import ValueType
from world.zone import Zone


class EventType(NamedTuple):
    name: str
    bit: int
    help: str
    gives: tuple[str, ...]  # the terms that have a meaning in a rule that names it
    asks: ValueType | None  # what a rule may put in brackets, to take only some
    must_ask: bool
    listeners: tuple[str, ...]  # of "mobs", "players" and "triggers"

    def __str__(self) -> str:
        if self.asks is None:
            return self.name
        return f"{self.name}({self.asks.noun})" + ("" if self.must_ask else f", {self.name}")


EVENTS: dict[str, EventType] = {}


def _event(
    name: str, help: str, gives: str = "source", asks: ValueType | None = None, where: str = "mobs"
) -> int:
    must_ask = asks in (ValueType.TIMER, ValueType.SIGNAL, ValueType.NEWS) or name.startswith(
        "health"
    )
    bit = 1 << len(EVENTS)
    assert len(EVENTS) < 63, "a mind keeps their bits in one word"
    EVENTS[name] = EventType(
        name, bit, help, tuple(gives.split()), asks, must_ask, tuple(where.split())
    )
    return bit


_BODIES, _ANYONE, _OF_PLAYERS = "mobs players", "mobs players triggers", "players triggers"

ENEMY_SPOTTED = _event("enemy_spotted", "An enemy came into sight. `source` is that enemy.")
ENEMY_LOST = _event("enemy_lost", "A foe in sight, `source`, went out of sight, died or left.")
ATTACKED = _event(
    "attacked", "Another's blow or effect hit it for `amount`. `source` is the attacker.",
    "source amount", where=_BODIES,
)  # fmt: skip
CALLED = _event("called", "An ally called for help. `source` is the ally's target.")
ALLY_HURT = _event(
    "ally_hurt", "`attacker` struck `source`, an ally in sight.", "source attacker"
)  # fmt: skip
HEALTH_BELOW = _event(
    "health_below", "Its health fell below that percentage.", "", ValueType.NUMBER, _BODIES
)
HEALTH_ABOVE = _event(
    "health_above", "Its health rose to that percentage.", "", ValueType.NUMBER, _BODIES
)
INTERRUPTED = _event("interrupted", "`source` interrupted its cast.", asks=ValueType.ABILITY)
KILL = _event("kill", "It killed `source`.", asks=ValueType.KIND)
DEATH = _event("death", "`source` killed it. The rule's actions must all take no time.")
SPAWN = _event(
    "spawn", "It has just appeared; or, for a trigger, the zone has.", "", where="mobs triggers"
)
GOT_HOME = _event("got_home", "`go_home()` has arrived.", "")
WAYPOINT = _event(
    "waypoint", "`patrol()` reached waypoint number `amount`, counted from 1.",
    "amount", ValueType.NUMBER,
)  # fmt: skip
TASK_FAILED = _event(
    "task_failed", "One of its rules' actions failed. `text` is the reason.",
    "source text", ValueType.REASON, _ANYONE,
)  # fmt: skip
TIMER = _event("timer", "One of its timers ran out.", "", ValueType.TIMER, _ANYONE)
SIGNAL = _event(
    "signal",
    "`source` sent that signal, with `amount`.",
    "source amount",
    ValueType.SIGNAL,
    _ANYONE,
)
HEARD = _event("heard", "`source` said, shouted or whispered `text`.", "source text", where=_ANYONE)
INVITED = _event("invited", "`source` invited it to a party.")
RECEIVED = _event(
    "received", "`source` gave it `amount` of `item`.", "source amount item", ValueType.ITEM
)
INTERACT = _event("interact", "`source` has come up to it, and used `interact`.", where=_BODIES)
TAKEN = _event(
    "taken",
    "`source` picked up `amount` of `item`.",
    "source amount item",
    ValueType.ITEM,
    "triggers",
)
DIED = _event(
    "died", "`attacker` killed `source`. A player's rules hear only of its own death.",
    "source attacker", ValueType.KIND, _OF_PLAYERS,
)  # fmt: skip
ENTERED = _event(
    "entered", "A player, `source`, came into a region.", "source", ValueType.REGION, _OF_PLAYERS
)
LEFT = _event(
    "left",
    "A player, `source`, left a region or died in it.",
    "source",
    ValueType.REGION,
    _OF_PLAYERS,
)
JOINED = _event("joined", "A player, `source`, came into the game.", where=_OF_PLAYERS)
LEFT_GAME = _event("left_game", "A player, `source`, is leaving the game.", where=_OF_PLAYERS)
REVIVED = _event("revived", "A player, `source`, came back to life.", where=_OF_PLAYERS)
KILLED = _event(
    "killed", "A player, `source`, has credit for the death of `victim`.",
    "source victim", ValueType.KIND, _OF_PLAYERS,
)  # fmt: skip
GOT_ITEM = _event(
    "got_item", "A player, `source`, came by `amount` of `item`, in any way.",
    "source amount item", ValueType.ITEM, _OF_PLAYERS,
)  # fmt: skip
USED = _event("used", "A player, `source`, ate `item`.", "source item", ValueType.ITEM, _OF_PLAYERS)
EQUIPPED = _event(
    "equipped", "A player, `source`, put on `item`.", "source item", ValueType.ITEM, _OF_PLAYERS
)
DOOR_OPENED = _event(
    "door_opened", "`source` opened a door. A body hears one within the world's `earshot`.",
    "source", ValueType.DOOR, _ANYONE,
)  # fmt: skip
DOOR_CLOSED = _event(
    "door_closed", "Likewise, `source` shut one.", "source", ValueType.DOOR, _ANYONE
)
NOISE = _event(
    "noise", "It heard `source`: an enemy that it cannot see, or one that used `make_noise`."
)
INCOMING = _event("incoming", "A projectile in sight, `source`, is on course to hit it.")
TOUCHED = _event(
    "touched", "A projectile met `source`; or with nobody, a wall or the end of its range."
)
TOLD = _event(
    "told", "One of its squad used `tell`. `source` is whom that is about, or else the teller.",
    asks=ValueType.NEWS,
)  # fmt: skip
MEMBER_DIED = _event("member_died", "`attacker` killed `source`, of its squad.", "source attacker")
NEW_LEADER = _event("new_leader", "`source` has taken the lead of its squad.")

COMBAT_EVENTS = ENEMY_SPOTTED | ENEMY_LOST | ATTACKED | CALLED | ALLY_HURT | NOISE | INCOMING
REPEATING_EVENTS = COMBAT_EVENTS | HEARD | INVITED  # what one source can go on raising, for nothing
SENT_EVENTS = (
    SIGNAL | HEARD | NOISE | CALLED | TOLD
)  # what mobs raise in each other; see `ai.sending`
HEALTH_EVENTS = HEALTH_BELOW | HEALTH_ABOVE
OWN_EVENTS = HEALTH_EVENTS | TIMER  # the mob's own, which wait for a state that names them
# Those that are part of roaming and fighting. Any other makes its hearer dirty; see `world.dirty`.
ROUTINE_EVENTS = (
    COMBAT_EVENTS | HEALTH_EVENTS | INTERRUPTED | SPAWN | GOT_HOME | WAYPOINT | TASK_FAILED
)
ANY = 0  # as `which`
THRESHOLD_SCALE = 1000  # `which` is a whole number, and a percentage need not be

MAX_EVENTS = 4096  # in one queue
MAX_SENT_EVENTS = 1024  # in one queue, for an action that can be refused to add another
SHORT_QUEUE = 2  # one with fewer has room even while others have filled the pool
COMPARE_WORK = 6  # for each waiting event that a sent one is compared with; see `ai.sending`
MERGE_FROM = 8  # waiting events; a shorter queue has each one apart


class EventStatus(IntEnum):
    """Of a waiting event, as of the last pass over the rules. See `ai.brains.notices`."""

    NEW = 0  # it came during the pass, or since
    OPEN = auto()
    HELD = auto()  # for a rule that has to wait
    PARKED = auto()  # until a state that names it
    POSTPONED = auto()  # a rule has fired on it, but an action could not start yet


@compiled
def listens_for(zone: Zone, row: int, event: int) -> bool:
    return zone.brain_states[row].listens & event != 0


@compiled
def anyone_listens_for(zone: Zone, event: int) -> bool:
    """In any state of any brain. If not, there is no need to look for who would be told."""
    return zone.catalog.settings.listened_events & event != 0


@compiled
def first_event(zone: Zone, row: int) -> int:
    """The index of its oldest, or NONE."""
    return zone.brain_states[row].first_event - 1


@compiled
def next_event(zone: Zone, index: int) -> int:
    return zone.events[index].later - 1


@compiled
def has_waiting_event(zone: Zone, row: int) -> bool:
    """One that the next pass over its rules will offer them."""
    index = first_event(zone, row)
    while index != NONE and zone.events[index].status >= EventStatus.PARKED:
        index = next_event(zone, index)
    return index != NONE


def queued_events(zone: Zone, row: int) -> Iterator[QueuedEvent]:
    """For Python: the oldest first."""
    index = first_event(zone, row)
    while index != NONE:
        yield zone.events[index]
        index = next_event(zone, index)


@compiled
def raise_event(zone: Zone, row: int, event: int, which: int, source: int, detail: float) -> None:
    """Queue it, if a rule of the mob's present state names it."""
    if listens_for(zone, row, event):
        queue_event(zone, row, event, which, source, detail)


@kernel
def queue_event(zone: Zone, row: int, event: int, which: int, source: int, detail: float) -> int:
    """Whatever its state. Returns its index, or NONE if it was merged with another or lost."""
    mind, clock = zone.brain_states[row], zone.clock
    if not event & ROUTINE_EVENTS:
        mark_dirty(zone, row)
    if mind.event_count >= MERGE_FROM and _try_merge(zone, row, event, which, source, detail):
        return NONE
    if mind.event_count == MAX_EVENTS or clock.events_held == len(zone.events):
        zone.counters.events_dropped += 1
        zone.memories[row].events_lost += 1
        return NONE
    index = _append(zone, row)
    notice = zone.events[index]
    notice.event, notice.which, notice.source, notice.detail = event, which, source, detail
    notice.status = notice.next_rule = notice.repeats = 0
    notice.was_taken = notice.is_late = False
    notice.rule = notice.step = NONE
    if listens_for(zone, row, event):
        wake_brain(zone, row)
    return index


@compiled
def has_room_for_event(zone: Zone, row: int) -> bool:
    """For one that an action sends. The rest of the room is for what cannot be refused."""
    return has_room_for_broadcast(zone, row, 1)


@compiled
def has_room_for_broadcast(zone: Zone, row: int, listeners: int) -> bool:
    """Likewise, for one that goes to so many at once."""
    waiting = zone.brain_states[row].event_count
    eighths = 7 if waiting < SHORT_QUEUE else 6
    is_in_pool = zone.clock.events_held + listeners <= len(zone.events) * eighths // 8
    return is_in_pool and waiting < MAX_SENT_EVENTS


@compiled
def find_event(zone: Zone, row: int, event: int, which: int, source: int) -> int:
    index = first_event(zone, row)
    while index != NONE:
        notice = zone.events[index]
        if notice.event == event and notice.which == which and notice.source == source:
            break
        index = next_event(zone, index)
    return index


@compiled
def is_queued(zone: Zone, row: int, event: int, which: int, source: int) -> bool:
    return find_event(zone, row, event, which, source) != NONE


@compiled
def remove_event(zone: Zone, row: int, index: int) -> int:
    """With its repeats. Returns the index of the one after it."""
    mind, notice, clock = zone.brain_states[row], zone.events[index], zone.clock
    first, after = first_event(zone, row), next_event(zone, index)
    zone.events[first if after == NONE else after].earlier = notice.earlier
    if index == first:
        mind.first_event = notice.later
    else:
        zone.events[notice.earlier].later = notice.later
    notice.owner, notice.later, notice.detail = NONE, clock.first_free_event, 0.0
    clock.first_free_event = index + 1
    mind.event_count -= 1
    clock.events_held -= 1
    return after


@compiled
def clear_events(zone: Zone, row: int) -> None:
    while zone.brain_states[row].first_event:
        remove_event(zone, row, first_event(zone, row))


@compiled
def unpark_events(zone: Zone, row: int) -> None:
    """Its rules have changed."""
    index = first_event(zone, row)
    while index != NONE:
        if zone.events[index].status == EventStatus.PARKED:
            zone.events[index].status = EventStatus.NEW
        index = next_event(zone, index)


@kernel
def drop_events(zone: Zone, row: int, events: int, which: int) -> None:
    index = first_event(zone, row)
    while index != NONE:
        notice = zone.events[index]
        is_meant = notice.event & events and (which == ANY or notice.which == which)
        index = remove_event(zone, row, index) if is_meant else next_event(zone, index)


@compiled
def _append(zone: Zone, row: int) -> int:
    mind, clock, first = zone.brain_states[row], zone.clock, first_event(zone, row)
    if clock.first_free_event:
        index = clock.first_free_event - 1
        clock.first_free_event = zone.events[index].later
    else:
        index = clock.events_used
        clock.events_used += 1
    notice = zone.events[index]
    notice.owner, notice.later, notice.earlier = row, 0, index
    if first == NONE:
        mind.first_event = index + 1
    else:
        notice.earlier, zone.events[first].earlier = zone.events[first].earlier, index
        zone.events[notice.earlier].later = index + 1
    mind.event_count += 1
    clock.events_held += 1
    return index


@compiled
def _try_merge(zone: Zone, row: int, event: int, which: int, source: int, detail: float) -> bool:
    """With those that are held for a busy rule, so that a long wait fills no queue.

    One that is just like another becomes its repeat. Past `MERGE_FROM` from one source, a further
    blow adds its damage to the last one, and further words take the place of the last.
    """
    index, last, count = first_event(zone, row), NONE, 0
    while index != NONE and zone.events[index].status != EventStatus.NEW:  # those come last
        notice = zone.events[index]
        zone.clock.broadcast_work += COMPARE_WORK if event & SENT_EVENTS else 0
        is_alike = notice.event == event and notice.which == which and notice.source == source
        if is_alike and notice.status == EventStatus.HELD:
            if notice.detail == detail and not event & REPEATING_EVENTS:
                notice.repeats += 1
                return True
            last, count = index, count + 1
        index = next_event(zone, index)
    if count < MERGE_FROM or not event & REPEATING_EVENTS:
        return False
    zone.events[last].detail = detail + (zone.events[last].detail if event == ATTACKED else 0.0)
    return True


@compiled
def wake_brain(zone: Zone, row: int) -> None:
    """Have the mob think at the next chance."""
    if zone.brain_states[row].state != NONE:
        zone.think_at[row] = zone.clock.tick
