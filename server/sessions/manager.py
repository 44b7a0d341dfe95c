"""Opening, resuming and closing sessions.

A session outlives a dropped connection for a while (the player is link-dead, or *away*), so that
its client can resume it.
"""

import logging
import time
from itertools import chain, islice, takewhile

from protocol.hello import Hello, fold_name
from protocol.wire import ProtocolError
from server.auth.tokens import matches_digest, new_secret, token_digest, token_stamp
from server.common.observers import Signal
from server.common.settings import ServerSettings
from server.net.connection import Connection
from server.persistence.autosave import Autosave
from server.persistence.restore import RestoredRealm, SavedSession
from server.sessions.registry import RESUME_SECONDS, SessionRegistry
from server.sessions.session import Identity, Session
from server.sim.data.character import Character
from server.sim.data.inputs import ReassignGuest
from server.sim.realm import character_account_id
from server.zones.command_dedup import CommandDedup
from server.zones.host import ZoneClient, ZoneHost, discard_message
from server.zones.instances import Entrant, InstanceManager
from world.core.outcomes import CustomRefusal
from world.gameplay.combat import is_in_combat

ZONE_FULL_TEXT = "the zone has no room for another player"
IDLE_SECONDS = 300.0  # a guest who is idle this long in a full zone is kicked
MAX_EXPIRING = 8  # sessions per tick, since each is saved as it closes

log = logging.getLogger("teem")


