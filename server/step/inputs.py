"""What a step takes, and what it gives back."""

from dataclasses import dataclass, field
from typing import NamedTuple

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


class Happened(NamedTuple):
    """A row of the journal; see `world.journal.What` for the meanings."""

    what: int
    row: int
    subject: int
    other: int
    choice: int
    amount: float


@dataclass
class Report:
    answers: list[Answer] = field(default_factory=list)
    speech: list[Speech] = field(default_factory=list)
    happenings: list[Happened] = field(default_factory=list)
