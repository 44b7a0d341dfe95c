"""The characters in play. A seat outlasts a dropped connection, for its client to come back to."""

import hashlib
import hmac
import logging
import secrets
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from protocol.hello import Hello, folded
from server.connection import Connection
from server.host import Client, Host, unheard
from server.ledger import Ledger
from server.rates import Rates
from server.step.inputs import Character
from server.step.realm import account_of
from server.storage.keeper import Keeper, Session

RESUME_SECONDS = 30.0
MAX_EXPIRING = 8  # in one tick, since each is saved as it goes

log = logging.getLogger("teem")


@dataclass(eq=False)
class Seat:
    client: Client
    name: str
    key: str  # the name, folded
    connection: Connection | None = None
    digest: bytes = b""  # of its token; empty if it cannot be resumed
    lapsed: bytes = b""  # the digest of a token that its client came with, to no avail
    group: str | None = None  # of the address that it dropped from, while it is away
    rates: Rates = field(default_factory=Rates)  # so that coming back renews no allowance

    @property
    def has_account(self) -> bool:
        return account_of(self.client.character) is not None

    def is_lost_to(self, hello: Hello) -> bool:
        """One who comes back with an old token must not put out whoever has logged in since."""
        is_its_own = fits(hello.resume, self.digest) or fits(hello.resume, self.lapsed)
        return bool(self.connection and hello.resume) and not is_its_own


