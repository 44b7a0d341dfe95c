"""Looking up the other processes and their players, on a connection separate from the saves'.

Methods raise only `StoreError`.
"""

import time
from collections.abc import Callable, Collection
from contextlib import ExitStack
from functools import partial
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from sqlalchemy import Connection, delete, event, func, select

from server.persistence.database import schema
from server.persistence.database.engine import as_store_errors, open_shared_engine
from server.persistence.database.errors import StoreError
from server.persistence.database.statements import upsert
from server.persistence.database.worker import BatchedQuery, DatabaseThread
from server.persistence.queries import accounts
from server.persistence.queries.characters import CharacterRow
from server.persistence.shared import leases, presences, tickets
from server.persistence.shared.leases import Lease
from server.persistence.shared.presences import Presence, among
from server.persistence.shared.tickets import TransferTicket
from server.persistence.store import raise_tenure

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

_RESIDENT = schema.residents.c


class IncompatibleError(StoreError):
    """This process is incompatible with one that is already running."""


class NodeInfo(NamedTuple):
    id: int
    url: str
    zones: list[str]


Compatibility = dict[str, Any]  # see `server.cluster.compatibility`
CompatibilityCheck = Callable[[NodeInfo, Compatibility], str | None]


class ClusterDirectory:
    def __init__(self, where: str, process: int) -> None:
        self.process, self._held = process, ExitStack()
        self._engine = open_shared_engine(where, self._held, f"{leases.NAME_PREFIX}{process}")
        self.reconnected_at = 0.0  # on the monotonic clock
        event.listen(self._engine, "connect", self._note_connection)
        self._unwrapped = self._engine.execution_options(isolation_level="AUTOCOMMIT")
        self._thread = DatabaseThread("directory")
        self._leases = BatchedQuery(self.leases)
        self._named = BatchedQuery[str, Presence](partial(self._residents_by, "key"))
        self._numbered = BatchedQuery[int, Presence](partial(self._residents_by, "character"))
        self._characters = BatchedQuery[int, CharacterRow | None](
            lambda keys: self._ask(presences.characters, keys)
        )
        self._issuing = BatchedQuery(self._issue)
        self._redeeming = BatchedQuery[bytes, TransferTicket](
            lambda keys: self._ask(tickets.redeem, keys)
        )

    async def register(
        self, own: NodeInfo, terms: Compatibility, find_conflict: CompatibilityCheck
    ) -> None:
        """Register this process or update its terms. Raise `IncompatibleError` on a conflict."""

        def work() -> None:
            with as_store_errors(), self._engine.begin() as connection:
                _register(connection, own, terms, find_conflict)

        await self._thread.ask(work)

    async def withdraw(self) -> None:
        gone = delete(schema.processes).where(schema.processes.c.id == self.process)
        await self._ask(lambda connection: connection.execute(gone).rowcount)

    async def processes(self) -> list[NodeInfo]:
        """Return the processes that are connected to the database."""
        return await self._ask(_processes)

    async def has_zone(self, zone: str) -> bool:
        """Return whether a zone has a save, or a process that may run it."""
        saved = select(schema.zones.c.name).where(schema.zones.c.name == zone)
        return await self._ask(
            lambda c: bool(c.scalar(saved)) or any(zone in each.zones for each in _processes(c))
        )

    async def leases(self, zones: Collection[str]) -> dict[str, Lease]:
        return await self._ask(leases.read, zones)

    async def lease(self, zone: str) -> Lease | None:
        """Return a zone's lease, but only if its holder is up."""
        found = await self._leases.get(zone)
        return found if found and found.is_up else None

    async def terminate_holder(self, process: int) -> None:
        await self._ask(leases.terminate_holder, process)

    async def presence(self, who: int | str) -> Presence | None:
        """Find a player by character id or by folded name."""
        return await (self._named.get(who) if isinstance(who, str) else self._numbered.get(who))

    async def character(self, character: int) -> CharacterRow | None:
        return await self._characters.get(character)

    async def stamps(self, characters: Collection[int]) -> dict[int, str]:
        return await self._ask(accounts.stamps, characters)

    async def residents(self, characters: Collection[int]) -> list[tuple[Presence, int | None]]:
        """Return each character's presence, with the process that holds its zone, if any."""
        return await self._ask(_with_holders, among(_RESIDENT.character, characters))

    async def members(
        self, parties: Collection[int], own: Collection[str]
    ) -> list[tuple[Presence, int | None]]:
        """Return the parties' members as `residents` does, except those in play in `own` zones."""
        is_own = _RESIDENT.zone.in_(own) & _RESIDENT.until.is_(None)
        return await self._ask(_with_holders, among(_RESIDENT.party, parties) & ~is_own)

    async def online(self, prefix: str, most: int) -> tuple[int, list[tuple[int, str, str]]]:
        query = (
            select(func.count().over(), _RESIDENT.character, _RESIDENT.name, _RESIDENT.zone)
            .select_from(schema.residents)
            .join(schema.leases, schema.leases.c.zone == _RESIDENT.zone)
            .where(presences.IS_PRESENT, schema.leases.c.until > leases.NOW)
            .where(_RESIDENT.key.startswith(prefix, autoescape=True))
            .order_by(_RESIDENT.key.collate("C"))
            .limit(most)
        )
        rows = await self._ask(lambda connection: connection.execute(query).all())
        return (rows[0][0] if rows else 0), [(row[1], row[2], row[3]) for row in rows]

    async def census(self) -> dict[str, int]:
        """Return how many players each zone has or expects."""
        query = select(_RESIDENT.zone, func.count()).where(presences.IS_PRESENT)
        rows = await self._ask(lambda c: c.execute(query.group_by(_RESIDENT.zone)).all())
        return {row[0]: row[1] for row in rows}

    async def issue(self, ticket: TransferTicket) -> None:
        await self._issuing.get(ticket)

    async def redeem(self, digest: bytes) -> TransferTicket | None:
        """Use up a ticket and return it. If two clients show it at once, only the first gets it."""
        return (await self._redeeming.among_others(digest)).pop(digest, None)

    async def close(self) -> None:
        await self._thread.end_with(self._held.close)

    def _note_connection(self, *_: object) -> None:
        self.reconnected_at = time.monotonic()

    async def _residents_by(self, column: str, wanted: Collection[Any]) -> dict[Any, Presence]:
        found = await self._ask(presences.find, among(_RESIDENT[column], wanted))
        return {getattr(each, column): each for each in found}

    async def _issue(self, issued: set[TransferTicket]) -> dict[TransferTicket, None]:
        await self._ask(tickets.issue, issued)
        return {}

    async def _ask(
        self,
        query: Callable[Concatenate[Connection, Parameters], Result],
        *args: Parameters.args,
        **kwargs: Parameters.kwargs,
    ) -> Result:
        """Run a query in autocommit mode, which saves two round trips."""

        def work() -> Result:
            with as_store_errors(), self._unwrapped.connect() as connection:
                return query(connection, *args, **kwargs)

        return await self._thread.ask(work)


