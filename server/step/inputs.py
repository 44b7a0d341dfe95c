"""What a step takes, and what it gives back."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from protocol.commands import Command
from world.outcomes import Outcome


class Join(NamedTuple):
    character: int  # an odd number; see `world.entities`
    name: str


class Leave(NamedTuple):
    character: int


class Order(NamedTuple):
    character: int
    sequence: int
    command: Command


Input = Join | Leave | Order


class Player(NamedTuple):
    row: int
    name: str


class Answer(NamedTuple):
    character: int
    sequence: int
    refusal: Outcome | None


class Speech(NamedTuple):
    row: int
    speaker: int  # an id
    text: str


@dataclass
class Report:
    answers: list[Answer] = field(default_factory=list)
    speech: list[Speech] = field(default_factory=list)
    # Rows of `world.zone.Happening`. Most have no witness, so they are not made into objects.
    happenings: NDArray[np.void] = field(init=False)
