"""Locks on records, which let one process at a time change each.

A process takes a transaction's locks all at once or not at all, uses them in its next tick, and
releases them in the save that commits its writes. So none waits while it holds, and there is no
deadlock. The transaction that has waited longest goes first, so none starves.

A lock lasts as long as its holder has a lease. After that it can be taken over, and the old
holder's save then fails as if it had lost a zone.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence, Set
from typing import Any, NamedTuple
from zlib import crc32

from sqlalchemy import ARRAY, Connection, Row, Text, bindparam, delete, exists, func, select, tuple_
from sqlalchemy.dialects.postgresql import array, insert

from ai.data.lookups import RecordKey
from server.persistence.database.engine import ADVISORY_LOCK
from server.persistence.database.schema import leases, record_locks
from server.persistence.shared.leases import NOW
from server.persistence.store import SupersededError

WAITING_SECONDS = 0.5  # a waiter that has not asked again by then has given up
_BUCKETS = 256  # of keys; processes take turns to hand out the locks of each

_LOCK = record_locks.c


class LockRequest(NamedTuple):
    keys: Collection[RecordKey]
    since: float


class Grants(NamedTuple):
    granted: list[bool]  # by request
    holders: set[int]  # the other processes that hold what is still wanted


def acquire(
    connection: Connection,
    process: int,
    requests: Sequence[LockRequest],
    locked: Set[RecordKey],
    takes_over: bool,
) -> Grants:
    """With `takes_over`, the locks of processes that have no lease are free.

    `locked` has the locks that this process has taken and not released. One that it has lost is not
    granted again, since `check_held` would then pass a write that was made from an older value.
    """
    if not (keys := sorted({key for each in requests for key in each.keys})):
        return Grants([True] * len(requests), set())
    _take_turn(connection, keys)
    if takes_over:
        has_lease = exists().where(leases.c.holder == _LOCK.process, leases.c.until > NOW)
        connection.execute(
            delete(record_locks).where(_among(keys), _LOCK.process != process, ~has_lease)
        )
    query = select(record_locks, (_LOCK.until > NOW).label("is_waiting")).where(_among(keys))
    others, held = defaultdict[RecordKey, list[Row[Any]]](list), set[RecordKey]()
    for row in connection.execute(query):
        if row.process != process:
            others[row.type, row.key].append(row)
        elif row.is_held:
            held.add((row.type, row.key))
    grants, waiting = Grants([], set()), dict[RecordKey, float]()
    lost = locked - held
    for wanted, since in requests:
        rivals = [row for key in wanted for row in others[key]]
        holders = {each.process for each in rivals if each.is_held}
        is_behind = any(e.is_waiting and (e.since, e.process) < (since, process) for e in rivals)
        grants.granted.append(not (holders or is_behind) and lost.isdisjoint(wanted))
        grants.holders.update(holders)
        if grants.granted[-1]:
            held.update(wanted)
        else:
            waiting |= {key: min(since, waiting.get(key, since)) for key in wanted}
    _put(connection, process, keys, held, waiting)
    return grants


def check_held(connection: Connection, process: int, keys: Collection[RecordKey]) -> None:
    """Keep these locks until the transaction ends, or raise `SupersededError`."""
    own = select(_LOCK.key).where(_among(keys), _LOCK.process == process, _LOCK.is_held)
    if keys and len(connection.execute(own.with_for_update()).all()) < len(keys):
        raise SupersededError("another process has taken over records that this one had changed")


def release(connection: Connection, process: int, keys: Collection[RecordKey]) -> None:
    if keys:
        connection.execute(delete(record_locks).where(_among(keys), _LOCK.process == process))


def release_all(connection: Connection, process: int) -> None:
    connection.execute(delete(record_locks).where(_LOCK.process == process))


def _take_turn(connection: Connection, keys: Collection[RecordKey]) -> None:
    """The wait is short, so that a process that freezes here cannot hold up the others' saves."""
    buckets = sorted({crc32(f"{of} {key}".encode()) % _BUCKETS for of, key in keys})
    connection.exec_driver_sql("SET LOCAL lock_timeout = '250ms'")
    each = func.unnest(array(buckets)).column_valued()
    connection.execute(select(func.pg_advisory_xact_lock(ADVISORY_LOCK + 3, each)))


def _put(
    connection: Connection,
    process: int,
    keys: list[RecordKey],
    held: set[RecordKey],
    waiting: dict[RecordKey, float],
) -> None:
    added = insert(record_locks).values(
        [
            {
                "type": key[0],
                "key": key[1],
                "process": process,
                "is_held": key in held,
                "since": waiting.get(key, 0.0),
                "until": NOW + WAITING_SECONDS if key in waiting else 0.0,
            }
            for key in keys
        ]
    )
    changed = {name: added.excluded[name] for name in ("is_held", "since", "until")}
    connection.execute(
        added.on_conflict_do_update(index_elements=record_locks.primary_key, set_=changed)
    )


def _among(keys: Collection[RecordKey]) -> Any:
    columns = (bindparam(None, [key[n] for key in keys], ARRAY(Text)) for n in (0, 1))
    wanted = func.unnest(*columns).table_valued("type", "key").render_derived()
    return tuple_(_LOCK.type, _LOCK.key).in_(select(wanted))
