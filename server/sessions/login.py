"""Logging in: turning a client's hello into a session. Every refusal is a `ProtocolError`."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace

from protocol.hello import Hello, fold_name
from protocol.wire import ProtocolError
from server.auth.accounts import Accounts
from server.auth.bans import BAN, SanctionList
from server.auth.tokens import token_stamp
from server.common.settings import ServerSettings
from server.net import rate_limits
from server.net.admission import Admission, Peer
from server.net.connection import Connection
from server.persistence.autosave import Autosave
from server.persistence.database.worker import BatchedQuery
from server.persistence.queries.accounts import NAME_TAKEN, Account, NameTakenError
from server.persistence.store import Sanction, StoreError
from server.sessions.authentication import NO_ACCOUNT, Authenticator
from server.sessions.manager import ZONE_FULL_TEXT, SessionManager, no_room_error
from server.sessions.name_reservations import NameReservations
from server.sessions.registry import SessionRegistry
from server.sessions.session import Identity, Session
from server.sim.data.character import Character
from server.sim.realm import Realm, character_account_id
from server.zones.host import ZoneHost
from server.zones.instances import Entrant, InstanceManager
from world.content.specs.world import WorldSpec
from world.core.outcomes import CustomRefusal

EXPIRED = "the character can no longer be resumed"


@contextmanager
def store_errors_as_refusals() -> Iterator[None]:
    """Turn database errors into refusals that hide their text, which is only for the operator."""
    try:
        yield
    except NameTakenError:
        raise ProtocolError("name_taken", NAME_TAKEN) from None
    except StoreError:
        raise ProtocolError("unavailable", "the server cannot reach its database") from None


def check_class(name: str, spec: WorldSpec) -> None:
    if name and name not in spec.classes:
        known = ", ".join(spec.classes)
        raise ProtocolError(
            "no_class", f"the classes are {known}" if known else "there are no classes"
        )


class LoginService:
    def __init__(
        self,
        settings: ServerSettings,
        realm: Realm,
        registry: SessionRegistry,
        autosave: Autosave,
        admission: Admission,
        instances: InstanceManager[ZoneHost],
    ) -> None:
        self._settings, self._realm, self._hosts = settings, realm, registry.hosts
        self._instances = instances
        self.registry, self._autosave, self._admission = registry, autosave, admission
        self.sessions = SessionManager(registry, autosave, settings, instances)
        self.accounts = Accounts(settings, autosave, admission)
        self.names = NameReservations(registry, self.accounts, settings.reserved_names)
        self.sanctions = SanctionList(autosave.store.sanctions())
        self._authenticator = Authenticator(self.accounts, self.names)
        self._new_guests = admission.new_limiter(rate_limits.REGISTRATIONS)
        self._stamps = BatchedQuery(self._read_stamps)

    async def admit(self, hello: Hello, connection: Connection) -> Session:
        check_class(hello.class_name, self._realm.spec)
        with store_errors_as_refusals():
            return await self._admit(fold_name(hello.name), hello, connection)

    def kick_banned(self) -> None:
        for session in self.registry:
            if ban := self._ban_on(
                session.key, session.connection.peer if session.connection else None
            ):
                self.sessions.close(session, "banned", ban.reason or "you are banned")

    async def end_stale_sessions(self) -> None:
        """End the sessions of accounts that were deleted or given a new password.

        Raise `StoreError` if the database cannot be read.
        """
        sessions = [each for each in self.registry if each.has_account]
        stamps = (
            await self._read_stamps([each.client.character for each in sessions])
            if sessions
            else {}
        )
        for session in sessions:
            stamp = stamps.get(session.client.character)
            if stamp is not None and session.stamp in (None, stamp):
                session.stamp = stamp
                continue
            # the session's own client may be making the change
            async with self.names.lock(session.key):
                self.sessions.update_stamp(
                    session, await self._stamps.get(session.client.character)
                )

    async def _admit(self, key: str, hello: Hello, connection: Connection) -> Session:
        self._check_allowed(key, connection.peer, session := self.registry.by_name(key))
        if session and session.accepts_token(hello.resume):
            self.sessions.reattach(session, token_stamp(hello.resume), hello, connection)
            return session
        if hello.password or hello.jwt or hello.resume:
            return await self._enter(
                await self._identify(key, hello, connection), hello, connection
            )
        if not self._settings.guests:
            raise ProtocolError("no_guests", "this server needs a password")
        self._check_open()
        await self._before_guest(key)
        async with self.names.reserve(hello.name):
            self._check_allowed(key, peer := connection.peer, None)
            self._check_open()
            first = self._instances.choose(self._realm.zone_names[0], Entrant(0))
            if isinstance(first, CustomRefusal):
                raise no_room_error(first)
            if peer.group and not self._new_guests[peer.group].take():
                what = "too many new guests have come"
                raise ProtocolError("too_fast", self._admission.report_limit(peer, what))
            guest = Identity(await self._new_guest(key, hello.name), hello.name)
            self._check_open()
            return self.sessions.open(guest, None, hello, connection)

    def _ban_on(self, key: str, peer: Peer | None) -> Sanction | None:
        return self.sanctions.find_for_player(BAN, key, peer.address if peer else None)

    def _check_allowed(self, key: str, peer: Peer, session: Session | None) -> None:
        """Check bans and capacity. Call this again after each wait, since either may change."""
        if ban := self._ban_on(key, peer):
            raise ProtocolError("banned", ban.reason or "you are banned")
        if not session:
            self._check_capacity()

    def _check_capacity(self) -> None:
        """Refuse early if no zone can take a new player, before the player's zone is known."""
        self._check_open()
        has_room = (each.has_reserve_slot or each.zone.template.instance for each in self._hosts)
        if not (self.registry.has_guests or any(has_room)):
            raise ProtocolError("full", ZONE_FULL_TEXT)

    def _check_open(self) -> None:
        if self.registry.is_draining:
            raise ProtocolError("draining", "the server is about to stop")

    async def _before_guest(self, key: str) -> None:
        pass

    async def _new_guest(self, key: str, name: str) -> int:
        return self._realm.new_character()

    async def _identify(self, key: str, hello: Hello, connection: Connection) -> Identity:
        """Return the identity that the hello's resume token, password or JWT proves."""
        named = await self.accounts.find_character(key)
        is_expected = named and self.registry.find_resumable(named.character, hello.resume)
        if named and is_expected and token_stamp(hello.resume) == named.stamp:
            return Identity(named.character, named.name, named.stamp)
        if not (hello.password or hello.jwt):
            raise ProtocolError("expired", EXPIRED)
        if not (named or hello.jwt) and fold_name(hello.character or hello.name) != key:
            raise ProtocolError("no_account", NO_ACCOUNT)
        owner = await self.accounts.owner_of(named)
        account = await self._authenticator.authenticate(owner, hello, connection)
        chosen = self._choose_character(await self.accounts.characters_of(account), hello)
        return Identity(chosen.character, chosen.name, account.stamp)

    def _choose_character(self, characters: list[Account], hello: Hello) -> Account:
        """Return the character that the hello names, or else the first. A ban on any bans all."""
        by_key = {fold_name(each.name): each for each in characters}
        if ban := next(filter(None, (self._ban_on(key, None) for key in by_key)), None):
            raise ProtocolError("banned", ban.reason or "you are banned")
        if not characters:
            raise ProtocolError("expired", EXPIRED)
        if hello.character and fold_name(hello.character) not in by_key:
            names = ", ".join(each.name for each in characters)
            raise ProtocolError("no_character", f"the account's characters are {names}")
        return by_key.get(fold_name(hello.character or hello.name), characters[0])

    async def _with_own_class(self, who: Identity, hello: Hello) -> Hello:
        """Return the hello with the class that the character was created with, if it has one."""
        if not (self._realm.spec.classes and character_account_id(who.character)):
            return hello
        row = await self.accounts.find_character(fold_name(who.name))
        return replace(hello, class_name=row.class_name) if row and row.class_name else hello

    async def _enter(
        self, who: Identity, hello: Hello, connection: Connection, is_onward: bool = False
    ) -> Session:
        key = fold_name(who.name)
        # with no session, nothing else can change the saved character
        async with self.names.lock(key):
            if (
                character_account_id(who.character)
                and await self._stamps.get(who.character) != who.stamp
            ):
                raise ProtocolError("expired", EXPIRED)
            saved = None if self.registry.by_name(key) else await self._load(who, hello, is_onward)
            hello = await self._with_own_class(who, hello) if saved is None else hello
            self._check_allowed(key, connection.peer, session := self.registry.by_name(key))
            if not session:
                self._check_open()
                return self.sessions.open(who, saved, hello, connection, is_onward)
            if session.client.character != who.character:
                raise ProtocolError("name_taken", NAME_TAKEN)
            if session.is_taken_over(hello, is_onward):
                raise ProtocolError("taken_over", "another connection has the character now")
            self.sessions.reattach(session, who.stamp, hello, connection, is_onward)
            return session

    async def _load(self, who: Identity, hello: Hello, is_onward: bool) -> Character | None:
        return await self._autosave.load(who.character)

    async def _read_stamps(self, characters: Collection[int]) -> dict[int, str]:
        return await self._autosave.ask(self._autosave.store.stamps, characters)
