"""State that is sent only to the player it concerns. Unknown keys are ignored when reading."""

from dataclasses import dataclass
from typing import Any, Self


class Answer(int):
    """The tick at which a command was applied. `position` is the player's position after it."""

    position: tuple[float, float]

    def __new__(cls, tick: int, x: float = 0, y: float = 0) -> Self:
        self = super().__new__(cls, tick)
        self.position = x, y
        return self


@dataclass(frozen=True, slots=True)
class Single:
    """An item instance: an item with its own id and properties. `item` is the item's name."""

    id: int
    item: str
    slot: str | None  # the slot in which it is equipped, if any
    properties: dict[str, Any]
    bound: bool = False  # soulbound: it cannot pass to another player

    @classmethod
    def read(cls, data: dict[str, Any]) -> Self:
        return cls(data["id"], data["item"], data["slot"], data["properties"], "bound" in data)


@dataclass(frozen=True, slots=True)
class Dialogue:
    """The current page of a conversation: the speaker's text, and the replies to choose from."""

    turn: int
    speaker: int
    text: str
    choices: list[str]

    @classmethod
    def read(cls, data: dict[str, Any]) -> Self:
        return cls(data["turn"], data["speaker"], data["text"], data["choices"])

    def index_of(self, part: str) -> int:
        """Return the index of the first choice containing `part`, ignoring case.

        If no choice matches, return `len(choices)`.
        """
        found = (n for n, text in enumerate(self.choices) if part.casefold() in text.casefold())
        return next(found, len(self.choices))


@dataclass(frozen=True, slots=True)
class Offer:
    """One player's side of a trade."""

    items: dict[str, int]
    singles: list[Single]
    confirmed: bool

    @classmethod
    def read(cls, data: dict[str, Any]) -> Self:
        return cls(data["items"], [*map(Single.read, data["singles"])], data["confirmed"])


@dataclass(frozen=True, slots=True)
class Trade:
    """A trade in progress. `Bot.confirm_trade` agrees to the offers as of one `revision`."""

    partner: int
    revision: int
    mine: Offer
    theirs: Offer | None  # None until the partner joins the trade

    @classmethod
    def read(cls, data: dict[str, Any]) -> Self:
        theirs = data["theirs"] and Offer.read(data["theirs"])
        return cls(data["partner"], data["revision"], Offer.read(data["mine"]), theirs)


@dataclass(frozen=True, slots=True)
class Present:
    """One player in the result of `Bot.who`."""

    id: int
    name: str
    zone: str


@dataclass(frozen=True, slots=True)
class Online:
    """The result of `Bot.who`: the number of matching players, and a list of them."""

    total: int
    players: list[Present]  # the first 100, by name

    @classmethod
    def read(cls, data: dict[str, Any]) -> Self:
        return cls(data["total"], [Present(*each[:3]) for each in data["players"]])
