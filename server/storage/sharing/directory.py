"""Looking up the other processes and their players, on a connection that no save waits for.

Each method is one transaction, and raises nothing but `StoreError`.
"""

from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from sqlalchemy import BigInteger, Connection, any_, cast, delete, func, select
from sqlalchemy.dialects.postgresql import ARRAY

from server.storage import schema
from server.storage.opening import StoreError, failing_plainly, open_shared_engine
from server.storage.sharing import leases, residents, tickets
from server.storage.sharing.leases import Lease
from server.storage.sharing.residents import Resident
from server.storage.sharing.tickets import Ticket
from server.storage.store import put, raise_tenure
from server.storage.threads import DatabaseThread

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

_RESIDENT = schema.residents.c


class IncompatibleError(StoreError):
    """With a process that is running."""


class Process(NamedTuple):
    id: int
    url: str
    zones: list[str]
    terms: dict[str, Any]


Objection = Callable[[Process], str | None]


class Directory:
    def __init__(self, where: str, process: int) -> None:
        self.process, self._held = process, ExitStack()
        self._engine = open_shared_engine(where, self._held, f"{leases.NAME_PREFIX}{process}")
        self._thread = DatabaseThread("directory")

    async def enrol(self, own: Process, objection_to: Objection) -> None:
        """Or change its terms. Raises `IncompatibleError`."""
        await self._ask(_enrol, own, objection_to)

    async def withdraw(self) -> None:
        gone = delete(schema.processes).where(schema.processes.c.id == self.process)
        await self._ask(lambda connection: connection.execute(gone).rowcount)

    async def is_enrolled(self) -> bool:
        query = select(schema.processes.c.id).where(schema.processes.c.id == self.process)
        return bool(await self._ask(lambda connection: connection.scalar(query)))

    async def processes(self) -> list[Process]:
        """Those that are connected."""
        return await self._ask(_processes)

    async def leases(self, zones: Collection[str]) -> dict[str, Lease]:
        return await self._ask(leases.read, zones)

    async def lease(self, zone: str) -> Lease | None:
        """Only if its holder can take a player just now."""
        found = (await self.leases([zone])).get(zone)
        return found if found and found.is_up else None

    async def cut_off(self, process: int) -> None:
        await self._ask(leases.cut_off, process)

    async def resident(self, who: int | str) -> Resident | None:
        """By its character, or its folded name."""
        column = _RESIDENT.key if isinstance(who, str) else _RESIDENT.character
        return next(iter(await self._ask(residents.find, column == who)), None)

    async def residents(self, characters: Collection[int]) -> list[tuple[Resident, int | None]]:
        """Each with the process that holds its zone, if any does."""
        return await self._ask(_with_holders, _among(_RESIDENT.character, characters))

    async def members(
        self, parties: Collection[int], own: Collection[str]
    ) -> list[tuple[Resident, int | None]]:
        """Likewise, but for those who have seats in its own zones."""
        is_own = _RESIDENT.zone.in_(own) & _RESIDENT.until.is_(None)
        return await self._ask(_with_holders, _among(_RESIDENT.party, parties) & ~is_own)

    async def online(self, prefix: str, most: int) -> tuple[int, list[tuple[int, str, str]]]:
        query = (
            select(func.count().over(), _RESIDENT.character, _RESIDENT.name, _RESIDENT.zone)
            .select_from(schema.residents)
            .join(schema.leases, schema.leases.c.zone == _RESIDENT.zone)
            .where(residents.IS_PRESENT, schema.leases.c.until > leases.NOW)
            .where(_RESIDENT.key.startswith(prefix, autoescape=True))
            .order_by(_RESIDENT.key.collate("C"))
            .limit(most)
        )
        rows = await self._ask(lambda connection: connection.execute(query).all())
        return (rows[0][0] if rows else 0), [(row[1], row[2], row[3]) for row in rows]

    async def census(self) -> dict[str, int]:
        """How many players each zone has, or expects."""
        query = select(_RESIDENT.zone, func.count()).where(residents.IS_PRESENT)
        rows = await self._ask(lambda c: c.execute(query.group_by(_RESIDENT.zone)).all())
        return {row[0]: row[1] for row in rows}

    async def issue(self, issued: Sequence[Ticket]) -> None:
        await self._ask(tickets.issue, issued)

    async def redeem(self, digest: bytes) -> Ticket | None:
        return await self._ask(tickets.redeem, digest)

    async def close(self) -> None:
        await self._thread.end_with(self._held.close)

    async def _ask(
        self,
        query: Callable[Concatenate[Connection, Parameters], Result],
        *given: Parameters.args,
        **named: Parameters.kwargs,
    ) -> Result:
        def work() -> Result:
            with failing_plainly(), self._engine.begin() as connection:
                return query(connection, *given, **named)

        return await self._thread.ask(work)


def _enrol(connection: Connection, own: Process, objection_to: Objection) -> None:
    raise_tenure(connection)  # it shuts out any lone server, and makes newcomers take turns
    connection.execute(delete(schema.processes).where(~leases.IS_CONNECTED))
    for other in _processes(connection):
        if other.id != own.id and (reason := objection_to(other)):
            raise IncompatibleError(reason)
    put(connection, schema.processes, [own._asdict()])


def _processes(connection: Connection) -> list[Process]:
    query = select(schema.processes).where(leases.IS_CONNECTED).order_by(schema.processes.c.url)
    return [Process(*row) for row in connection.execute(query)]


def _with_holders(connection: Connection, condition: Any) -> list[tuple[Resident, int | None]]:
    is_held = (schema.leases.c.zone == _RESIDENT.zone) & (schema.leases.c.until > leases.NOW)
    query = (
        select(*(_RESIDENT[name] for name in Resident._fields), schema.leases.c.holder)
        .select_from(schema.residents)
        .outerjoin(schema.leases, is_held)
        .where(residents.IS_PRESENT, condition)
        .order_by(_RESIDENT.character)
    )
    return [(Resident(*row[:-1]), row[-1]) for row in connection.execute(query)]


def _among(column: Any, numbers: Collection[int]) -> Any:
    """As one parameter, since there may be thousands."""
    return column == any_(cast(list(numbers), ARRAY(BigInteger)))
