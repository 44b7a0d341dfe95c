"""Logins in a cluster.

Any process can authenticate a client. Only the holder of the character's zone may load the
character, so the others redirect the client. The row that the holder reads is safe to use, since no
other process can change the character's owner.
"""

from collections.abc import Collection
from typing import NoReturn

from protocol.hello import Hello, fold_name
from protocol.wire import Moved, ProtocolError
from server.auth.tokens import matches_digest, new_secret, token_digest, token_stamp
from server.cluster.autosave import ClusterAutosave, PendingHandoff
from server.cluster.login_gate import LoginGate
from server.common.settings import ServerSettings
from server.net.admission import Admission
from server.net.connection import Connection
from server.persistence.autosave import LATE_SECONDS
from server.persistence.queries.accounts import NameTakenError
from server.persistence.restore import SavedSession
from server.persistence.shared.directory import ClusterDirectory
from server.persistence.shared.presences import Presence
from server.persistence.shared.tickets import TransferTicket
from server.persistence.store import SavedCharacter
from server.sessions.chat import RemotePlayers
from server.sessions.login import EXPIRED, LoginService
from server.sessions.registry import SessionRegistry
from server.sessions.session import Identity, Session
from server.sim.data.character import Character
from server.sim.data.instances import zone_in_key
from server.sim.realm import Realm, character_account_id
from server.zones.host import ZoneHost
from server.zones.instances import InstanceManager
from world.core.outcomes import CustomRefusal


