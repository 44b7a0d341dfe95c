"""The sessions in this process, and the players who are expected to resume or arrive.

The registry only answers queries. It is built first, so that autosave, chat and logins can all
share it. `server.sessions.manager` opens and closes the sessions in it.
"""

import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from server.auth.tokens import matches_digest
from server.common.player_names import skeleton
from server.persistence.restore import SavedSession
from server.sessions.session import Session
from server.sim.zone.instance import ZoneInstance
from server.zones.host import ZoneClient, ZoneHost
from server.zones.parties import PartyManager

RESUME_SECONDS = 30.0


class ExpectedSession(NamedTuple):
    """A player who has no session yet, but may connect before `until` and resume a saved one."""

    saved_session: SavedSession
    zone: str
    until: float
    is_transfer: bool = False


class SessionRegistry:
    def __init__(
        self, hosts: list[ZoneHost], parties: PartyManager, is_stored: Callable[[int], bool]
    ) -> None:
        """`is_stored` says whether the database keeps a character."""
        self.hosts, self.parties, self._is_stored = hosts, parties, is_stored
        self.is_draining = False  # the process is about to stop, and admits no newcomer
        self._by_key: dict[str, Session] = {}
        self._by_character: dict[int, Session] = {}
        self._guests: dict[str, Session] = {}  # by their names' skeletons
        self._expected: dict[int, ExpectedSession] = {}

    @property
    def zone_names(self) -> list[str]:
        """The zones that this process runs."""
        return [each.name for each in self.hosts if not each.zone.copy]

    def add(self, session: Session) -> None:
        self._by_key[session.key] = self._by_character[session.client.character] = session
        if not session.has_account:
            self._guests[skeleton(session.name)] = session

    def remove(self, session: Session) -> None:
        if self.guest_like(session.name) is session:
            del self._guests[skeleton(session.name)]
        del self._by_key[session.key], self._by_character[session.client.character]

    def guests_in(self, host: ZoneHost) -> Iterator[Session]:
        return (each for each in self._guests.values() if each.client.character in host.clients)

    def __iter__(self) -> Iterator[Session]:
        return iter(list(self._by_key.values()))

    def by_name(self, key: str) -> Session | None:
        return self._by_key.get(key)

    @property
    def has_guests(self) -> bool:
        return bool(self._guests)

    def guest_like(self, name: str) -> Session | None:
        return self._guests.get(skeleton(name))

    def get(self, character: int) -> Session | None:
        return self._by_character.get(character)

    def client_of(self, character: int) -> ZoneClient | None:
        session = self._by_character.get(character)
        return session.client if session else None

    def has(self, session: Session) -> bool:
        return self._by_key.get(session.key) is session

    def get_host(self, session: Session) -> ZoneHost:
        return session.client.host

    def expect(self, saved_session: SavedSession, zone: str, is_transfer: bool = False) -> None:
        until = time.monotonic() + RESUME_SECONDS
        self._expected[saved_session.character] = ExpectedSession(
            saved_session, zone, until, is_transfer
        )

    def expected(self, character: int) -> ExpectedSession | None:
        found = self._expected.get(character)
        return found if found and found.until > time.monotonic() else None

    def stop_expecting(self, character: int) -> ExpectedSession | None:
        return self._expected.pop(character, None)

    def find_resumable(self, character: int, token: str | None) -> SavedSession | None:
        found = self.expected(character)
        return (
            found.saved_session
            if found and matches_digest(token, found.saved_session.digest)
            else None
        )

    def to_saved(self, session: Session) -> SavedSession:
        character, dedup = session.client.character, session.client.dedup
        _, _, party, rank = self.parties.here[character]
        return SavedSession(character, session.digest, dedup.applied if dedup else -1, party, rank)

    def saved_sessions(self, zone: ZoneInstance) -> list[SavedSession]:
        """Return the sessions to save with a zone: its stored characters' and the expected ones."""
        now = time.monotonic()
        self._expected = {key: each for key, each in self._expected.items() if each.until > now}
        here = next(each for each in self.hosts if each.zone is zone).clients
        return [each.saved_session for each in self._expected.values() if each.zone == zone.key] + [
            self.to_saved(self._by_character[each]) for each in here if self._is_stored(each)
        ]
