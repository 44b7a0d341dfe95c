"""The events that rules can name. Each has one bit, so a set of events is a mask."""

from typing import NamedTuple

from world.core.values import ValueType


class EventType(NamedTuple):
    name: str
    bit: int
    help: str
    gives: tuple[str, ...]  # the terms that have a meaning in a rule that names it
    asks: ValueType | None  # the type of the filter that a rule may put in brackets
    must_ask: bool
    listeners: tuple[str, ...]  # any of "mobs", "players" and "triggers"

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
    assert len(EVENTS) < 63, "a set of events must fit in a 64-bit mask"
    EVENTS[name] = EventType(
        name, bit, help, tuple(gives.split()), asks, must_ask, tuple(where.split())
    )
    return bit


_BODIES, _ANYONE, _OF_PLAYERS = "mobs players", "mobs players triggers", "players triggers"

ENEMY_SPOTTED = _event("enemy_spotted", "An enemy came into sight. `source` is that enemy.")
ENEMY_LOST = _event(
    "enemy_lost", "`source`, a visible enemy on the threat list, went out of sight, died or left."
)
ATTACKED = _event(
    "attacked",
    "Another entity's attack or effect hit this entity for `amount`. `source` is the attacker.",
    "source amount",
    where=_BODIES,
)
CALLED = _event("called", "An ally called for help. `source` is the ally's target.")
ALLY_HURT = _event("ally_hurt", "`attacker` hit `source`, an ally in sight.", "source attacker")
HEALTH_BELOW = _event(
    "health_below",
    "This entity's health fell below the given percentage.",
    "",
    ValueType.NUMBER,
    _BODIES,
)
HEALTH_ABOVE = _event(
    "health_above",
    "This entity's health rose to the given percentage.",
    "",
    ValueType.NUMBER,
    _BODIES,
)
INTERRUPTED = _event(
    "interrupted", "`source` interrupted this entity's cast.", asks=ValueType.ABILITY
)
KILL = _event("kill", "This entity killed `source`.", asks=ValueType.KIND)
DEATH = _event(
    "death", "`source` killed this entity. The rule can use only actions that take no time."
)
SPAWN = _event(
    "spawn",
    "This entity has just spawned. For a trigger, the zone has just started.",
    "",
    where="mobs triggers",
)
GOT_HOME = _event("got_home", "This entity reached its home with `go_home()`.", "")
WAYPOINT = _event(
    "waypoint",
    "`patrol()` reached waypoint number `amount`, counted from 1.",
    "amount",
    ValueType.NUMBER,
)
TASK_FAILED = _event(
    "task_failed",
    "An action in one of this entity's rules failed. `text` is the reason.",
    "source text",
    ValueType.REASON,
    _ANYONE,
)
TIMER = _event("timer", "This entity's timer of that name ran out.", "", ValueType.TIMER, _ANYONE)
SIGNAL = _event(
    "signal",
    "`source` sent the named signal. `amount` is the number sent with it.",
    "source amount",
    ValueType.SIGNAL,
    _ANYONE,
)
HEARD = _event("heard", "`source` said, shouted or whispered `text`.", "source text", where=_ANYONE)
INVITED = _event("invited", "`source` invited this entity to a party.")
RECEIVED = _event(
    "received",
    "`source` gave this entity `amount` of `item`.",
    "source amount item",
    ValueType.ITEM,
)
INTERACT = _event("interact", "`source` came up to this entity and used `interact`.", where=_BODIES)
TAKEN = _event(
    "taken",
    "`source` picked up `amount` of `item`.",
    "source amount item",
    ValueType.ITEM,
    "triggers",
)
DIED = _event(
    "died",
    "`attacker` killed `source`. A player's rules get this event only for that player's own death.",
    "source attacker",
    ValueType.KIND,
    _OF_PLAYERS,
)
ENTERED = _event(
    "entered", "A player, `source`, entered a region.", "source", ValueType.REGION, _OF_PLAYERS
)
LEFT = _event(
    "left",
    "A player, `source`, left a region or died in it.",
    "source",
    ValueType.REGION,
    _OF_PLAYERS,
)
JOINED = _event("joined", "A player, `source`, joined the game.", where=_OF_PLAYERS)
LEFT_GAME = _event("left_game", "A player, `source`, is leaving the game.", where=_OF_PLAYERS)
REVIVED = _event("revived", "A player, `source`, came back to life.", where=_OF_PLAYERS)
KILLED = _event(
    "killed",
    "A player, `source`, has credit for the death of `victim`.",
    "source victim",
    ValueType.KIND,
    _OF_PLAYERS,
)
GOT_ITEM = _event(
    "got_item",
    "A player, `source`, gained `amount` of `item`, by any means.",
    "source amount item",
    ValueType.ITEM,
    _OF_PLAYERS,
)
USED = _event(
    "used", "A player, `source`, ate or used `item`.", "source item", ValueType.ITEM, _OF_PLAYERS
)
EQUIPPED = _event(
    "equipped", "A player, `source`, equipped `item`.", "source item", ValueType.ITEM, _OF_PLAYERS
)
DOOR_OPENED = _event(
    "door_opened",
    "`source` opened a door. A player or mob gets this event within the world's `earshot`.",
    "source",
    ValueType.DOOR,
    _ANYONE,
)
DOOR_CLOSED = _event(
    "door_closed",
    "`source` closed a door. A player or mob gets this event within the world's `earshot`.",
    "source",
    ValueType.DOOR,
    _ANYONE,
)
NOISE = _event(
    "noise",
    "This entity heard `source`, which is an enemy that it cannot see or an entity that used "
    "`make_noise`.",
)
INCOMING = _event("incoming", "A projectile in sight, `source`, is on course to hit this entity.")
TOUCHED = _event(
    "touched",
    "This projectile touched `source`. If `source` is `nobody`, it reached a wall or the end of "
    "its range.",
)
TOLD = _event(
    "told",
    "A member of this entity's squad used `tell`. `source` is the entity that the message is "
    "about, or the sender if it names none.",
    asks=ValueType.NEWS,
)
MEMBER_DIED = _event(
    "member_died", "`attacker` killed `source`, a member of this entity's squad.", "source attacker"
)
NEW_LEADER = _event("new_leader", "`source` became the leader of this entity's squad.")