class ClusterLoginService(LoginService):
    _autosave: ClusterAutosave

    def __init__(
        self,
        settings: ServerSettings,
        realm: Realm,
        registry: SessionRegistry,
        autosave: ClusterAutosave,
        admission: Admission,
        instances: InstanceManager[ZoneHost],
        directory: ClusterDirectory,
        remote_players: RemotePlayers,
    ) -> None:
        super().__init__(settings, realm, registry, autosave, admission, instances)
        self._directory, self._remote_players = directory, remote_players
        self.gate = LoginGate()

    async def admit(self, hello: Hello, connection: Connection) -> Session:
        async with self.gate.passing():
            return await super().admit(hello, connection)

    @property
    def _held(self) -> set[str]:
        return set(self.registry.zone_names)

    async def _admit(self, key: str, hello: Hello, connection: Connection) -> Session:
        if not hello.ticket:
            return await super()._admit(key, hello, connection)
        ticket = await self._directory.redeem(token_digest(hello.ticket))
        if not ticket or fold_name(ticket.name) != key:
            raise ProtocolError("bad_ticket", "that ticket is used, too old, or another's")
        who = Identity(ticket.character, ticket.name, token_stamp(hello.ticket))
        return await self._enter(who, hello, connection, ticket.is_onward)

    def _check_capacity(self) -> None:
        """Skip the early check, since the player may belong in another process's zone."""

    async def _identify(self, key: str, hello: Hello, connection: Connection) -> Identity:
        presence = await self._directory.presence(key) if hello.resume else None
        if presence and matches_digest(hello.resume, presence.digest):
            return Identity(presence.character, presence.name, token_stamp(hello.resume))
        return await super()._identify(key, hello, connection)

    async def _read_stamps(self, characters: Collection[int]) -> dict[int, str]:
        return await self._directory.stamps(characters)

    async def _load(self, who: Identity, hello: Hello, is_onward: bool) -> Character | None:
        character, name, stamp = who
        renamed = name if fold_name(name) != fold_name(hello.name) else None
        # Read both before any wait. A zone that is claimed meanwhile has a newer save than the one
        # read here, and the row of a guest that has left may hold items that it has since given
        # away.
        held, has_left = self._held, character in self._autosave.left
        saved, zone = await self._find_with_zone(character)
        presence = None if has_left else await self._directory.presence(character)
        if not (presence or character_account_id(character)):
            raise ProtocolError("expired", EXPIRED)
        if zone not in held:
            url, secret = await self._zone_url(zone), new_secret(stamp)
            await self._directory.issue(
                TransferTicket(token_digest(secret), character, name, is_onward)
            )
            raise Moved(zone, url, secret, renamed)
        if presence and presence.applied is not None:
            saved_session = SavedSession(
                character, presence.digest, presence.applied, presence.party, presence.rank
            )
            self.registry.expect(saved_session, zone, is_transfer=True)
        if presence:
            await self._remote_players.refresh_party(presence.party)
        if saved and (stop := self._remote_stop(character, saved.character, presence)):
            await self._divert(who, renamed, SavedCharacter(stop, saved.aside), is_onward)
        return self._autosave.check_out(character, saved)

    async def _find_with_zone(self, character: int) -> tuple[SavedCharacter | None, str]:
        """Return a saved character and the zone that owns it. This process's world may lack a zone
        that another's has. The first zone owns the characters of one that has been removed."""
        removed = None
        while True:
            saved, names = await self._autosave.find(character), self._realm.zone_names
            key = saved.character.zone if saved else None
            zone = zone_in_key(key, names) if key else names[0]
            if zone == removed:
                return saved, names[0]
            if zone in names or await self._directory.has_zone(zone):
                return saved, zone
            removed = zone  # read again, as the save that removed it may be newer than that row

    def _remote_stop(
        self, character: int, saved: Character, presence: Presence | None
    ) -> Character | None:
        """Return the character as it would be in another process, if it has to go on to one."""
        entrant = self.sessions.as_entrant(character, saved, presence.party if presence else 0)
        for stop in self._instances.login_stops(saved):
            if zone_in_key(str(stop.zone), self._realm.zone_names) not in self._held:
                return stop
            if not isinstance(self._instances.choose(str(stop.zone), entrant), CustomRefusal):
                break
        return None

    async def _divert(
        self, who: Identity, renamed: str | None, saved: SavedCharacter, is_onward: bool
    ) -> NoReturn:
        """Redirect a player that cannot stay in its zone to `saved`'s, which another process holds.

        This process owns the character until a save hands it off, as if it had joined and used a
        portal.
        """
        zone, autosave = str(saved.character.zone), self._autosave
        character, name, stamp = who
        url, secret = await self._zone_url(zone), new_secret(stamp)
        self._check_open()
        presence = Presence(character, fold_name(name), name, zone)
        if expected := self.registry.expected(character):
            _, digest, applied, party, rank = expected.saved_session
            presence = presence._replace(party=party, rank=rank, digest=digest, applied=applied)
        self.registry.stop_expecting(character)
        ticket = TransferTicket(token_digest(secret), character, name, is_onward)
        await autosave.hand_off(
            PendingHandoff(presence, lambda same: same, ticket, lambda: None, saved)
        )
        raise Moved(zone, url, secret, renamed)

    async def _before_guest(self, key: str) -> None:
        """Redirect or refuse a guest that this process cannot admit.

        The row of a player who has just left is deleted first, so that the name is free at once.
        """
        first, presence = self._realm.zone_names[0], await self._directory.presence(key)
        if presence and presence.zone not in self._held:
            await self._redirect(presence.zone)
        if presence and presence.character in self._autosave.left:
            await self._autosave.save_soon(LATE_SECONDS)  # a disconnect cannot cancel this save
        elif presence:
            raise NameTakenError
        if first not in self._held:
            await self._redirect(first)

    async def _new_guest(self, key: str, name: str) -> int:
        first = self._realm.zone_names[0]
        return await self._autosave.ask(self._autosave.store.add_guest, key, name, first)

    async def _redirect(self, zone: str) -> NoReturn:
        raise Moved(zone, await self._zone_url(zone), None)

    async def _zone_url(self, zone: str) -> str:
        if not ((lease := await self._directory.lease(zone)) and lease.url):
            raise ProtocolError("unavailable", f"the zone {zone} is down just now")
        return lease.url
