"""Every command that a client may send, each declared once; see `protocol.declarations`.

Clients send intents, never positions.
"""

import unicodedata
from collections.abc import Callable
from dataclasses import field
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, Field, ValidationError

from protocol.declarations import REQUESTS as REQUESTS
from protocol.declarations import ActionCall, RateLimit, command
from protocol.declarations import Command as Command
from protocol.declarations import Request as Request
from protocol.wire import (
    MAX_CHAT_CHARS,
    MAX_NAME_CHARS,
    MAX_SEQUENCE,
    Insertion,
    ProtocolError,
)

MAX_GOAL = 1_000_000
MAX_WAIT_SECONDS = 3600

Checked = TypeVar("Checked")

_BIDI_CONTROLS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


def _one_line(text: str) -> str:
    for character in text:
        controls_layout = unicodedata.category(character) in ("Cc", "Zl", "Zp")
        if controls_layout or unicodedata.bidirectional(character) in _BIDI_CONTROLS:
            raise ValueError("control characters are not allowed")
    return text


def _one_line_if_text(value: Any) -> Any:
    return _one_line(value) if isinstance(value, str) else value


Coordinate = Annotated[float, Field(strict=True, ge=-MAX_GOAL, le=MAX_GOAL)]

Id = Annotated[int, Field(strict=True, ge=0, le=MAX_SEQUENCE)]
Point = tuple[Coordinate, Coordinate]
Name = Annotated[str, Field(strict=True, max_length=64)]
PlayerName = Annotated[
    str, Field(strict=True, min_length=1, max_length=MAX_NAME_CHARS), AfterValidator(_one_line)
]
Item = Name | Id  # an item's name, or an item instance's id
Count = Annotated[int, Field(strict=True, ge=1, le=1_000_000_000)]
Text = Annotated[
    str, Field(strict=True, min_length=1, max_length=MAX_CHAT_CHARS), AfterValidator(_one_line)
]


# Rate limits that several commands share.
CHAT = RateLimit(2, 10)
EQUIPMENT = RateLimit(5, 40)
IGNORE_LIST = RateLimit(2, 20)
DECLINING = RateLimit(2, 20)


@command("move_to", ActionCall("move_to", x="x", y="y"))
class MoveTo(Command):
    """Walk to the point, or to the nearest reachable point."""

    x: Coordinate
    y: Coordinate
    tasks: Insertion = "replace"


@command("steer", ActionCall("steer", dx="dx", dy="dy"))
class Steer(Command):
    """Walk in that direction at full speed, from `tick` if given. (0, 0) stops."""

    dx: Coordinate
    dy: Coordinate
    tick: Id | None = None  # the command does not apply before this tick


@command("attack", ActionCall("attack", victim="target", using="using"))
class Attack(Command):
    """Close in and fight until the target dies or leaves the view. `using` limits the abilities."""

    target: Id
    tasks: Insertion = "replace"
    using: Annotated[list[Name], Field(min_length=1)] | None = None


@command("cast", ActionCall("cast", ability="ability", on="target"))
class Cast(Command):
    """Close in and use the ability once, on the target or, with no target, on yourself.

    An ability with `ground_target` also takes `[x, y]`. `seen_at` is then the tick at which you
    were drawing other entities, for lag compensation.
    """

    ability: Name
    target: Id | Point | None = None  # None means the caster
    tasks: Insertion = "front"
    seen_at: Annotated[float, Field(strict=True, ge=0, le=MAX_SEQUENCE)] | None = None


@command("follow", ActionCall("follow", entity="target"))
class Follow(Command):
    """Stay near the target."""

    target: Id
    tasks: Insertion = "replace"


@command("use", ActionCall("eat", item="item"))
class Use(Command):
    """Use a consumable item."""

    item: Item
    tasks: Insertion = "front"


@command("give", ActionCall("give", to="target", item="item", count="count"))
class Give(Command):
    """Walk up to the target and hand over the items."""

    target: Id
    item: Item
    count: Count = 1
    tasks: Insertion = "front"


@command("pick_up", ActionCall("pick_up", pile="target"))
class PickUp(Command):
    """Walk to a pile and take all of it. From your own loot, take as many items as fit."""

    target: Id
    tasks: Insertion = "replace"


@command("wait", ActionCall("wait", seconds="seconds"))
class Wait(Command):
    """Stand still."""

    seconds: Annotated[float, Field(strict=True, ge=0, le=MAX_WAIT_SECONDS)]
    tasks: Insertion = "replace"


@command("drop", ActionCall("drop", item="item", count="count"), rate=RateLimit(2, 10))
class Drop(Command):
    """Leave the items in a pile on the ground."""

    item: Item
    count: Count = 1


@command("stop", ActionCall("stop"), needs_body=False)
class Stop(Command):
    """Empty the task list."""


@command("say", ActionCall("say", text="text"), rate=CHAT, needs_body=False, is_chat=True)
class Say(Command):
    """Speak to everyone who has you in view."""

    text: Text


@command(
    "shout",
    ActionCall("shout", text="text"),
    rate=RateLimit(0.5, 3),
    needs_body=False,
    is_chat=True,
)
class Shout(Command):
    """Speak to everyone within the world's `shout_range`."""

    text: Text


