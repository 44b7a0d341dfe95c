"""The characters in play. A seat outlasts a dropped connection, for its client to come back to."""

import logging
import time
from dataclasses import replace
from itertools import chain, islice, takewhile

from protocol.hello import Hello, folded
from protocol.wire import ProtocolError
from server.access.registry import RESUME_SECONDS, SessionRegistry
from server.access.seat import Identity, Seat
from server.access.tokens import digest_of, fits, new_secret, stamp_of
from server.common.signals import Signal
from server.connection import Connection
from server.host import Client, Host, unheard
from server.ledger import Ledger
from server.settings import Settings
from server.step.inputs import Character, Reassign
from server.step.realm import account_of
from server.storage.keeper import Keeper
from server.storage.resuming import Resumed, Session
from world.combat import is_in_a_fight

FULL = "the zone has no room for another player"
IDLE_SECONDS = 300.0  # after which a guest in a full zone loses its place
MAX_EXPIRING = 8  # in one tick, since each is saved as it goes

log = logging.getLogger("teem")


class Seats:
    def __init__(self, registry: SessionRegistry, keeper: Keeper, settings: Settings) -> None:
        self._registry, self._keeper, self._settings = registry, keeper, settings
        self._hosts, self._parties = registry.hosts, registry.parties
        self._away_from: dict[str, list[Seat]] = {}  # by group, the earliest first
        self._away: dict[Seat, float] = {}  # each until that time, the soonest first
        self._quit: dict[Seat, str] = {}  # of those, each who quit in a fight, with the reason
        self.opened = Signal[[int, bool]]()  # a character, and whether it has a new token
        self.closed = Signal[[int]]()  # a character that has left the game

    @property
    def away(self) -> int:
        return len(self._away)

    def host_for(self, saved: Character | None) -> Host:
        """Of the zone that it left; or else of the world's first."""
        zone = self._hosts[0].zone.blueprint.zone_or_first(saved.zone if saved else None)
        return next(each for each in self._hosts if each.name == zone)

    def host_with_room(self, saved: Character | None) -> Host | None:
        """For a login. A saved character whose zone is full may have a spare seat in the first."""
        own = self.host_for(saved)
        if not own.is_full:
            return own
        first = self._first_host()
        return first if saved is not None and first and first.has_spare_seat else None

    def is_fighting(self, seat: Seat) -> bool:
        zone = self._registry.host_of(seat).zone
        player = zone.players.get(seat.client.character)
        return player is not None and is_in_a_fight(zone.tables, player.row)

    def take_on(self, hosts: list[Host], resumed: Resumed) -> None:
        """Those who were playing when these zones last stopped, or were killed."""
        for zone, sessions in resumed.sessions.items():
            for session in sessions:
                if self._keeper.store.keeps(session.character):
                    self._registry.expect(session, hosts[0].zone.blueprint.zone_or_first(zone))
        for host in hosts:
            for character in host.zone.players:
                seat = self._seat_again(host, character)
                if not (seat.has_account or character in resumed.characters):
                    self.vacate(seat, "lost")

    def open(
        self,
        who: Identity,
        saved: Character | None,
        hello: Hello,
        connection: Connection,
        is_onward: bool = False,
    ) -> Seat:
        """A character that is in no zone. `is_onward` vouches for a client as its token would."""
        character, name, stamp = who
        own, host = self.host_for(saved), self.host_with_room(saved)
        if not host and account_of(character):
            host = self._displace_guest()
        if not host:
            raise ProtocolError("full", FULL)
        expected = self._registry.expected(character)
        if not (is_onward or self._registry.earlier_session(character, hello.resume)):
            expected = None
        self._registry.stop_expecting(character)
        if expected and hello.resume and stamp_of(hello.resume) != stamp:
            expected = None
        token = hello.resume if expected else _new_token(hello, stamp)
        earlier = expected.session if expected else Session(character, b"", -1)
        is_crossing = bool(expected and expected.is_crossing)
        if saved and saved.zone not in (None, host.name):  # which has gone, or is full
            saved = replace(saved, at=None)
        connection.map_bytes = self._largest_map()
        told = self._welcome(character, name, hello, token, expected is not None)
        client = host.join(character, name, connection.send_now, saved, told, is_crossing)
        _grant_wishes(host, client, hello, connection)
        client.ledger = Ledger(earlier.applied) if token else None
        if hello.resume or expected:
            host.assume_nothing(client)
        if host is not own:
            text = f"{own.name} has no room for another player, so you are in {host.name}"
            host.tell(character, "task_failed", "login", "full", text)
        seat = Seat(
            client, name, folded(name), connection, digest_of(token), digest_of(hello.resume)
        )
        seat.stamp = stamp
        self._registry.add(seat)
        self._parties.add(character, name, earlier.party, earlier.rank)
        event = "arrived" if is_crossing else "joined"
        log.info("%r %s", name, event, extra=_facts(event, seat))
        self.opened.emit(character, expected is None)
        return seat

    def hand_over(
        self, seat: Seat, stamp: str, hello: Hello, connection: Connection, is_onward: bool = False
    ) -> None:
        """To a client that has its token, and goes on; or its password, and begins afresh."""
        old, host, character = seat.connection, self._registry.host_of(seat), seat.client.character
        is_resumed = fits(hello.resume, seat.digest) or (is_onward and not seat.digest)
        is_resumed &= not hello.resume or stamp_of(hello.resume) == stamp
        token, seat.stamp = hello.resume if is_resumed else _new_token(hello, stamp), stamp
        if not is_resumed:
            seat.client.ledger, seat.digest = Ledger() if token else None, digest_of(token)
            seat.lapsed = digest_of(hello.resume)
            host.drop_orders(seat.client)
            self.opened.emit(character, True)
        seat.connection, connection.map_bytes = connection, self._largest_map()
        self._end_absence(seat)
        if old:
            old.end("taken_over", "the character has been taken over by another connection")
        told = self._welcome(character, seat.name, hello, token, is_resumed)
        _grant_wishes(host, seat.client, hello, connection)
        host.attach(seat.client, connection.send_now, told)
        event = "resumed" if is_resumed else "logged_in_again"
        log.info("%r %s", seat.name, event.replace("_", " "), extra=_facts(event, seat))

    def hold(self, seat: Seat, quit_as: str = "") -> None:
        """Its connection has ended. Its body stays, and can be fought. One that has quit, for that
        reason, stays only while it is in a fight."""
        if seat.connection:
            seat.group = seat.connection.peer.group
        if quit_as:
            self._quit[seat] = quit_as
        seat.connection, seat.client.send = None, unheard
        self._away[seat] = time.monotonic() + RESUME_SECONDS
        if seat.group:
            (others := self._away_from.setdefault(seat.group, [])).append(seat)
            calm = (each for each in others if not self.is_fighting(each))
            if len(others) > self._settings.max_per_address and (earliest := next(calm, None)):
                self.vacate(earliest, "lost")

    def vacate(self, seat: Seat, reason: str = "left", text: str = "") -> None:
        log.info("%r left: %s", seat.name, reason, extra=_facts("left", seat) | {"reason": reason})
        if is_saved := seat.has_account and reason != "deleted":
            self._keeper.expect_departure(seat.client.character)
        connection = self._empty(seat, is_saved)
        self.closed.emit(seat.client.character)
        if connection and text:
            connection.end(reason, text)

    def send_off(self, seat: Seat, zone: str) -> Connection | None:
        """To another process. No command that is still unanswered will take effect here."""
        facts = _facts("departed", seat) | {"zone": zone}
        log.info("%r departed for %s", seat.name, zone, extra=facts)
        self._registry.host_of(seat).drop_orders(seat.client)
        self._keeper.expect_departure(seat.client.character)
        return self._empty(seat, is_saved=True, is_crossing=True)

    def sign_up(self, seat: Seat, character: int) -> Connection | None:
        """A guest leaves, to be saved as that character and come back with its token."""
        guest, host = seat.client.character, self._registry.host_of(seat)
        log.info("%r signed up", seat.name, extra=_facts("signed_up", seat) | {"as": character})
        self._registry.expect(
            self._registry.session_of(seat)._replace(character=character), host.name
        )
        host.drop_orders(seat.client)
        self._keeper.expect_departure(guest, saved_as=character)
        connection = self._empty(seat, is_saved=True)
        for each in self._hosts:
            each.add_input(Reassign(guest, character))
        self.closed.emit(guest)
        return connection

    def renew_token(self, seat: Seat, stamp: str) -> str:
        """For the connection that has changed its account's password."""
        token = new_secret(stamp)
        seat.stamp, seat.digest, seat.lapsed = stamp, digest_of(token), b""
        self.opened.emit(seat.client.character, True)
        return token

    def note_stamp(self, seat: Seat, stamp: str | None) -> None:
        """Its account's present one, or None if there is no such account."""
        if not self._registry.has(seat) or (stamp is not None and stamp == seat.stamp):
            return
        if stamp is None:
            self.vacate(seat, "deleted", "the account no longer exists")
            return
        seat.stamp, seat.digest, seat.lapsed = stamp, b"", b""
        self.opened.emit(seat.client.character, True)
        if connection := seat.connection:
            self.hold(seat, quit_as="password_changed")
            connection.end("password_changed", "the account's password has been changed")

    def put_out_idle_guests(self, now: float) -> None:
        """One from each zone that is full, so that others can come in by a portal or as guests."""
        for host in self._hosts:
            guest = self._idlest_guest(host) if host.is_full else None
            if guest and guest.active_at + IDLE_SECONDS < now:
                self.vacate(guest, "displaced", "the zone is full, and you have been idle")

    def expire(self, now: float) -> None:
        late = takewhile(lambda seat: self._away[seat] <= now, self._away)
        calm = (seat for seat in self._quit if not self.is_fighting(seat))
        for seat in dict.fromkeys(islice(chain(late, calm), MAX_EXPIRING)):
            self.vacate(seat, self._quit.get(seat, "lost"))

    def _first_host(self) -> Host | None:
        """Of the world's first zone, if this process runs that."""
        first = self._hosts[0].zone.blueprint.zone_or_first(None)
        return next((each for each in self._hosts if each.name == first), None)

    def _largest_map(self) -> int:
        return max(len(each.briefing.map_message) for each in self._hosts)

    def _end_absence(self, seat: Seat) -> None:
        self._away.pop(seat, None)
        self._quit.pop(seat, None)
        group, seat.group = seat.group, None
        if group:
            self._away_from[group].remove(seat)
            if not self._away_from[group]:
                del self._away_from[group]

    def _displace_guest(self) -> Host | None:
        """From the first zone, which it returns if there was one."""
        first = self._first_host()
        if not (first and (guest := self._idlest_guest(first))):
            return None
        self.vacate(guest, "displaced", "the zone is full, and accounts come before guests")
        return first

    def _idlest_guest(self, host: Host) -> Seat | None:
        return min(self._registry.guests_in(host), key=lambda each: each.active_at, default=None)

    def _empty(self, seat: Seat, is_saved: bool, is_crossing: bool = False) -> Connection | None:
        character = seat.client.character
        self._registry.remove(seat)
        self._end_absence(seat)
        self._registry.host_of(seat).leave(seat.client, is_saved, is_crossing)
        self._parties.remove(character, is_crossing)
        connection, seat.connection = seat.connection, None
        return connection

    def _seat_again(self, host: Host, character: int) -> Seat:
        expected, name = self._registry.stop_expecting(character), host.zone.players[character].name
        earlier = expected.session if expected else Session(character, b"", -1)
        seat = Seat(host.clients[character], name, folded(name), digest=earlier.digest)
        seat.client.ledger = Ledger(earlier.applied) if earlier.digest else None
        self._registry.add(seat)
        self._parties.add_restored(host.zone, character, earlier.party, earlier.rank)
        self.opened.emit(character, False)
        self.hold(seat)
        return seat

    def _welcome(
        self, character: int, name: str, hello: Hello, token: str | None, is_resumed: bool
    ) -> dict[str, object]:
        told: dict[str, object] = {"name": name, "account": account_of(character) is not None}
        told |= {"shared": True} if self._settings.is_shared else {}
        told |= {"short": True} if hello.short else {}
        told |= {"resume": token} if token else {}
        return told | ({"resumed": is_resumed} if token or is_resumed else {})


def _grant_wishes(host: Host, client: Client, hello: Hello, connection: Connection) -> None:
    host.cooldowns.follow(client.character, hello.cooldowns)
    client.is_short, client.line = hello.short, connection.line


def _new_token(hello: Hello, stamp: str) -> str | None:
    return new_secret(stamp) if hello.resumable else None


def _facts(event: str, seat: Seat) -> dict[str, object]:
    address = seat.connection and str(seat.connection.peer.address)
    return {"event": event, "player": seat.name, "id": seat.client.character, "address": address}
