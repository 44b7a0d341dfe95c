"""The protocol's constants and codec. A message is a msgpack array that opens with a name."""

from typing import Any, Literal

import msgpack

VERSION = 1

# Legs and health are whole numbers, which are short, and which every language sums alike.
POSITION_SCALE = 100  # to a map unit
TIME_SCALE = 100  # to a tick
SPEED_SCALE = 1000  # to a map unit a second
VALUE_SCALE = 1000  # of a variable, in the checksum alone

# The fields that have a position in enter and change records. Version 1 has no room for another,
# so any other field of an entity is sent as a variable whose name has the prefix.
RECORD_FIELDS = "health", "max_health", "speed"
FIELD_PREFIX = "@"  # no variable of a world can begin with it

SHORT_MOVE = 4  # members of a move that leaves out where it starts

CHECKSUM_MODULUS = 67_108_859  # a prime below 2^26, so that a square is exact in a double
CHECKSUM_MULTIPLIER = 8191

MAX_MESSAGE_BYTES = 4096  # from a client
MAX_MEMBERS = 16  # of any array or map in a client's message
MAX_DEPTH = 8  # of arrays and maps within each other, likewise
MAX_CONTAINERS = 64  # arrays and maps in all; the 4,000 that would fit take a millisecond to check
MAX_IGNORED = 100  # names on one player's list
MAX_NAME_CHARS = 32
MAX_CHAT_CHARS = 500
MAX_SEQUENCE = 2**53 - 1

NESTING = f"at most {MAX_CONTAINERS} arrays and maps, in at most {MAX_DEPTH} levels"
_CONTAINERS = frozenset((list, dict, tuple))

Insertion = Literal["replace", "front", "back"]


class ProtocolError(Exception):
    """A message that cannot be answered. The connection ends, with this reason."""

    details: tuple[object, ...] = ()  # that follow its text on the wire

    def __init__(self, reason: str, text: str) -> None:
        super().__init__(text)
        self.reason = reason


class Moved(ProtocolError):
    """Another process has the character, and the client is to go on to that."""

    def __init__(self, zone: str, url: str, ticket: str | None, name: str | None = None) -> None:
        """`name` is the account's, if the hello had another."""
        super().__init__("moved", f"another process runs {zone}; connect to {url}")
        self.details = (
            {"zone": zone, "url": url, "ticket": ticket} | ({"name": name} if name else {}),
        )


def text_digest(text: str) -> int:
    """What a text counts for in the checksum."""
    digest = 0
    for byte in text.encode():
        digest = (digest * CHECKSUM_MULTIPLIER + byte) % CHECKSUM_MODULUS
    return digest


def encode(*message: object) -> bytes:
    return msgpack.packb(message)


def decode(data: bytes) -> list[Any]:
    """Read a client's message. Raises nothing but `ProtocolError`."""
    try:
        message = msgpack.unpackb(data, max_array_len=MAX_MEMBERS, max_map_len=MAX_MEMBERS)
    except (ValueError, TypeError, OverflowError, msgpack.UnpackException):
        raise ProtocolError("malformed", "the message is not msgpack within the limits") from None
    if not isinstance(message, list) or not message or not isinstance(message[0], str):
        raise ProtocolError("malformed", "a message is an array that starts with its name")
    if is_too_nested(message):
        raise ProtocolError("malformed", f"a message has {NESTING}")
    return message


def is_too_nested(message: list[Any]) -> bool:
    parts: list[tuple[Any, int]] = [(message, 1)]
    for part, level in parts:  # it grows as it is read
        for each in part.values() if type(part) is dict else part:
            if type(each) in _CONTAINERS:
                if level == MAX_DEPTH or len(parts) == MAX_CONTAINERS:
                    return True
                parts.append((each, level + 1))
    return False
