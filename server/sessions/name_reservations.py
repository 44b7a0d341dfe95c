"""Reserving names. A new guest or account needs a name that looks like nobody else's."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

from protocol.hello import fold_name
from protocol.wire import ProtocolError
from server.auth.accounts import Accounts
from server.common.player_names import check_new_name, skeleton
from server.persistence.queries.accounts import NAME_TAKEN
from server.sessions.registry import RESUME_SECONDS, SessionRegistry
from server.sessions.session import Session


class NameReservations:
    def __init__(
        self, registry: SessionRegistry, accounts: Accounts, reserved: tuple[str, ...]
    ) -> None:
        self._registry, self._accounts, self._reserved = registry, accounts, reserved
        self._locks = WeakValueDictionary[tuple[str, str], asyncio.Lock]()

    def lock(self, key: str) -> asyncio.Lock:
        """Return the lock for a folded name.

        It is held while the name is being taken, its owner is logging in, or its credentials are
        changing.
        """
        return self._locks.setdefault(("key", key), asyncio.Lock())

    @asynccontextmanager
    async def reserve(
        self, name: str, own: Session | None = None, for_staff: bool = False
    ) -> AsyncIterator[None]:
        """Keep the name free until the block ends, or raise `ProtocolError` if it is
        unavailable.
        """
        alike = self._locks.setdefault(("skeleton", skeleton(name)), asyncio.Lock())
        async with self.lock(fold_name(name)), alike:
            if account := await self._accounts.find_lookalike(name):
                is_same = fold_name(account.name) == fold_name(name)
                raise ProtocolError(
                    "name_taken", "an account has that name" if is_same else NAME_TAKEN
                )
            for session in (
                self._registry.by_name(fold_name(name)),
                self._registry.guest_like(name),
            ):
                if session and session is not own:
                    wait = f"; if that was you, it is free within {RESUME_SECONDS:g} s"
                    raise ProtocolError(
                        "name_taken", NAME_TAKEN + ("" if session.connection else wait)
                    )
            check_new_name(name, None if for_staff else self._reserved)
            yield