@command(
    "whisper",
    ActionCall("whisper", to="target", text="text"),
    rate=CHAT,
    needs_body=False,
    is_chat=True,
)
class Whisper(Command):
    """Speak to one mob in view, or to one player in any zone."""

    target: Id | Name  # a player can be given by name
    text: Text


@command("invite", ActionCall("invite", guest="target"), rate=CHAT, needs_body=False)
class Invite(Command):
    """Invite a mob in view, or a player in any zone, to your party."""

    target: Id | Name


@command("accept", ActionCall("accept", inviter="target"), needs_body=False)
class Accept(Command):
    """Join the party of that inviter, or of the latest inviter, and leave any other party."""

    target: Id | Name | None = None  # None means the latest inviter


@command("decline_invite", rate=DECLINING)
class DeclineInvite(Command):
    """Decline an invitation to a party. A player who sent it is told."""

    target: Id


@command("leave", ActionCall("leave"), needs_body=False)
class LeaveParty(Command):
    """Leave your party."""


@command("party_say", rate=CHAT, is_chat=True, is_reserved=True)
class PartySay(Request):
    """Speak to the players of your party, in any zone."""

    text: Text


@command("who", rate=RateLimit(0.5, 3), is_query=True)
class Who(Request):
    """List the players online whose names begin with the prefix."""

    prefix: Annotated[Name, AfterValidator(_one_line)] = ""


@command("ignore", rate=IGNORE_LIST)
class Ignore(Command):
    """Put a player's name on your ignore list."""

    target: Id | PlayerName  # a player given by name need not be online


@command("unignore", rate=IGNORE_LIST)
class Unignore(Command):
    """Take a player's name off your ignore list."""

    target: Id | PlayerName


@command("interact", ActionCall("interact", entity="target"))
class Interact(Command):
    """Walk to within `talk_range` of a player or mob and interact, which opens its dialogue."""

    target: Id
    tasks: Insertion = "replace"


@command("choose", is_reserved=True)
class Choose(Command):
    """Pick a reply in your conversation. `turn` is the page's turn, and `choice` counts from 0."""

    turn: Id
    choice: Id


@command("refresh_talk", rate=RateLimit(2, 6))
class RefreshTalk(Command):
    """Bring the text and replies of your conversation's page up to date."""


@command("end_talk", ActionCall("end_talk"), needs_body=False)
class EndTalk(Command):
    """End your conversation."""


@command("equip", ActionCall("equip", item="item"), rate=EQUIPMENT)
class Equip(Command):
    """Equip an item, replacing whatever is in its slot."""

    item: Item


@command("unequip", ActionCall("unequip", item="item"), rate=EQUIPMENT)
class Unequip(Command):
    """Take an item off."""

    item: Item


@command(
    "trade",
    ActionCall("trade", partner="target", item="item", count="count"),
    rate=RateLimit(5, 20),
)
class OfferTrade(Command):
    """Begin or join a trade, and set how many of the item you offer. 0 withdraws the item."""

    target: Id | Name
    item: Item | None = None
    count: Annotated[int, Field(strict=True, ge=0, le=1_000_000_000)] = 1


@command("confirm_trade", ActionCall("confirm_trade", revision="revision"))
class ConfirmTrade(Command):
    """Agree to both offers as of that revision. The items are swapped once both players agree."""

    revision: Annotated[int, Field(strict=True, ge=1, le=MAX_SEQUENCE)]


@command("cancel_trade", ActionCall("cancel_trade"), needs_body=False)
class CancelTrade(Command):
    """End the trade for both partners."""


@command("decline_trade", rate=DECLINING)
class DeclineTrade(Command):
    """Decline that player's offer to trade, which ends the offer."""

    target: Id


@command("command")
class WorldCommand(Command):
    """Send a command that the world defines."""

    # The step checks the arguments, since only the world knows their types.
    name: Name
    arguments: dict[Name, Annotated[Any, AfterValidator(_one_line_if_text)]] = field(
        default_factory=dict
    )


@command("walls", rate=RateLimit(0.1, 2), is_query=True)
class Walls(Request):
    """Ask for the zone's walls, for client prediction."""


@command("ping", is_query=True)
class Ping(Request):
    """Ask for the server's clock."""


@command("resync", rate=RateLimit(1, 3), is_query=True)
class Resync(Request):
    """Ask for the next frame to be a full `view`."""


QUERIES = frozenset(name for name, each in REQUESTS.items() if each.spec.is_query)


class BadRequest(Exception):
    """An invalid request that has a sequence number, so it can be refused without disconnecting."""

    def __init__(self, reason: str, text: str) -> None:
        super().__init__(text)
        self.reason = reason


def read_sequence(message: list[Any]) -> int:
    if len(message) == 3 and type(message[1]) is int and 0 <= message[1] <= MAX_SEQUENCE:
        return message[1]
    raise ProtocolError("malformed", "a command is [name, sequence number, {arguments}]")


def read_request(name: str, arguments: object) -> Request:
    if name not in REQUESTS:
        raise BadRequest("unknown_command", f"the commands are {', '.join(REQUESTS)}")
    return validate_arguments(REQUESTS[name].spec.validate, arguments)


def validate_arguments(check: Callable[[object], Checked], arguments: object) -> Checked:
    try:
        return check(arguments)
    except ValidationError as error:
        first = error.errors()[0]
        where = ascii(first["loc"][0])[:40] if first["loc"] else "the arguments"
        raise BadRequest("bad_arguments", f"{where}: {first['msg']}") from None
