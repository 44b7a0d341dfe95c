"""The protocol's constants and codec. A message is a msgpack array that starts with a name."""

from typing import Any, Literal

import msgpack

VERSION = 1

# Legs and health are sent as integers, which are short and add up the same in every language.
POSITION_SCALE = 100  # per map unit
TIME_SCALE = 100  # per tick
SPEED_SCALE = 1000  # per map unit per second
VALUE_SCALE = 1000  # for a variable's value, in the checksum only

# The fields that have a position in enter and change records. Version 1 has no room for another,
# so any other field of an entity is sent as a variable whose name has the prefix.
RECORD_FIELDS = "health", "max_health", "speed"
FIELD_PREFIX = "@"  # no variable of a world can begin with it

SHORT_MOVE = 4  # the length of a move record that omits its starting point

CHECKSUM_MODULUS = 67_108_859  # a prime below 2^26, so that a square is exact in a double
CHECKSUM_MULTIPLIER = 8191

MAX_MESSAGE_BYTES = 4096  # from a client
MAX_PART_BYTES = 65_535  # of a message to a client that asks for parts; Godot's default buffer
MAX_MEMBERS = 16  # of any array or map in a client's message
MAX_DEPTH = 8  # the nesting of arrays and maps in a client's message
MAX_CONTAINERS = 64  # arrays and maps in all; the 4,000 that would fit take a millisecond to check
MAX_IGNORED = 100  # names on one player's ignore list
MAX_NAME_CHARS = 32
MAX_CHAT_CHARS = 500
MAX_SEQUENCE = 2**53 - 1

NESTING = f"at most {MAX_CONTAINERS} arrays and maps, in at most {MAX_DEPTH} levels"
_CONTAINERS = frozenset((list, dict, tuple))

Insertion = Literal["replace", "front", "back"]


class ProtocolError(Exception):
    """A message cannot be answered, so the connection is closed with this reason."""

    details: tuple[object, ...] = ()  # sent after the text

    def __init__(self, reason: str, text: str) -> None:
        super().__init__(text)
        self.reason = reason


class Moved(ProtocolError):
    """A redirect: another process has the character, and the client should connect to it."""

    def __init__(self, zone: str, url: str, ticket: str | None, name: str | None = None) -> None:
        """`name` is the account's name, if it differs from the one in the hello."""
        super().__init__("moved", f"another process runs {zone}; connect to {url}")
        self.details = (
            {"zone": zone, "url": url, "ticket": ticket} | ({"name": name} if name else {}),
        )


def text_digest(text: str) -> int:
    """Return the number that stands for a string in the checksum."""
    digest = 0
    for byte in text.encode():
        digest = (digest * CHECKSUM_MULTIPLIER + byte) % CHECKSUM_MODULUS
    return digest


def encode(*message: object) -> bytes:
    return msgpack.packb(message)


def decode(data: bytes) -> list[Any]:
    """Decode a client's message. Raises only `ProtocolError`.

    A whole number comes out as an `int` however it was written, since some languages write 2.0.
    """
    try:
        message = msgpack.unpackb(data, max_array_len=MAX_MEMBERS, max_map_len=MAX_MEMBERS)
    except (ValueError, TypeError, OverflowError, msgpack.UnpackException):
        raise ProtocolError("malformed", "the message is not msgpack within the limits") from None
    if not isinstance(message, list) or not message or not isinstance(message[0], str):
        raise ProtocolError("malformed", "a message is an array that starts with its name")
    if is_too_nested(message):
        raise ProtocolError("malformed", f"a message has {NESTING}")
    _restore_integers(message)
    return message


def _restore_integers(part: Any) -> None:
    for key, each in part.items() if type(part) is dict else enumerate(part):
        if type(each) is float:
            if each.is_integer() and abs(each) <= MAX_SEQUENCE:
                part[key] = int(each)
        elif type(each) in (list, dict):
            _restore_integers(each)


def is_too_nested(message: list[Any]) -> bool:
    parts: list[tuple[Any, int]] = [(message, 1)]
    for part, level in parts:  # the list grows during the loop
        for each in part.values() if type(part) is dict else part:
            if type(each) in _CONTAINERS:
                if level == MAX_DEPTH or len(parts) == MAX_CONTAINERS:
                    return True
                parts.append((each, level + 1))
    return False
