"""One character in play, with or without a connection."""

import asyncio
import time
from dataclasses import dataclass, field
from typing import NamedTuple

from protocol.hello import Hello
from server.auth.tokens import matches_digest, token_stamp
from server.net.admission import Address
from server.net.connection import Connection
from server.sessions.command_rate_limits import CommandRateLimiter
from server.sim.realm import character_account_id
from server.zones.host import ZoneClient


class Identity(NamedTuple):
    character: int
    name: str
    stamp: str = ""  # that its proof is of; see `server.auth.tokens`


@dataclass(eq=False)
class Session:
    client: ZoneClient
    name: str
    key: str  # the name, folded
    connection: Connection | None = None
    digest: bytes = b""  # of its token; empty if it cannot be resumed
    stale_digest: bytes = b""  # the digest of a token that its client came with, to no avail
    group: str | None = None  # of the address that it dropped from, while it is away
    stamp: str | None = None  # None for one that was restored, until it is known
    active_at: float = field(default_factory=time.monotonic)  # of its last command
    rates: CommandRateLimiter = field(
        default_factory=CommandRateLimiter
    )  # so that coming back renews no allowance
    chat_lock: asyncio.Lock = field(default_factory=asyncio.Lock)  # to other zones
    # From other zones: each with the time until which it stands, and its inviter's id and name.
    invitations: list[tuple[float, int, str]] = field(default_factory=list)

    @property
    def has_account(self) -> bool:
        return character_account_id(self.client.character) is not None

    @property
    def address(self) -> Address | None:
        return self.connection.peer.address if self.connection else None

    def accepts_token(self, token: str | None) -> bool:
        return matches_digest(token, self.digest) and self.stamp in (None, token_stamp(token))

    def is_taken_over(self, hello: Hello, is_onward: bool) -> bool:
        """One who comes back with an old token must not put out whoever has logged in since."""
        is_its_own = matches_digest(hello.resume, self.digest) or matches_digest(
            hello.resume, self.stale_digest
        )
        return bool(self.connection and (hello.resume or is_onward)) and not is_its_own
