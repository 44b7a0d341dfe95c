"""What a step takes, and what it gives back."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.scripts.orders import Action
from protocol.commands import Command
from world.catalog import PLAYER
from world.faults import Fault
from world.outcomes import Refusal


@dataclass(frozen=True)
class Character:
    """What a player keeps from one visit to the next. See `server.step.characters`."""

    variables: dict[str, Any]  # the saved ones, and the bases of the saved stats
    items: dict[str, int]
    singles: list[dict[str, Any]]
    gains: dict[str, float]  # in the built-in stats
    timers: list[dict[str, Any]]  # its cooldowns and kept timers, in seconds


class Join(NamedTuple):
    character: int  # an odd number; see `world.entities`
    name: str
    kind: int = PLAYER
    at: tuple[float, float] | None = None  # in place of the zone's entry
    saved: Character | None = None


class Leave(NamedTuple):
    character: int
    saving: bool = False  # whether the report should have its `Character`


class Order(NamedTuple):
    character: int
    sequence: int
    command: Command


class Direction(NamedTuple):
    """Actions for any entity, from a simulation. Its answer has the row as its character."""

    row: int
    sequence: int
    actions: tuple[Action | Command, ...]


Input = Join | Leave | Order | Direction


class Player(NamedTuple):
    row: int
    name: str


class Answer(NamedTuple):
    character: int
    sequence: int
    refusal: Refusal | None


class Happened(NamedTuple):
    """A `world.zone.Happening`, for those few that Python looks at."""

    what: int
    row: int
    subject: int
    other: int
    choice: int
    amount: float
    name: int
    x: float
    y: float


@dataclass
class Report:
    answers: list[Answer] = field(default_factory=list)
    script_faults: list[Fault] = field(default_factory=list)
    departed: dict[int, Character] = field(default_factory=dict)
    changes: dict[int, int] = field(default_factory=dict)  # `world.journal.Changed`, by character
    # Rows of `world.zone.Happening`. Most have no witness, so they are not made into objects.
    happenings: NDArray[np.void] = field(init=False)
