"""The handshake message `hello`, and the rules for checking and comparing player names."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from protocol.wire import MAX_NAME_CHARS, VERSION, ProtocolError

MAX_PASSWORD_CHARS = 256
MIN_PASSWORD_CHARS = 8  # for a password that a person chooses
MAX_TOKEN_CHARS = 64
MAX_JWT_CHARS = 3500
MODES = "log_in", "sign_up", "recover"
MAX_FOLDED = 16_384  # the size of the cache of folded names

JOINERS = "\u200c\u200d"  # part of the spelling in Persian, Sinhala and other scripts

# The default-ignorable Unicode characters that a name can contain. They are not drawn.
_INVISIBLE = re.compile(
    f"[{JOINERS}\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)


@dataclass(frozen=True)
class Hello:
    name: str
    password: str | None = field(default=None, repr=False)
    resume: str | None = field(default=None, repr=False)  # the token of an earlier welcome
    resumable: bool = False
    cooldowns: bool = False  # whether the client wants to be sent its own cooldowns
    ticket: str | None = field(default=None, repr=False)  # from the process that redirected it
    short: bool = False  # whether the client wants frames with short records
    mode: str | None = None  # one of `MODES`; with None, a password logs in or signs up
    recovery_code: str | None = field(default=None, repr=False)
    device: str | None = field(default=None, repr=False)  # from an earlier login to the account
    jwt: str | None = field(default=None, repr=False)  # from the studio's own login
    character: str | None = None  # the name of the account's character to play
    class_name: str = ""  # for a character that has no class yet
    parts: bool = False  # whether the client wants long messages in parts


@lru_cache(MAX_FOLDED)  # a command that names a player folds every player's name in the zone
def fold_name(name: str) -> str:
    """Return a name's canonical form. Names with the same form belong to the same player.

    Letters are decomposed before case is folded. Otherwise a Greek iota subscript could take the
    accent of its letter.
    """
    plain = unicodedata.normalize("NFKD", _INVISIBLE.sub("", name)).casefold()
    return " ".join(unicodedata.normalize("NFKC", plain).split())


def read_hello(message: list[Any]) -> Hello:
    """Parse a `hello` message, ignoring unknown keys. Raises `ProtocolError`."""
    match message:
        case ["hello", {"protocol": int(version)}] if version != VERSION:
            raise ProtocolError("wrong_protocol", f"this server speaks protocol {VERSION}")
        case ["hello", {"protocol": int(), "name": str(name), **rest}]:
            return _read_options(check_name(name), rest)
    raise ProtocolError("malformed", 'the first message is ["hello", {"protocol": 1, "name": ...}]')


def _read_options(name: str, options: dict[Any, Any]) -> Hello:
    password = _read_text(options, "password", MAX_PASSWORD_CHARS, "bad_password")
    jwt = _read_text(options, "jwt", MAX_JWT_CHARS, "bad_jwt")
    resume, ticket, code, device, mode = (
        _read_text(options, key, MAX_TOKEN_CHARS, "malformed")
        for key in ("resume", "ticket", "recovery_code", "device", "mode")
    )
    if mode not in (None, *MODES):
        raise ProtocolError("malformed", f"`mode` is one of {', '.join(MODES)}, or is left out")
    if (mode == "recover") != bool(code):
        raise ProtocolError("malformed", "a `recovery_code` and the `mode` recover go together")
    if mode and not (password or jwt or resume or ticket):
        raise ProtocolError("bad_password", "that needs a password")
    resumable = options.get("resumable") is True or bool(password or jwt or resume)
    cooldowns, short, parts = (options.get(key) is True for key in ("cooldowns", "short", "parts"))
    character = _read_text(options, "character", MAX_NAME_CHARS, "no_character")
    if character and not (password or jwt or resume or ticket):
        raise ProtocolError("no_character", "a guest has only one character")
    chosen = _read_text(options, "class", MAX_TOKEN_CHARS, "no_class") or ""
    return Hello(
        name,
        password,
        resume,
        resumable,
        cooldowns,
        ticket,
        short,
        mode,
        code,
        device,
        jwt,
        character,
        chosen,
        parts,
    )


def is_printable(name: str) -> bool:
    """Like `str.isprintable`, but also accept joiners and non-ASCII spaces."""
    return all(
        each.isprintable() or each in JOINERS or unicodedata.category(each) == "Zs" for each in name
    )


def check_name(name: str) -> str:
    """Return the name if any account could ever have had it. Otherwise raise `ProtocolError`.

    `server.common.player_names` has the rules for new names.
    """
    if len(name) > MAX_NAME_CHARS or not (
        is_printable(name) and name == name.strip() and fold_name(name)
    ):
        rule = f"1 to {MAX_NAME_CHARS} printable characters, with no space at either end"
        raise ProtocolError("bad_name", f"a name is {rule}")
    return name


def _read_text(options: dict[Any, Any], key: str, max_chars: int, reason: str) -> str | None:
    value = options.get(key)
    if value is not None and not (isinstance(value, str) and 0 < len(value) <= max_chars):
        raise ProtocolError(
            reason, f"`{key}` is text of 1 to {max_chars} characters, or is left out"
        )
    return value
