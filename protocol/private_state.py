"""What a client alone is told of its player. Keys that this version does not know are ignored."""

from dataclasses import dataclass
from typing import Any, Self


class Answer(int):
    """The tick at which a command applied. `position` is the player's, at the end of that tick."""

    position: tuple[float, float]

    def __new__(cls, tick: int, x: float = 0, y: float = 0) -> Self:
        self = super().__new__(cls, tick)
        self.position = x, y
        return self


@dataclass(frozen=True, slots=True)
class Single:
    """An item with an identity."""

    id: int
    item: str
    slot: str | None  # in which it is worn
    properties: dict[str, Any]
    bound: bool = False  # it cannot pass to another player

    @classmethod
    def read(cls, data: dict[str, Any]) -> Self:
        return cls(data["id"], data["item"], data["slot"], data["properties"], "bound" in data)


@dataclass(frozen=True, slots=True)
class Dialogue:
    """The page that a conversation is at."""

    turn: int
    speaker: int
    text: str
    choices: list[str]

    @classmethod
    def read(cls, data: dict[str, Any]) -> Self:
        return cls(data["turn"], data["speaker"], data["text"], data["choices"])

    def index_of(self, part: str) -> int:
        """Of the first choice that contains it, whatever the letter case; else past the last."""
        found = (n for n, text in enumerate(self.choices) if part.casefold() in text.casefold())
        return next(found, len(self.choices))


@dataclass(frozen=True, slots=True)
class Offer:
    items: dict[str, int]
    singles: list[Single]
    confirmed: bool

    @classmethod
    def read(cls, data: dict[str, Any]) -> Self:
        return cls(data["items"], [*map(Single.read, data["singles"])], data["confirmed"])


@dataclass(frozen=True, slots=True)
class Trade:
    partner: int
    revision: int
    mine: Offer
    theirs: Offer | None  # until the partner has taken it up

    @classmethod
    def read(cls, data: dict[str, Any]) -> Self:
        theirs = data["theirs"] and Offer.read(data["theirs"])
        return cls(data["partner"], data["revision"], Offer.read(data["mine"]), theirs)


@dataclass(frozen=True, slots=True)
class Present:
    id: int
    name: str
    zone: str


@dataclass(frozen=True, slots=True)
class Online:
    total: int
    players: list[Present]  # the first 100, by name

    @classmethod
    def read(cls, data: dict[str, Any]) -> Self:
        return cls(data["total"], [Present(*each[:3]) for each in data["players"]])
