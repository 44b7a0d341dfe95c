"""What a step takes, and what it gives back."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.scripts.handles import Action
from protocol.commands import Command
from world.catalog import PLAYER
from world.faults import Fault
from world.outcomes import Outcome


class Join(NamedTuple):
    character: int  # an odd number; see `world.entities`
    name: str
    kind: int = PLAYER
    at: tuple[float, float] | None = None  # in place of the zone's entry


class Leave(NamedTuple):
    character: int


class Order(NamedTuple):
    character: int
    sequence: int
    command: Command


class Direction(NamedTuple):
    """Actions for any entity, from a simulation. Its answer has the row as its character."""

    row: int
    sequence: int
    actions: tuple[Action, ...]


Input = Join | Leave | Order | Direction


class Player(NamedTuple):
    row: int
    name: str


class Answer(NamedTuple):
    character: int
    sequence: int
    refusal: Outcome | None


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
    # Rows of `world.zone.Happening`. Most have no witness, so they are not made into objects.
    happenings: NDArray[np.void] = field(init=False)
