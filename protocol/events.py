"""What a client hears of. Each event has the tick at which it happened."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True)
class Hit:
    tick: int
    victim: int  # an id
    attacker: int  # it may be out of view
    ability: str
    damage: float


@dataclass(frozen=True, slots=True)
class Died:
    tick: int
    victim: int
    killer: int


@dataclass(frozen=True, slots=True)
class Said:
    tick: int
    speaker: int  # 0 for the zone itself
    text: str
    manner: str = "say"  # or "shout", "whisper", "party" or the operator's "announce"
    name: str | None = field(default=None, compare=False)  # of a speaker who may be out of view


@dataclass(frozen=True, slots=True)
class Healed:
    tick: int
    target: int
    healer: int
    ability: str
    amount: float


@dataclass(frozen=True, slots=True)
class Casting:
    tick: int
    caster: int
    ability: str
    target: int
    seconds: float


@dataclass(frozen=True, slots=True)
class Interrupted:
    """A cast has ended without landing."""

    tick: int
    caster: int
    ability: str


@dataclass(frozen=True, slots=True)
class Affected:
    tick: int
    bearer: int
    effect: str
    seconds: float  # 0 as it ends


@dataclass(frozen=True, slots=True)
class Cue:
    tick: int
    source: int  # 0 for the zone itself
    name: str


@dataclass(frozen=True, slots=True)
class Invited:
    tick: int
    inviter: int
    name: str


@dataclass(frozen=True, slots=True)
class TaskFailed:
    """A command of this client's was accepted, but its task could not be finished."""

    tick: int
    command: str
    reason: str


@dataclass(frozen=True, slots=True)
class TradeOffered:
    tick: int
    partner: int
    name: str


@dataclass(frozen=True, slots=True)
class Traded:
    tick: int
    partner: int


@dataclass(frozen=True, slots=True)
class Message:
    """From one of the world's rules or scripts, for this client alone."""

    tick: int
    name: str
    fields: dict[str, Any]


_CombatEvent = Hit | Healed | Died | Casting | Interrupted | Affected
ClientEvent = _CombatEvent | Said | Cue | Invited | TaskFailed | TradeOffered | Traded | Message

EVENTS: dict[str, type[ClientEvent]] = {
    "hit": Hit,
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
    "traded": Traded,
}
