"""Who is in play in this process, and who may still come back to resume.

The registry only answers questions. It is built first, so that saving, chat and logins can all be
given it; `server.access.seats` opens and closes the sessions in it.
"""

import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from server.access.seat import Seat
from server.access.tokens import fits
from server.host import Host, host_with
from server.names import skeleton
from server.social.parties import Parties
from server.storage.resuming import Session

RESUME_SECONDS = 30.0


class Expected(NamedTuple):
    """One who has no seat, and may come to go on where it was."""

    session: Session
    zone: str
    until: float
    is_crossing: bool = False


class SessionRegistry:
    def __init__(
        self, hosts: list[Host], parties: Parties, is_stored: Callable[[int], bool]
    ) -> None:
        """`is_stored` says whether the database keeps a character."""
        self.hosts, self.parties, self._is_stored = hosts, parties, is_stored
        self.is_draining = False  # the process is about to stop, and admits no newcomer
        self._by_key: dict[str, Seat] = {}
        self._by_character: dict[int, Seat] = {}
        self._guests: dict[str, Seat] = {}  # by their names' skeletons
        self._expected: dict[int, Expected] = {}

    def add(self, seat: Seat) -> None:
        self._by_key[seat.key] = self._by_character[seat.client.character] = seat
        if not seat.has_account:
            self._guests[skeleton(seat.name)] = seat

    def remove(self, seat: Seat) -> None:
        if self.guest_like(seat.name) is seat:
            del self._guests[skeleton(seat.name)]
        del self._by_key[seat.key], self._by_character[seat.client.character]

    def guests_in(self, host: Host) -> Iterator[Seat]:
        return (each for each in self._guests.values() if each.client.character in host.clients)

    def __iter__(self) -> Iterator[Seat]:
        return iter(list(self._by_key.values()))

    def by_name(self, key: str) -> Seat | None:
        return self._by_key.get(key)

    @property
    def has_guests(self) -> bool:
        return bool(self._guests)

    def guest_like(self, name: str) -> Seat | None:
        return self._guests.get(skeleton(name))

    def get(self, character: int) -> Seat | None:
        return self._by_character.get(character)

    def has(self, seat: Seat) -> bool:
        return self._by_key.get(seat.key) is seat

    def host_of(self, seat: Seat) -> Host:
        return host_with(self.hosts, seat.client.character)

    def expect(self, session: Session, zone: str, is_crossing: bool = False) -> None:
        until = time.monotonic() + RESUME_SECONDS
        self._expected[session.character] = Expected(session, zone, until, is_crossing)

    def expected(self, character: int) -> Expected | None:
        found = self._expected.get(character)
        return found if found and found.until > time.monotonic() else None

    def stop_expecting(self, character: int) -> Expected | None:
        return self._expected.pop(character, None)

    def earlier_session(self, character: int, token: str | None) -> Session | None:
        found = self.expected(character)
        return found.session if found and fits(token, found.session.digest) else None

    def session_of(self, seat: Seat) -> Session:
        character, ledger = seat.client.character, seat.client.ledger
        _, _, party, rank = self.parties.here[character]
        return Session(character, seat.digest, ledger.applied if ledger else -1, party, rank)

    def saved_sessions(self, zone: str) -> list[Session]:
        """Of those who are stored, with those who may still come."""
        now = time.monotonic()
        self._expected = {key: each for key, each in self._expected.items() if each.until > now}
        here = next(each for each in self.hosts if each.name == zone).clients
        return [each.session for each in self._expected.values() if each.zone == zone] + [
            self.session_of(self._by_character[each]) for each in here if self._is_stored(each)
        ]