def _register(
    connection: Connection, own: NodeInfo, terms: Compatibility, find_conflict: CompatibilityCheck
) -> None:
    raise_tenure(connection)  # locks out any single server, and serialises registrations
    connection.execute(delete(schema.processes).where(~leases.IS_CONNECTED))
    for *other, theirs in connection.execute(select(schema.processes).order_by("url")).all():
        if other[0] != own.id and (reason := find_conflict(NodeInfo(*other), theirs)):
            raise IncompatibleError(reason)
    upsert(connection, schema.processes, [own._asdict() | {"terms": terms}])


def _processes(connection: Connection) -> list[NodeInfo]:
    query = select(*(schema.processes.c[name] for name in NodeInfo._fields)).order_by("url")
    return [NodeInfo(*row) for row in connection.execute(query.where(leases.IS_CONNECTED))]


def _with_holders(connection: Connection, condition: Any) -> list[tuple[Presence, int | None]]:
    is_held = (schema.leases.c.zone == _RESIDENT.zone) & (schema.leases.c.until > leases.NOW)
    query = (
        select(*(_RESIDENT[name] for name in Presence._fields), schema.leases.c.holder)
        .select_from(schema.residents)
        .outerjoin(schema.leases, is_held)
        .where(presences.IS_PRESENT, condition)
        .order_by(_RESIDENT.character)
    )
    return [(Presence(*row[:-1]), row[-1]) for row in connection.execute(query)]
