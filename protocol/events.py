"""The events that a client receives. Each has the tick at which it happened."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True)
class Hit:
    """An entity took damage. `victim` and `attacker` are entity ids."""

    tick: int
    victim: int
    attacker: int  # may be out of view
    ability: str
    damage: float  # after armour and shields
    crit: bool = False
    absorbed: float = 0  # by shields


@dataclass(frozen=True, slots=True)
class Missed:
    """An ability missed, or its victim was immune to a part of it or to an effect."""

    tick: int
    victim: int
    attacker: int
    ability: str  # or the effect's name
    why: str  # "miss" or "immune"


@dataclass(frozen=True, slots=True)
class Died:
    """An entity died. `victim` and `killer` are entity ids."""

    tick: int
    victim: int
    killer: int


@dataclass(frozen=True, slots=True)
class Said:
    """A chat message. `manner` is its channel."""

    tick: int
    speaker: int  # 0 for the zone itself
    text: str
    manner: str = "say"  # or "shout", "whisper", "party" or the operator's "announce"
    name: str | None = field(default=None, compare=False)  # the speaker's, who may be out of view


@dataclass(frozen=True, slots=True)
class Healed:
    """An entity was healed. `target` and `healer` are entity ids."""

    tick: int
    target: int
    healer: int
    ability: str
    amount: float
    crit: bool = False


@dataclass(frozen=True, slots=True)
class Casting:
    """An entity began a cast or a channel that takes `seconds`. `Bot.areas` has its shape."""

    tick: int
    caster: int
    ability: str
    target: int  # 0 if it is aimed at a place
    seconds: float
    channel: bool = False


@dataclass(frozen=True, slots=True)
class Interrupted:
    """A cast ended without taking effect."""

    tick: int
    caster: int
    ability: str


@dataclass(frozen=True, slots=True)
class Affected:
    """An effect (a buff or debuff) was applied to `bearer`, or ended."""

    tick: int
    bearer: int
    effect: str
    seconds: float  # 0 when the effect ends
    stacks: int = 1


@dataclass(frozen=True, slots=True)
class Cue:
    """A named trigger for a sound or an animation."""

    tick: int
    source: int  # 0 for the zone itself
    name: str


@dataclass(frozen=True, slots=True)
class Invited:
    """This player was invited to a party."""

    tick: int
    inviter: int
    name: str


@dataclass(frozen=True, slots=True)
class TaskFailed:
    """A command from this client was accepted, but its task could not be finished."""

    tick: int
    command: str
    reason: str


@dataclass(frozen=True, slots=True)
class TradeOffered:
    """Another player offered to trade with this player."""

    tick: int
    partner: int
    name: str


@dataclass(frozen=True, slots=True)
class Declined:
    """Another player declined this player's offer, which is "party" or "trade"."""

    tick: int
    player: int
    offer: str
    name: str


@dataclass(frozen=True, slots=True)
class TradeWithdrawn:
    """Another player's offer to trade ended before this player took it up."""

    tick: int
    partner: int


@dataclass(frozen=True, slots=True)
class Traded:
    """This player's trade with `partner` was completed."""

    tick: int
    partner: int


@dataclass(frozen=True, slots=True)
class Looted:
    """An item went to a member of this player's party, by turn or by a roll."""

    tick: int
    winner: int
    item: str


@dataclass(frozen=True, slots=True)
class Message:
    """A message that one of the world's rules or scripts sent to this client alone."""

    tick: int
    name: str
    fields: dict[str, Any]


_CombatEvent = Hit | Missed | Healed | Died | Casting | Interrupted | Affected
_PrivateEvent = Invited | TaskFailed | TradeOffered | Traded | Looted | Message
ClientEvent = _CombatEvent | Said | Cue | _PrivateEvent | Declined | TradeWithdrawn

EVENTS: dict[str, type[ClientEvent]] = {
    "hit": Hit,
    "missed": Missed,
    "healed": Healed,
    "died": Died,
    "casting": Casting,
    "interrupted": Interrupted,
    "affected": Affected,
    "said": Said,
    "cue": Cue,
    "invited": Invited,
    "task_failed": TaskFailed,
    "trade_offered": TradeOffered,
    "trade_withdrawn": TradeWithdrawn,
    "declined": Declined,
    "traded": Traded,
    "looted": Looted,
}
