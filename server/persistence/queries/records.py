"""Reading and writing the world's records."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from sqlalchemy import Connection, bindparam, delete, exists, func, select, update

from ai.data.lookups import RecordFields, RecordKey
from server.persistence.database.schema import rankings, ranks, records
from server.persistence.database.statements import upsert
from server.persistence.queries.rankings import put_ranks, stored_rankings
from server.persistence.queries.record_rows import parse_records
from world.core.collections import to_json
from world.core.record_keys import joined_key

KEYS_PER_QUERY = 900  # an old SQLite takes 999 parameters


def read_records(
    connection: Connection, wanted: Collection[RecordKey]
) -> dict[RecordKey, RecordFields | None]:
    """Return each record, or None if there is no such record. A damaged one is left out."""
    found: dict[RecordKey, RecordFields | None] = {}
    for of, keys in by_type(wanted):
        query = select(records.c.key, records.c.fields).where(
            records.c.type == of, records.c.key.in_(keys)
        )
        rows = connection.execute(query).all()
        found |= {(of, key): None for key in set(keys) - {each.key for each in rows}}
        found |= {(of, key): fields for key, fields in parse_records(of, rows).items()}
    return found


def put_records(connection: Connection, writes: Mapping[RecordKey, RecordFields | None]) -> None:
    """Write and delete records, with their ranks."""
    if not writes:
        return
    kept = {key: each for key in sorted(writes) if (each := writes[key]) is not None}
    rows = [{"type": of, "key": key, "fields": to_json(each)} for (of, key), each in kept.items()]
    upsert(connection, records, rows)
    if gone := [{"of": of, "which": key} for of, key in sorted(writes.keys() - kept.keys())]:
        is_it = (records.c.type == bindparam("of")) & (records.c.key == bindparam("which"))
        connection.execute(delete(records).where(is_it), gone)
    # Only now, as a ranking that is added later waits for this transaction, and then sees its rows.
    for ranking in stored_rankings(connection):
        put_ranks(
            connection, ranking, {k: e for (of, k), e in kept.items() if of == ranking.record}
        )


def move_records(connection: Connection, moves: Mapping[str, str]) -> int:
    """Store the records of each type in `moves` under another. Return how many stay behind, because
    that one has their keys."""
    other, left = records.alias(), 0
    for source, target in moves.items():
        is_source = records.c.type == source
        if connection.scalar(select(records.c.key).where(is_source).limit(1)) is None:
            continue
        connection.execute(delete(ranks).where(ranks.c.type == source))
        is_taken = exists().where(other.c.type == target, other.c.key == records.c.key)
        if connection.execute(
            update(records).where(is_source, ~is_taken).values(type=target)
        ).rowcount:
            stale = [each.id for each in stored_rankings(connection) if each.record == target]
            connection.execute(update(rankings).where(rankings.c.id.in_(stale)).values(built_to=""))
        left += connection.scalar(select(func.count()).where(is_source)) or 0
    return left


def delete_by_key(connection: Connection, keys: Collection[str]) -> None:
    """Delete the records of every type whose key is one of these, or was joined from one first."""
    of: str | None = ""
    while of := connection.scalar(select(func.min(records.c.type)).where(records.c.type > of)):
        for key in keys:
            first = joined_key(key)  # and "0" is the character that comes after "/"
            is_joined = (records.c.key > f"{first}/") & (records.c.key < f"{first}0")
            for is_its in (records.c.key == key, is_joined):
                connection.execute(delete(records).where(records.c.type == of, is_its))


def by_type(wanted: Iterable[RecordKey]) -> Iterator[tuple[str, list[str]]]:
    """Yield the keys of each type, in lists that are short enough for one query."""
    keys = defaultdict[str, list[str]](list)
    for of, key in sorted(wanted):
        keys[of].append(key)
    for of, all_of_it in keys.items():
        for first in range(0, len(all_of_it), KEYS_PER_QUERY):
            yield of, all_of_it[first : first + KEYS_PER_QUERY]
