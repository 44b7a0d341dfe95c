"""A client's first message, and when two names are the same."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from protocol.wire import MAX_NAME_CHARS, VERSION, ProtocolError

MAX_PASSWORD_CHARS = 256
MIN_PASSWORD_CHARS = 8  # of one that a person chooses
MAX_TOKEN_CHARS = 64
MAX_JWT_CHARS = 3500
MODES = "log_in", "sign_up", "recover"
MAX_FOLDED = 16_384  # names whose folded form is remembered

JOINERS = "\u200c\u200d"  # part of the spelling in Persian, Sinhala and other scripts

# Of Unicode's default-ignorable characters, those that a name can have: they draw nothing.
_INVISIBLE = re.compile(
    f"[{JOINERS}\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)


@dataclass(frozen=True)
class Hello:
    name: str
    password: str | None = field(default=None, repr=False)
    resume: str | None = field(default=None, repr=False)  # the token of an earlier welcome
    resumable: bool = False
    cooldowns: bool = False  # whether it wants to be told of its own
    ticket: str | None = field(default=None, repr=False)  # from the process that sent it on
    short: bool = False  # whether it wants the short records of a frame
    mode: str | None = None  # one of `MODES`; with none, a password opens an account or makes it
    recovery_code: str | None = field(default=None, repr=False)
    device: str | None = field(default=None, repr=False)  # from an earlier login to the account
    jwt: str | None = field(default=None, repr=False)  # from the studio's own login


@lru_cache(MAX_FOLDED)  # a command that names a player folds the name of each in the zone
def fold_name(name: str) -> str:
    """Two names that are the same in this form are one player's.

    Case is folded on decomposed letters, or a Greek iota beneath could take its letter's accent.
    """
    plain = unicodedata.normalize("NFKD", _INVISIBLE.sub("", name)).casefold()
    return " ".join(unicodedata.normalize("NFKC", plain).split())


def read_hello(message: list[Any]) -> Hello:
    """Keys that this version does not know are ignored."""
    match message:
        case ["hello", {"protocol": int(version)}] if version != VERSION:
            raise ProtocolError("wrong_protocol", f"this server speaks protocol {VERSION}")
        case ["hello", {"protocol": int(), "name": str(name), **rest}]:
            return _read_options(check_name(name), rest)
    raise ProtocolError("malformed", 'the first message is ["hello", {"protocol": 1, "name": ...}]')


def _read_options(name: str, given: dict[Any, Any]) -> Hello:
    password = _read_text(given, "password", MAX_PASSWORD_CHARS, "bad_password")
    jwt = _read_text(given, "jwt", MAX_JWT_CHARS, "bad_jwt")
    resume, ticket, code, device, mode = (
        _read_text(given, key, MAX_TOKEN_CHARS, "malformed")
        for key in ("resume", "ticket", "recovery_code", "device", "mode")
    )
    if mode not in (None, *MODES):
        raise ProtocolError("malformed", f"`mode` is one of {', '.join(MODES)}, or is left out")
    if (mode == "recover") != bool(code):
        raise ProtocolError("malformed", "a `recovery_code` and the `mode` recover go together")
    if mode and not (password or jwt or resume or ticket):
        raise ProtocolError("bad_password", "that needs a password")
    resumable = given.get("resumable") is True or bool(password or jwt or resume)
    cooldowns, short = (given.get(key) is True for key in ("cooldowns", "short"))
    return Hello(
        name, password, resume, resumable, cooldowns, ticket, short, mode, code, device, jwt
    )


def is_printable(name: str) -> bool:
    """Python counts neither a joiner nor any but the ASCII space as printable."""
    return all(
        each.isprintable() or each in JOINERS or unicodedata.category(each) == "Zs" for each in name
    )


def check_name(name: str) -> str:
    """Any name that an account may ever have been given passes. `server.common.player_names` checks new ones."""
    if len(name) > MAX_NAME_CHARS or not (
        is_printable(name) and name == name.strip() and fold_name(name)
    ):
        rule = f"1 to {MAX_NAME_CHARS} printable characters, with no space at either end"
        raise ProtocolError("bad_name", f"a name is {rule}")
    return name


def _read_text(given: dict[Any, Any], key: str, most: int, reason: str) -> str | None:
    value = given.get(key)
    if value is not None and not (isinstance(value, str) and 0 < len(value) <= most):
        raise ProtocolError(reason, f"`{key}` is text of 1 to {most} characters, or is left out")
    return value