class Seats:
    def __init__(self, hosts: list[Host], keeper: Keeper, max_away: int) -> None:
        """`max_away` is for each address that is not exempt."""
        self._hosts, self._keeper, self._max_away = hosts, keeper, max_away
        self._away_from: dict[str, list[Seat]] = {}  # by group, the earliest first
        self._by_key: dict[str, Seat] = {}
        self._away: dict[Seat, float] = {}  # each until that time, the soonest first
        # Of those who were playing when the server last stopped, or was killed.
        self._earlier = {each.character: each for each in keeper.earlier_sessions}
        self._earlier_until = time.monotonic() + RESUME_SECONDS
        for host in hosts:
            for character, player in host.zone.players.items():
                self._seat_again(Seat(host.clients[character], player.name, folded(player.name)))

    def __iter__(self) -> Iterator[Seat]:
        return iter(list(self._by_key.values()))

    @property
    def away(self) -> int:
        return len(self._away)

    def named(self, key: str) -> Seat | None:
        return self._by_key.get(key)

    def host_of(self, seat: Seat) -> Host:
        return next(each for each in self._hosts if seat.client.character in each.clients)

    def host_for(self, saved: Character | None) -> Host:
        """Of the zone that it left; or else of the first."""
        zone = saved and saved.zone
        return next(
            (each for each in self._hosts if each.zone.blueprint.name == zone), self._hosts[0]
        )

    def sessions(self) -> list[Session]:
        """Of the accounts, with those from before a crash that may still come back."""
        earlier = self._earlier.values() if time.monotonic() < self._earlier_until else ()
        return [*earlier] + [
            Session(each.client.character, each.digest, each.client.ledger.applied)
            for each in self._by_key.values()
            if each.has_account and each.client.ledger
        ]

    def earlier_session(self, character: int, token: str | None) -> Session | None:
        found = self._earlier.get(character) if time.monotonic() < self._earlier_until else None
        return found if found and fits(token, found.digest) else None

    def seat(
        self,
        character: int,
        name: str,
        saved: Character | None,
        hello: Hello,
        connection: Connection,
    ) -> Seat:
        """A character that is in no zone."""
        earlier = self.earlier_session(character, hello.resume)
        self._earlier.pop(character, None)
        token = hello.resume if earlier else _new_token(hello)
        host = self.host_for(saved)
        if saved and saved.zone not in (None, host.zone.blueprint.name):  # which has gone
            saved = replace(saved, at=None)
        connection.map_bytes = self._largest_map()
        told = _told(character, name, token, earlier is not None)
        client = host.join(character, name, connection.send_now, saved, told)
        host.cooldowns.follow(character, hello.cooldowns)
        client.ledger = Ledger(earlier.applied if earlier else -1) if token else None
        if hello.resume:
            host.assume_nothing(client)
        seat = self._by_key[folded(name)] = Seat(
            client, name, folded(name), connection, _digest(token), _digest(hello.resume)
        )
        log.info("%r joined", name, extra=_facts("joined", seat))
        return seat

    def hand_over(self, seat: Seat, hello: Hello, connection: Connection) -> None:
        """To a client that has its token, and goes on; or its password, and begins afresh."""
        is_resumed, old, host = fits(hello.resume, seat.digest), seat.connection, self.host_of(seat)
        token = hello.resume if is_resumed else _new_token(hello)
        if not is_resumed:
            seat.client.ledger, seat.digest = Ledger(), _digest(token)
            seat.lapsed = _digest(hello.resume)
            host.drop_orders(seat.client)
        seat.connection, connection.map_bytes = connection, self._largest_map()
        self._end_absence(seat)
        if old:
            old.end("taken_over", "the character has been taken over by another connection")
        told = _told(seat.client.character, seat.name, token, is_resumed)
        host.cooldowns.follow(seat.client.character, hello.cooldowns)
        host.attach(seat.client, connection.send_now, told)
        event = "resumed" if is_resumed else "logged_in_again"
        log.info("%r %s", seat.name, event.replace("_", " "), extra=_facts(event, seat))

    def hold(self, seat: Seat) -> None:
        """Its connection has dropped. Its body stays, and can be fought."""
        seat.group = seat.connection.visitor.group if seat.connection else None
        seat.connection, seat.client.send = None, unheard
        self._away[seat] = time.monotonic() + RESUME_SECONDS
        if seat.group:
            (others := self._away_from.setdefault(seat.group, [])).append(seat)
            if len(others) > self._max_away:
                self.vacate(others[0], "lost")

    def vacate(self, seat: Seat, reason: str = "left", text: str = "") -> None:
        log.info("%r left: %s", seat.name, reason, extra=_facts("left", seat) | {"reason": reason})
        del self._by_key[seat.key]
        self._end_absence(seat)
        connection, seat.connection = seat.connection, None
        if connection and text:
            connection.end(reason, text)
        self.host_of(seat).leave(seat.client, seat.has_account)
        if seat.has_account:
            self._keeper.expect_departure(seat.client.character)

    def expire(self, now: float) -> None:
        for _ in range(MAX_EXPIRING):
            if self._away and next(iter(self._away.values())) <= now:
                self.vacate(next(iter(self._away)), "lost")

    def _largest_map(self) -> int:
        return max(len(each.briefing.map_message) for each in self._hosts)

    def _end_absence(self, seat: Seat) -> None:
        self._away.pop(seat, None)
        group, seat.group = seat.group, None
        if group:
            self._away_from[group].remove(seat)
            if not self._away_from[group]:
                del self._away_from[group]

    def _seat_again(self, seat: Seat) -> None:
        earlier = self._earlier.pop(seat.client.character, None)
        seat.digest = earlier.digest if earlier else b""
        seat.client.ledger = Ledger(earlier.applied if earlier else -1)
        self._by_key[seat.key] = seat
        self.hold(seat)


def fits(token: str | None, digest: bytes) -> bool:
    return bool(token) and hmac.compare_digest(_digest(token), digest)


def _new_token(hello: Hello) -> str | None:
    return secrets.token_urlsafe(24) if hello.resumable else None


def _digest(token: str | None) -> bytes:
    """Only this is stored, so that a copy of the database resumes nobody."""
    return hashlib.sha256(token.encode()).digest() if token else b""


def _told(character: int, name: str, token: str | None, is_resumed: bool) -> dict[str, object]:
    resuming = {"resume": token, "resumed": is_resumed} if token else {}
    return {"name": name, "account": account_of(character) is not None, **resuming}


def _facts(event: str, seat: Seat) -> dict[str, object]:
    address = seat.connection and str(seat.connection.visitor.address)
    return {"event": event, "player": seat.name, "id": seat.client.character, "address": address}
