"""A session: one character in play, with or without a connection."""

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
    stamp: str = ""  # the security stamp that was proved; see `server.auth.tokens`


@dataclass(eq=False)
class Session:
    client: ZoneClient
    name: str
    key: str  # the name, folded
    connection: Connection | None = None
    digest: bytes = b""  # of the resume token; empty if the session cannot be resumed
    stale_digest: bytes = b""  # of an invalid token that the client presented at login
    group: str | None = None  # the address group that it dropped from, while it is away
    stamp: str | None = None  # None for a restored session, until the account is read
    active_at: float = field(default_factory=time.monotonic)  # time of the last command
    # Kept in the session, so that reconnecting does not refill the buckets.
    rates: CommandRateLimiter = field(default_factory=CommandRateLimiter)
    chat_lock: asyncio.Lock = field(default_factory=asyncio.Lock)  # orders cross-zone commands
    # Party invitations from other zones, as (expiry time, inviter's id, inviter's name).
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
        """Return whether to refuse a resume because another client has logged in since.

        A client with an old token must not displace the newer connection.
        """
        is_same_client = matches_digest(hello.resume, self.digest) or matches_digest(
            hello.resume, self.stale_digest
        )
        return bool(self.connection and (hello.resume or is_onward)) and not is_same_client
