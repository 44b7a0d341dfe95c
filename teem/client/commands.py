"""The `Bot` methods for gameplay commands.

A command returns the tick at which it was applied, or raises `Refused`. The methods written here
have static types. Any other command that `protocol.commands` declares gets a generated method when
it is accessed.
"""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING, Any

from protocol.private_state import Answer, Dialogue, Online, Single, Trade
from protocol.replica import Entity
from protocol.wire import Insertion
from teem.client.errors import Refused

Target = int | Entity  # an entity or its id
Addressee = Target | str  # a target or a player's name


Item = str | int | Single  # an item's name, an item instance or an instance's id


def _to_id(target: object) -> object:
    return target.id if isinstance(target, Entity | Single) else target


class BotCommands(ABC):
    dialogue: Dialogue | None
    trading: Trade | None

    @abstractmethod
    async def _ask(self, name: str, /, **arguments: object) -> Any: ...

    async def _send_command(self, name: str, /, **arguments: object) -> Answer:
        answer: Answer = await self._ask(name, **arguments)
        return answer

    async def command(self, name: str, /, **arguments: object) -> Answer:
        """Send a command that the world defines. `bot.commands` lists them."""
        ids = {key: _to_id(value) for key, value in arguments.items()}
        return await self._send_command("command", name=name, arguments=ids)

    async def steer(self, dx: float, dy: float, *, tick: int | None = None) -> Answer:
        """Walk in a direction at full speed until the input expires. (0, 0) stops.

        If `tick` is given, the command does not apply before that tick.
        """
        when = {} if tick is None else {"tick": int(tick)}
        return await self._send_command("steer", dx=float(dx), dy=float(dy), **when)

    async def move_to(self, x: float, y: float, *, tasks: Insertion = "replace") -> Answer:
        """Start walking to the point, or to the nearest reachable point."""
        return await self._send_command("move_to", x=float(x), y=float(y), tasks=tasks)

    async def follow(self, target: Target, *, tasks: Insertion = "replace") -> Answer:
        """Stay near an entity until it dies or leaves the view."""
        return await self._send_command("follow", target=_to_id(target), tasks=tasks)

    async def attack(
        self, target: Target, *, tasks: Insertion = "replace", using: Sequence[str] | None = None
    ) -> Answer:
        """Close in and fight until the target dies or leaves the view."""
        names = [using] if isinstance(using, str) else using
        choice = {} if names is None else {"using": list(names)}
        return await self._send_command("attack", target=_to_id(target), tasks=tasks, **choice)

    async def cast(
        self,
        ability: str,
        target: Target | tuple[float, float] | None = None,
        *,
        tasks: Insertion = "front",
        seen_at: float | None = None,
    ) -> Answer:
        """Use an ability once, on the target or else on this bot, then resume earlier tasks.

        An ability with `ground_target` also takes `(x, y)`. Pass as `seen_at` the tick of the
        positions that you aimed by, such as `bot.tick`, and the shot is judged against those.
        """
        aim = target if isinstance(target, tuple | list) else _to_id(target)
        rewound = {} if seen_at is None else {"seen_at": float(seen_at)}
        return await self._send_command("cast", ability=ability, target=aim, tasks=tasks, **rewound)

    async def use(self, item: Item, *, tasks: Insertion = "front") -> Answer:
        """Use a consumable item, then resume earlier tasks."""
        return await self._send_command("use", item=_to_id(item), tasks=tasks)

    async def give(
        self, target: Target, item: Item, count: int = 1, *, tasks: Insertion = "front"
    ) -> Answer:
        """Walk up to an entity and hand over the items."""
        return await self._send_command(
            "give", target=_to_id(target), item=_to_id(item), count=count, tasks=tasks
        )

    async def drop(self, item: Item, count: int = 1) -> Answer:
        """Drop the items in a pile on the ground."""
        return await self._send_command("drop", item=_to_id(item), count=count)

    async def pick_up(self, pile: Target, *, tasks: Insertion = "replace") -> Answer:
        """Walk to a pile, and take all of it."""
        return await self._send_command("pick_up", target=_to_id(pile), tasks=tasks)

    async def wait(self, seconds: float, *, tasks: Insertion = "replace") -> Answer:
        """Add a task to stand still for `seconds`. This method does not sleep."""
        return await self._send_command("wait", seconds=float(seconds), tasks=tasks)

    async def stop(self) -> Answer:
        """Empty the task list."""
        return await self._send_command("stop")

    async def say(self, text: str) -> Answer:
        """Speak to everyone who has this bot in view."""
        return await self._send_command("say", text=text)

    async def shout(self, text: str) -> Answer:
        """Speak to everyone within the world's `shout_range`."""
        return await self._send_command("shout", text=text)

    async def whisper(self, target: Addressee, text: str) -> Answer:
        """Speak to one mob in view, or to one player in any zone."""
        return await self._send_command("whisper", target=_to_id(target), text=text)

    async def party_say(self, text: str) -> Answer:
        """Speak to the players in the bot's party, in any zone."""
        return await self._send_command("party_say", text=text)

    async def who(self, prefix: str = "") -> Online:
        """List the players online, in any zone, whose names begin with `prefix`."""
        return Online.read(await self._ask("who", prefix=prefix))

    async def ignore(self, player: Addressee) -> Answer:
        """Block chat, invitations and trade offers from that player's name. See `ignored`."""
        return await self._send_command("ignore", target=_to_id(player))

    async def unignore(self, player: Addressee) -> Answer:
        return await self._send_command("unignore", target=_to_id(player))

    async def invite(self, target: Addressee) -> Answer:
        """Invite a mob in view, or a player in any zone, to the bot's party."""
        return await self._send_command("invite", target=_to_id(target))

    async def accept(self, inviter: Addressee | None = None) -> Answer:
        """Accept the party invitation from `inviter`, or by default the latest invitation."""
        return await self._send_command("accept", target=_to_id(inviter))

    async def decline_invite(self, inviter: Target) -> Answer:
        """Decline the party invitation from `inviter`, who is told."""
        return await self._send_command("decline_invite", target=_to_id(inviter))

    async def leave(self) -> Answer:
        """Leave the party. To leave the game, end the `connect` block."""
        return await self._send_command("leave")

    async def equip(self, item: Item) -> Answer:
        """Equip an item, replacing whatever is in its slot."""
        return await self._send_command("equip", item=_to_id(item))

    async def unequip(self, item: Item) -> Answer:
        return await self._send_command("unequip", item=_to_id(item))

    async def interact(self, target: Target, *, tasks: Insertion = "replace") -> Answer:
        """Walk up to an entity and interact with it. If it has a dialogue, `dialogue` is set."""
        return await self._send_command("interact", target=_to_id(target), tasks=tasks)

    async def choose(self, choice: int | str) -> Answer:
        """Pick one of `dialogue.choices`: by index, or the first that contains the given text."""
        if self.dialogue is None:
            raise Refused("no_conversation", "you are talking to nobody")
        if isinstance(choice, str):
            choice = self.dialogue.index_of(choice)
        return await self._send_command("choose", turn=self.dialogue.turn, choice=choice)

    async def refresh_talk(self) -> Answer:
        """Bring the text and choices of `dialogue` up to date."""
        return await self._send_command("refresh_talk")

    async def end_talk(self) -> Answer:
        return await self._send_command("end_talk")

    async def trade(self, partner: Addressee, item: Item | None = None, count: int = 1) -> Answer:
        """Start or join a trade, and set how many of an item the bot offers."""
        return await self._send_command(
            "trade", target=_to_id(partner), item=_to_id(item), count=count
        )

    async def confirm_trade(self, seen: Trade | None = None) -> Answer:
        """Agree to the offers in `seen`, a value of `trading`. The default is the latest."""
        trade = seen or self.trading
        if trade is None:
            raise Refused("no_trade", "you have no trade")
        return await self._send_command("confirm_trade", revision=trade.revision)

    async def decline_trade(self, partner: Target) -> Answer:
        """Decline the offer to trade from `partner`, who is told."""
        return await self._send_command("decline_trade", target=_to_id(partner))

    async def cancel_trade(self) -> Answer:
        return await self._send_command("cancel_trade")

    if not TYPE_CHECKING:  # otherwise a type checker would let any misspelt attribute pass

        def __getattr__(self, name):
            method = None if name.startswith("_") else _declared_method(self, name)
            return method or object.__getattribute__(self, name)  # which raises the usual error


def _declared_method(bot: BotCommands, name: str) -> Callable[..., Awaitable[Answer]] | None:
    """Build a method for a declared command, with its fields as parameters, or return None."""
    from protocol.commands import REQUESTS, Command  # imported late: pydantic is slow to load

    request = REQUESTS.get(name)
    if request is None or not issubclass(request, Command):
        return None
    signature = inspect.signature(request)

    async def method(*args: object, **kwargs: object) -> Answer:
        arguments = signature.bind(*args, **kwargs).arguments
        return await bot._send_command(
            name, **{key: _to_id(value) for key, value in arguments.items()}
        )

    method.__name__, method.__doc__ = name, request.spec.help
    return method