class SessionManager:
    def __init__(
        self,
        registry: SessionRegistry,
        autosave: Autosave,
        settings: ServerSettings,
        instances: InstanceManager[ZoneHost],
    ) -> None:
        self._registry, self._autosave, self._settings = registry, autosave, settings
        self._hosts, self._parties = registry.hosts, registry.parties
        self._instances = instances
        self._away_from: dict[str, list[Session]] = {}  # by address group, earliest first
        self._away: dict[Session, float] = {}  # each session's expiry time, soonest first
        self._quit: dict[Session, str] = {}  # away sessions that quit in combat, with the reason
        self.opened = Signal[[int, bool]]()  # a character, and whether it has a new token
        self.closed = Signal[[int]]()  # a character that has left the game

    @property
    def away(self) -> int:
        return len(self._away)

    def as_entrant(self, character: int, saved: Character, party: int) -> Entrant:
        """Describe a character that is logging in, for the choice of an instance."""
        is_locked_out = saved.lockouts.get(saved.zone or "", 0) > time.time()
        return self._parties.as_entrant(character, party, is_locked_out)

    def is_in_combat(self, session: Session) -> bool:
        zone = self._registry.get_host(session).zone
        player = zone.players.get(session.client.character)
        return player is not None and is_in_combat(zone.tables, player.row)

    def adopt(self, hosts: list[ZoneHost], resumed: RestoredRealm) -> None:
        """Restore the sessions of those who were playing when these zones stopped or crashed."""
        for zone, saved_sessions in resumed.saved_sessions.items():
            for saved_session in saved_sessions:
                if self._autosave.store.is_persistent(saved_session.character):
                    self._registry.expect(saved_session, hosts[0].zone.template.zone_or_first(zone))
        for host in hosts:
            for character in host.zone.players:
                session = self._restore_session(host, character)
                if not (session.has_account or character in resumed.characters):
                    self.close(session, "lost")

    def open(
        self,
        who: Identity,
        saved: Character | None,
        hello: Hello,
        connection: Connection,
        is_onward: bool = False,
    ) -> Session:
        """Open a session for a character that is in no zone.

        `is_onward` means that the client has a ticket for a transfer in mid-play. That lets it
        resume, as its token would.
        """
        character, name, stamp = who
        expected = self._registry.expected(character)
        if not (is_onward or self._registry.find_resumable(character, hello.resume)):
            expected = None
        if expected and hello.resume and token_stamp(hello.resume) != stamp:
            expected = None
        token = hello.resume if expected else _new_token(hello, stamp)
        earlier = expected.saved_session if expected else SavedSession(character, b"", -1)
        is_transfer = bool(expected and expected.is_transfer)
        party = earlier.party or self._parties.new_number()
        host, saved, refusal = self._place(character, saved, party)
        self._registry.stop_expecting(character)
        connection.map_bytes = self._largest_map()
        welcome = self._welcome_fields(character, name, hello, token, expected is not None)
        client = host.join(
            character, name, connection.send_now, saved, welcome, is_transfer, hello.class_name
        )
        _apply_client_options(host, client, hello, connection)
        client.dedup = CommandDedup(earlier.applied) if token else None
        if hello.resume or expected:
            host.resend_private_state(client)
        if refusal:
            text = f"{refusal.text}, so you are in {host.name}"
            host.send_event(character, "task_failed", "login", refusal.reason, text)
        session = Session(
            client,
            name,
            fold_name(name),
            connection,
            token_digest(token),
            token_digest(hello.resume),
        )
        session.stamp = stamp
        self._registry.add(session)
        self._parties.add(character, name, party, earlier.rank)
        event = "arrived" if is_transfer else "joined"
        log.info("%r %s", name, event, extra=_log_fields(event, session))
        self.opened.emit(character, expected is None)
        return session

    def reattach(
        self,
        session: Session,
        stamp: str,
        hello: Hello,
        connection: Connection,
        is_onward: bool = False,
    ) -> None:
        """Attach a new connection to an existing session.

        A client with the resume token continues where it was. One that used its password starts
        afresh.
        """
        old, host, character = (
            session.connection,
            self._registry.get_host(session),
            session.client.character,
        )
        is_resumed = matches_digest(hello.resume, session.digest) or (
            is_onward and not session.digest
        )
        is_resumed &= not hello.resume or token_stamp(hello.resume) == stamp
        token, session.stamp = hello.resume if is_resumed else _new_token(hello, stamp), stamp
        if not is_resumed:
            session.client.dedup, session.digest = (
                CommandDedup() if token else None,
                token_digest(token),
            )
            session.stale_digest = token_digest(hello.resume)
            host.drop_commands(session.client)
            self.opened.emit(character, True)
        session.connection, connection.map_bytes = connection, self._largest_map()
        self._clear_away(session)
        if old:
            old.end("taken_over", "the character has been taken over by another connection")
        welcome = self._welcome_fields(character, session.name, hello, token, is_resumed)
        _apply_client_options(host, session.client, hello, connection)
        host.attach(session.client, connection.send_now, welcome)
        event = "resumed" if is_resumed else "logged_in_again"
        log.info("%r %s", session.name, event.replace("_", " "), extra=_log_fields(event, session))

    def hold_for_resume(self, session: Session, quit_as: str = "") -> None:
        """Keep a session whose connection has ended. Its body stays and can be attacked.

        If `quit_as` gives a reason, the player has quit, and the session lasts only while it is in
        combat.
        """
        if session.connection:
            session.group = session.connection.peer.group
        if quit_as:
            self._quit[session] = quit_as
        session.connection, session.client.send = None, discard_message
        self._away[session] = time.monotonic() + RESUME_SECONDS
        if session.group:
            (others := self._away_from.setdefault(session.group, [])).append(session)
            out_of_combat = (each for each in others if not self.is_in_combat(each))
            if len(others) > self._settings.max_per_address and (
                earliest := next(out_of_combat, None)
            ):
                self.close(earliest, "lost")

    def close(self, session: Session, reason: str = "left", text: str = "") -> None:
        log.info(
            "%r left: %s",
            session.name,
            reason,
            extra=_log_fields("left", session) | {"reason": reason},
        )
        if is_saved := session.has_account and reason != "deleted":
            self._autosave.expect_departure(session.client.character)
        connection = self._remove(session, is_saved)
        if not session.has_account:
            self._instances.forget_guest(session.client.character)
        self.closed.emit(session.client.character)
        if connection and text:
            connection.end(reason, text)

    def close_stranded(self, character: int) -> None:
        if session := self._registry.get(character):
            self.close(session, "stopping", "the zone has been removed; come back")

    def transfer_out(self, session: Session, zone: str) -> Connection | None:
        """Remove a session that is moving to another process, and return its connection.

        No command that is still unanswered will take effect here.
        """
        facts = _log_fields("departed", session) | {"zone": zone}
        log.info("%r departed for %s", session.name, zone, extra=facts)
        self._registry.get_host(session).drop_commands(session.client)
        self._autosave.expect_departure(session.client.character)
        return self._remove(session, is_saved=True, is_transfer=True)

    def sign_up(self, session: Session, character: int) -> Connection | None:
        """Remove a guest, to be saved as an account's `character`, and return its connection.

        The client can then resume with its token.
        """
        guest, host = session.client.character, self._registry.get_host(session)
        log.info(
            "%r signed up",
            session.name,
            extra=_log_fields("signed_up", session) | {"as": character},
        )
        self._registry.expect(
            self._registry.to_saved(session)._replace(character=character), host.name
        )
        host.drop_commands(session.client)
        self._autosave.expect_departure(guest, saved_as=character)
        connection = self._remove(session, is_saved=True)
        for each in self._hosts:
            if (copy := each.zone.copy) and guest in copy.visitors:
                copy.visitors = [character if one == guest else one for one in copy.visitors]
            elif each.zone.template.is_private and each is not host:
                continue  # the guest has never been there
            each.add_input(ReassignGuest(guest, character))
        self.closed.emit(guest)
        return connection

    def renew_token(self, session: Session, stamp: str) -> str:
        """Issue a new resume token to the session that has changed its account's password."""
        token = new_secret(stamp)
        session.stamp, session.digest, session.stale_digest = stamp, token_digest(token), b""
        self.opened.emit(session.client.character, True)
        return token

    def update_stamp(self, session: Session, stamp: str | None) -> None:
        """Disconnect a session if its account's security stamp has changed.

        `stamp` is the current stamp, or None if the account no longer exists.
        """
        if not self._registry.has(session) or (stamp is not None and stamp == session.stamp):
            return
        if stamp is None:
            self.close(session, "deleted", "the account no longer exists")
            # It may have written records since it was deleted, perhaps by another process.
            self._autosave.drop_unsaved(session.client.character, session.name)
            return
        session.stamp, session.digest, session.stale_digest = stamp, b"", b""
        self.opened.emit(session.client.character, True)
        if connection := session.connection:
            self.hold_for_resume(session, quit_as="password_changed")
            connection.end("password_changed", "the account's password has been changed")

    def kick_idle_guests(self, now: float) -> None:
        """Kick one idle guest from each full zone, to make room for transfers and new guests."""
        for host in self._hosts:
            guest = (
                self._idlest_guest(host)
                if host.is_full and not host.zone.template.instance
                else None
            )
            if guest and guest.active_at + IDLE_SECONDS < now:
                self.close(guest, "displaced", "the zone is full, and you have been idle")

    def expire(self, now: float) -> None:
        late = takewhile(lambda session: self._away[session] <= now, self._away)
        out_of_combat = (session for session in self._quit if not self.is_in_combat(session))
        for session in dict.fromkeys(islice(chain(late, out_of_combat), MAX_EXPIRING)):
            self.close(session, self._quit.get(session, "lost"))

    def _place(
        self, character: int, saved: Character | None, party: int
    ) -> tuple[ZoneHost, Character | None, CustomRefusal | None]:
        """Return the host that a login joins, the character as it is there, and why that is not
        where it left. In the end, a saved character may take a reserve slot in the first zone."""
        refusals: list[CustomRefusal] = []
        entrant = self.as_entrant(character, saved or Character(), party)
        for stop in self._instances.login_stops(saved or Character()):
            host = self._instances.admit(str(stop.zone), entrant)
            if not isinstance(host, CustomRefusal):
                return host, None if saved is None else stop, next(iter(refusals), None)
            refusals.append(host)
            entrant = entrant._replace(is_locked_out=False)
        first = self._instances.original(str(stop.zone))
        if first and not first.zone.template.is_private:
            has_slot = saved is not None and first.has_reserve_slot
            if has_slot or (character_account_id(character) and self._evict_guest(first)):
                return first, None if saved is None else stop, refusals[0] if refusals[1:] else None
        raise no_room_error(refusals[-1])

    def _largest_map(self) -> int:
        return max(len(each.zone_info.map_message) for each in self._hosts if not each.zone.copy)

    def _clear_away(self, session: Session) -> None:
        self._away.pop(session, None)
        self._quit.pop(session, None)
        group, session.group = session.group, None
        if group:
            self._away_from[group].remove(session)
            if not self._away_from[group]:
                del self._away_from[group]

    def _evict_guest(self, host: ZoneHost) -> bool:
        """Kick the zone's idlest guest, and return whether it had one."""
        if guest := self._idlest_guest(host):
            self.close(guest, "displaced", "the zone is full, and accounts come before guests")
        return guest is not None

    def _idlest_guest(self, host: ZoneHost) -> Session | None:
        return min(self._registry.guests_in(host), key=lambda each: each.active_at, default=None)

    def _remove(
        self, session: Session, is_saved: bool, is_transfer: bool = False
    ) -> Connection | None:
        character = session.client.character
        self._registry.remove(session)
        self._clear_away(session)
        self._registry.get_host(session).leave(session.client, is_saved, is_transfer)
        self._parties.remove(character, is_transfer)
        connection, session.connection = session.connection, None
        return connection

    def _restore_session(self, host: ZoneHost, character: int) -> Session:
        expected, name = self._registry.stop_expecting(character), host.zone.players[character].name
        earlier = expected.saved_session if expected else SavedSession(character, b"", -1)
        session = Session(host.clients[character], name, fold_name(name), digest=earlier.digest)
        session.client.dedup = CommandDedup(earlier.applied) if earlier.digest else None
        self._registry.add(session)
        self._parties.add_restored(host.zone, character, earlier.party, earlier.rank)
        self.opened.emit(character, False)
        self.hold_for_resume(session)
        return session

    def _welcome_fields(
        self, character: int, name: str, hello: Hello, token: str | None, is_resumed: bool
    ) -> dict[str, object]:
        welcome: dict[str, object] = {
            "name": name,
            "account": character_account_id(character) is not None,
        }
        welcome |= {"shared": True} if self._settings.is_shared else {}
        welcome |= {"short": True} if hello.short else {}
        welcome |= {"resume": token} if token else {}
        return welcome | ({"resumed": is_resumed} if token or is_resumed else {})


def no_room_error(refusal: CustomRefusal) -> ProtocolError:
    """Return the error for a login that no zone can take. Clients retry after `full`."""
    return ProtocolError("full", ZONE_FULL_TEXT if refusal.reason == "full" else refusal.text)


def _apply_client_options(
    host: ZoneHost, client: ZoneClient, hello: Hello, connection: Connection
) -> None:
    host.cooldowns.set_subscribed(client.character, hello.cooldowns)
    client.is_short, client.writer = hello.short, connection.writer


def _new_token(hello: Hello, stamp: str) -> str | None:
    return new_secret(stamp) if hello.resumable else None


def _log_fields(event: str, session: Session) -> dict[str, object]:
    address = session.connection and str(session.connection.peer.address)
    return {
        "event": event,
        "player": session.name,
        "id": session.client.character,
        "address": address,
    }
