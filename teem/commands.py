"""A bot's commands. Each returns the tick at which it applied, or raises `Refused`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from protocol.replica import Entity
from protocol.wire import Insertion

Target = int | Entity  # or its id
Addressee = Target | str  # or a player's name


def _id(target: Addressee | None) -> int | str | None:
    return target.id if isinstance(target, Entity) else target


class Commands(ABC):
    @abstractmethod
    async def _ask(self, name: str, **arguments: object) -> Any: ...

    async def move_to(self, x: float, y: float, *, tasks: Insertion = "replace") -> int:
        """Set off for the point, or the nearest that can be reached."""
        return int(await self._ask("move_to", x=float(x), y=float(y), tasks=tasks))

    async def follow(self, target: Target, *, tasks: Insertion = "replace") -> int:
        """Keep near an entity, until it dies or leaves the view."""
        return int(await self._ask("follow", target=_id(target), tasks=tasks))

    async def attack(
        self, target: Target, *, tasks: Insertion = "replace", using: Sequence[str] | None = None
    ) -> int:
        """Close in and fight until the target dies or leaves the view."""
        names = [using] if isinstance(using, str) else using
        choice = {} if names is None else {"using": list(names)}
        return int(await self._ask("attack", target=_id(target), tasks=tasks, **choice))

    async def cast(
        self, ability: str, target: Target | None = None, *, tasks: Insertion = "front"
    ) -> int:
        """Use one ability once, on the target or on oneself, then go on as before."""
        return int(await self._ask("cast", ability=ability, target=_id(target), tasks=tasks))

    async def use(self, item: str, *, tasks: Insertion = "front") -> int:
        """Eat an item, then go on as before."""
        return int(await self._ask("use", item=item, tasks=tasks))

    async def give(
        self, target: Target, item: str, count: int = 1, *, tasks: Insertion = "front"
    ) -> int:
        """Walk up to an entity, and hand them over."""
        return int(await self._ask("give", target=_id(target), item=item, count=count, tasks=tasks))

    async def drop(self, item: str, count: int = 1) -> int:
        """Leave them in a pile on the ground."""
        return int(await self._ask("drop", item=item, count=count))

    async def pick_up(self, pile: Target, *, tasks: Insertion = "replace") -> int:
        """Walk to a pile, and take all of it."""
        return int(await self._ask("pick_up", target=_id(pile), tasks=tasks))

    async def wait(self, seconds: float, *, tasks: Insertion = "replace") -> int:
        """Add standing still to the task list. This does not sleep."""
        return int(await self._ask("wait", seconds=float(seconds), tasks=tasks))

    async def stop(self) -> int:
        """Empty the task list."""
        return int(await self._ask("stop"))

    async def say(self, text: str) -> int:
        return int(await self._ask("say", text=text))

    async def shout(self, text: str) -> int:
        return int(await self._ask("shout", text=text))

    async def whisper(self, target: Addressee, text: str) -> int:
        return int(await self._ask("whisper", target=_id(target), text=text))

    async def invite(self, target: Addressee) -> int:
        return int(await self._ask("invite", target=_id(target)))

    async def accept(self, inviter: Addressee | None = None) -> int:
        """Join the party of that inviter, or of the latest."""
        return int(await self._ask("accept", target=_id(inviter)))

    async def leave(self) -> int:
        """Leave the party. To leave the game, end the `connect` block."""
        return int(await self._ask("leave"))
