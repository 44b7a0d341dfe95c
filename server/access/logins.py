"""From a hello to a seat. Every refusal is a `ProtocolError`."""

import asyncio
from weakref import WeakValueDictionary

from protocol.hello import Hello, folded
from protocol.wire import ProtocolError
from server import limits
from server.access.doorman import Doorman, Visitor, home_of
from server.access.passwords import Passwords
from server.access.sanctions import BAN, Sanctions
from server.access.seats import Seat, Seats, fits
from server.connection import Connection
from server.host import Host
from server.settings import Settings
from server.step.realm import Realm, character_of
from server.storage.keeper import Keeper
from server.storage.store import Account, StoreError


class Logins:
    def __init__(
        self, settings: Settings, realm: Realm, hosts: list[Host], keeper: Keeper, doorman: Doorman
    ) -> None:
        self._settings, self._realm, self._hosts = settings, realm, hosts
        self._keeper, self._doorman = keeper, doorman
        self.seats, self.passwords = Seats(hosts, keeper, settings.max_per_address), Passwords()
        self.sanctions = Sanctions(keeper.store.sanctions())
        self.is_draining = False
        self._locks = WeakValueDictionary[str, asyncio.Lock]()  # by name
        self._registering = limits.Throttle(limits.REGISTERING)
        self._guessing = limits.Throttle(limits.GUESSING_AT_ONE)

    async def admit(self, hello: Hello, connection: Connection) -> Seat:
        key = folded(hello.name)
        if (seat := self.seats.named(key)) and fits(hello.resume, seat.digest):
            self._check_welcome(key, connection.visitor, seat)
            self.seats.hand_over(seat, hello, connection)
            return seat
        self._check_welcome(key, connection.visitor, seat)
        try:
            if hello.password or hello.resume:
                return await self._as_account(key, hello, connection)
            return await self._as_guest(key, hello, connection)
        except StoreError:
            raise ProtocolError("unavailable", "the server cannot reach its database") from None

    def _check_welcome(self, key: str, visitor: Visitor, seat: Seat | None) -> None:
        """Again after each wait, since any of these may have changed meanwhile."""
        if ban := self.sanctions.against(BAN, key) or self.sanctions.against_address(
            visitor.address
        ):
            raise ProtocolError("banned", ban.reason or "you are banned")
        if not seat:
            self._check_open()
            self._check_room(self._hosts)

    def _check_room(self, hosts: list[Host]) -> None:
        if all(each.is_full for each in hosts):
            raise ProtocolError("full", "the zone has no room for another player")

    def _check_open(self) -> None:
        if self.is_draining:
            raise ProtocolError("draining", "the server is about to stop")

    async def _as_guest(self, key: str, hello: Hello, connection: Connection) -> Seat:
        if not self._settings.guests:
            raise ProtocolError("no_guests", "this server needs a password")
        async with self._lock_for(key):
            if await self._keeper.ask(self._keeper.store.account, key):
                raise ProtocolError("name_taken", "that is an account's name; give its password")
            self._free_from_guest(key)
            self._check_welcome(key, connection.visitor, None)
            self._check_room(self._hosts[:1])
            return self.seats.seat(self._realm.new_character(), hello.name, None, hello, connection)

    async def _as_account(self, key: str, hello: Hello, connection: Connection) -> Seat:
        account = await self._keeper.ask(self._keeper.store.account, key)
        if not (account and self.seats.earlier_session(character_of(account.id), hello.resume)):
            if not hello.password:
                raise ProtocolError("expired", "the character can no longer be resumed")
            if account is None:
                account = await self._register(key, hello, hello.password, connection.visitor)
            else:
                await self._verify(account, hello.password, connection.visitor)
        character = character_of(account.id)
        async with self._lock_for(key):  # with no seat, nothing else can change what is saved
            saved = None if self.seats.named(key) else await self._keeper.load(character)
            self._check_welcome(key, connection.visitor, seat := self.seats.named(key))
            if seat and seat.is_lost_to(hello):
                raise ProtocolError("taken_over", "another connection has the character now")
            if seat:
                self.seats.hand_over(seat, hello, connection)
                return seat
            self._check_room([self.seats.host_for(saved)])
            return self.seats.seat(character, account.name, saved, hello, connection)

    async def _register(self, key: str, hello: Hello, password: str, visitor: Visitor) -> Account:
        if not self._settings.registration:
            raise ProtocolError("no_account", "there is no such account, and none can be made")
        if visitor.group and not self._registering[visitor.group].take():
            raise ProtocolError("too_fast", "too many accounts have been made from your address")
        hashed, store = await self.passwords.hashed(password), self._keeper.store
        async with self._lock_for(key):
            if not (account := await self._keeper.ask(store.account, key)):
                self._free_from_guest(key)
                home = str(home_of(visitor.address))
                return await self._keeper.ask(store.add_account, hello.name, key, hashed, home)
        await self._verify(account, password, visitor)  # another made it meanwhile
        return account

    async def _verify(self, account: Account, password: str, visitor: Visitor) -> None:
        """Strangers' guesses are counted apart, so that they cannot lock its owner out."""
        home = str(home_of(visitor.address))
        allowances = [
            *self._doorman.guesses_of(visitor),
            self._guessing[account.id, home == account.home],
        ]
        if not limits.take_from_all(allowances):
            raise ProtocolError("too_fast", "too many wrong passwords; wait a minute")
        is_wrong = False
        try:
            is_wrong = not await self.passwords.fits(password, account.password)
        finally:
            for each in () if is_wrong else allowances:
                each.give_back()
        if is_wrong:
            raise ProtocolError("wrong_password", "that is not the account's password")
        if home != account.home:
            self._keeper.note_home(account.id, home)

    def _free_from_guest(self, key: str) -> None:
        """A guest whose connection has dropped keeps its name only until another wants it."""
        self._check_open()
        if seat := self.seats.named(key):
            if seat.connection or seat.has_account:
                raise ProtocolError("name_taken", "someone of that name is playing")
            self.seats.vacate(seat, "lost")

    def _lock_for(self, key: str) -> asyncio.Lock:
        return self._locks.setdefault(key, asyncio.Lock())