WARNED = _event(
    "warned",
    "`source` began a cast whose area covers this entity, or its area on the ground is hitting it.",
    asks=ValueType.ABILITY,
)
TALKED = _event(
    "talked",
    "A player, `source`, came up to `speaker` and used `interact`.",
    "source speaker",
    ValueType.KIND,
    _OF_PLAYERS,
)
NEW_DAY = _event(
    "new_day",
    "The daily reset has come. A player who was offline then gets the event at its next login.",
    "",
    where=_OF_PLAYERS,
)
NEW_WEEK = _event("new_week", "The same for the weekly reset.", "", where=_OF_PLAYERS)

COMBAT_EVENTS = (
    ENEMY_SPOTTED | ENEMY_LOST | ATTACKED | CALLED | ALLY_HURT | NOISE | INCOMING | WARNED
)
# Events that one source can keep raising at no cost.
REPEATING_EVENTS = COMBAT_EVENTS | HEARD | INVITED
# Events that mobs send to each other; see `ai.core.event_limits`.
SENT_EVENTS = SIGNAL | HEARD | NOISE | CALLED | TOLD
HEALTH_EVENTS = HEALTH_BELOW | HEALTH_ABOVE
OWN_EVENTS = HEALTH_EVENTS | TIMER  # these stay queued until a state listens for them
# Events of ordinary roaming and fighting. Any other event marks its listener dirty; see
# `world.entities.dirty_flags`.
ROUTINE_EVENTS = (
    COMBAT_EVENTS | HEALTH_EVENTS | INTERRUPTED | SPAWN | GOT_HOME | WAYPOINT | TASK_FAILED
)
ANY = 0  # as `which`: no filter
THRESHOLD_SCALE = 1000  # scales a fractional health percentage to an integer `which`
