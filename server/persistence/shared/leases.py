"""Zone leases: which process holds each zone.

A claim raises the zone's epoch, which is a fencing token that every write checks.
"""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from sqlalchemy import (
    Connection,
    Double,
    bindparam,
    case,
    cast,
    column,
    func,
    select,
    table,
    update,
)
from sqlalchemy.dialects.postgresql import insert

from server.persistence.database.schema import leases, processes
from server.persistence.store import SupersededError

LEASE_SECONDS = 5.0
FIRST_LEASE_SECONDS = 8.0  # time allowed to load and first save a claimed zone
SECONDS_PER_COPY = 0.05  # and to load or reload each copy of an instanced zone
SILENT_SECONDS = 2.0  # no player is sent to a zone whose lease has gone unrenewed this long
RELEASED = 0.0  # the expiry time of a released lease

NOW = cast(func.extract("epoch", func.statement_timestamp()), Double)
BACKENDS = table("pg_stat_activity", *map(column, ("pid", "application_name", "usename")))
NAME_PREFIX = "teem "  # followed by a process's id, this is its connections' application_name


class LeaseClaim(NamedTuple):
    epoch: int
    before: tuple[int, int, int] | None  # the epoch, holder and serial that it took over from


class Lease(NamedTuple):
    zone: str
    epoch: int
    holder: int
    serial: int
    room: int
    url: str | None  # None once its holder has stopped, or lost its connections
    seconds_left: float
    is_released: bool

    @property
    def is_up(self) -> bool:
        is_renewed = self.seconds_left > LEASE_SECONDS - SILENT_SECONDS
        return bool(self.url and self.serial and is_renewed)


IS_CONNECTED = func.concat(NAME_PREFIX, processes.c.id).in_(select(BACKENDS.c.application_name))


def read(connection: Connection, zones: Collection[str]) -> dict[str, Lease]:
    query = (
        select(
            *(leases.c[name] for name in ("zone", "epoch", "holder", "serial", "room")),
            processes.c.url,
            leases.c.until - NOW,
            leases.c.until == RELEASED,
        )
        .select_from(leases)
        .outerjoin(processes, (processes.c.id == leases.c.holder) & IS_CONNECTED)
        .where(leases.c.zone.in_(zones))
    )
    return {row.zone: Lease._make(row) for row in connection.execute(query)}


def terminate_holder(connection: Connection, process: int) -> None:
    """Close a process's database connections.

    A process that froze during a save would otherwise lock its lease's row for ever.
    """
    its_own = BACKENDS.c.application_name == f"{NAME_PREFIX}{process}"
    ended = select(func.pg_terminate_backend(BACKENDS.c.pid))
    connection.execute(ended.where(its_own, BACKENDS.c.usename == func.current_user()))


def claim(connection: Connection, process: int, zones: Collection[str]) -> dict[str, LeaseClaim]:
    """Claim the zones whose leases are missing, expired or passed to this process."""
    before, own = _lock(connection, zones), _new_lease(process)
    added = insert(leases).values([{"zone": each, "epoch": 1, **own} for each in sorted(zones)])
    taken = added.on_conflict_do_update(
        index_elements=[leases.c.zone],
        set_={"epoch": leases.c.epoch + 1, **own},
        where=(leases.c.until < NOW) | (leases.c.holder == process),
    )
    rows = connection.execute(taken.returning(leases.c.zone, leases.c.epoch))
    return {row.zone: LeaseClaim(row.epoch, before.get(row.zone)) for row in rows}


def check(connection: Connection, process: int, claims: Mapping[str, LeaseClaim]) -> int:
    """Check and lock this process's leases until the transaction ends.

    Return the last serial committed, or raise `SupersededError`. A claim that was lost in a
    failover is made again if the lease is just as that claim found it. Another process may have
    claimed the zone since and got the same epoch, so the holder is compared too.
    """
    found, last = _lock(connection, claims), 0
    for zone, (epoch, before) in sorted(claims.items()):
        if zone in found and found[zone][:2] == (epoch, process):
            last = max(last, found[zone][2])
        elif found.get(zone) != before or _claim_again(connection, process, zone) != epoch:
            raise superseded(zone)
    return last


def _claim_again(connection: Connection, process: int, zone: str) -> int | None:
    connection.execute(update(leases).where(leases.c.zone == zone).values(until=RELEASED))
    return next((each.epoch for each in claim(connection, process, [zone]).values()), None)


def transfer(connection: Connection, zone: str, standby: int) -> None:
    """Pass a checked lease to a standby. Until it expires, only the standby can claim it."""
    passed = _new_lease(standby) | {"until": NOW + LEASE_SECONDS}
    connection.execute(update(leases).where(leases.c.zone == zone).values(passed))


def _new_lease(process: int) -> dict[str, object]:
    return {"holder": process, "serial": 0, "room": 0, "until": NOW + FIRST_LEASE_SECONDS}


def _lock(connection: Connection, zones: Collection[str]) -> dict[str, tuple[int, int, int]]:
    query = select(leases.c.zone, leases.c.epoch, leases.c.holder, leases.c.serial)
    rows = connection.execute(
        query.where(leases.c.zone.in_(zones)).order_by(leases.c.zone).with_for_update()
    )
    return {zone: (epoch, holder, serial) for zone, epoch, holder, serial in rows}


def renew(connection: Connection, rooms: Mapping[str, int], serial: int, is_last: bool) -> None:
    """Renew checked leases with their free player slots, or release them if `is_last`."""
    is_extended = leases.c.until > NOW + FIRST_LEASE_SECONDS
    until = RELEASED if is_last else case((is_extended, leases.c.until), else_=NOW + LEASE_SECONDS)
    renewed = update(leases).where(leases.c.zone == bindparam("name"))
    connection.execute(
        renewed.values(until=until, serial=serial, room=bindparam("places")),
        [{"name": zone, "places": room} for zone, room in rooms.items()],
    )


def extend(connection: Connection, zones: Collection[str], copies: int) -> None:
    """Extend checked leases, before their holder stops renewing them to load that many copies."""
    until = NOW + FIRST_LEASE_SECONDS + SECONDS_PER_COPY * copies
    connection.execute(update(leases).where(leases.c.zone.in_(zones)).values(until=until))


def superseded(zone: str) -> SupersededError:
    return SupersededError(f"another process has taken over the zone {zone!r}")


def outdated() -> SupersededError:
    return SupersededError(
        "the database has lost saves in which characters or records passed between processes, as "
        "in a failover; this one stops, so that its zones go on from what the database has"
    )
