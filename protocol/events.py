"""What a client hears of. Each event has the tick at which it happened."""

from dataclasses import dataclass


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
    speaker: int
    text: str


@dataclass(frozen=True, slots=True)
class TaskFailed:
    """A command of this client's was accepted, but its task could not be finished."""

    tick: int
    command: str
    reason: str


Event = Hit | Died | Said | TaskFailed

EVENTS: dict[str, type[Event]] = {"hit": Hit, "died": Died, "said": Said, "task_failed": TaskFailed}
