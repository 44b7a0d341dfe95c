"""The protocol's messages as JSON text, for clients that ask for the JSON subprotocol.

The server works only in msgpack and translates at the socket, so both forms have the same meaning
and the same limits.
"""

import json
import struct
from functools import lru_cache

import msgpack

from protocol.wire import ProtocolError

SUBPROTOCOL = "teem.json"
LARGE_BYTES = 16_384  # a larger message is a map or its walls, the same for every client


def to_json(message: bytes) -> bytes:
    return (_translate_cached if len(message) > LARGE_BYTES else _translate)(message)


def from_json(text: bytes) -> bytes:
    """Translate a client's JSON message to msgpack. Raises only `ProtocolError`."""
    try:
        return msgpack.packb(json.loads(text.decode()))
    except json.JSONDecodeError as error:
        raise ProtocolError("malformed", f"the message is not JSON: {error}") from None
    except (ValueError, OverflowError, RecursionError):
        raise ProtocolError("malformed", "the message is not JSON within the limits") from None


def _translate(message: bytes) -> bytes:
    value = msgpack.unpackb(message)
    return json.dumps(
        value, ensure_ascii=False, separators=(",", ":"), default=_unpack_doubles
    ).encode()


def _unpack_doubles(walls: bytes) -> tuple[float, ...]:
    return struct.unpack(f"<{len(walls) // 8}d", walls)


_translate_cached = lru_cache(4)(_translate)
