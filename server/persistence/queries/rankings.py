"""Rankings of records: an index table that each write keeps up, and the queries on it.

A new ranking is built from the stored records a few at a time, so that saves go on meanwhile.
"""

import json
from collections.abc import Collection, Mapping
from itertools import groupby
from operator import itemgetter
from typing import Any

from sqlalchemy import Connection, bindparam, delete, func, select, tuple_, update

from ai.data.lookups import RecordFields
from server.persistence.database.schema import rankings, ranks, records
from server.persistence.database.statements import upsert
from server.persistence.queries.record_rows import parse_records
from server.sim.data.rankings import Ranking
from world.core.collections import to_json

ROWS_PER_STEP = 2000


def stored_rankings(connection: Connection) -> list[Ranking]:
    query = select(rankings.c.definition).where(~rankings.c.is_dropped)
    return [Ranking(*json.loads(each)) for each in connection.scalars(query)]


def built_rankings(connection: Connection) -> set[int]:
    is_built = rankings.c.built_to.is_(None) & ~rankings.c.is_dropped
    return set(connection.scalars(select(rankings.c.id).where(is_built)))


def put_ranks(connection: Connection, ranking: Ranking, rows: Mapping[str, RecordFields]) -> None:
    entries = {key: ranking.entry(fields) for key, fields in rows.items()}
    own = {"type": ranking.record, "ranking": ranking.id}
    listed = [own | {"key": key, "per": e[0], "score": e[1]} for key, e in entries.items() if e]
    upsert(connection, ranks, listed)
    if unlisted := [{"which": key} for key, each in entries.items() if not each]:
        is_it = _is_of(ranking) & (ranks.c.key == bindparam("which"))
        connection.execute(delete(ranks).where(is_it), unlisted)


def read_ranked(
    connection: Connection, ranking: Ranking, per: str, skip: int, count: int
) -> list[list[Any]]:
    page = (
        select(ranks.c.key, ranks.c.score)
        .where(ranks.c.ranking == ranking.id, ranks.c.per == per)
        .order_by(ranks.c.score, ranks.c.key)
        .offset(skip)
        .limit(count)
        .subquery()
    )
    fields = select(records.c.fields).where(
        records.c.type == ranking.record, records.c.key == page.c.key
    )
    query = select(page.c.key, fields.scalar_subquery()).order_by(page.c.score, page.c.key)
    return [*map(list, parse_records(ranking.record, connection.execute(query)).items())]


def read_places(connection: Connection, ranking: Ranking, keys: Collection[str]) -> dict[str, int]:
    """Return each record's place, from 1, which equal records share; or 0 if it is not ranked.

    A place costs a count of the records ahead. Each count goes on from the one before, so all the
    places in a group cost one pass over it.
    """
    query = select(ranks.c.per, ranks.c.score, ranks.c.key).where(
        _is_of(ranking), ranks.c.key.in_(keys)
    )
    places = dict.fromkeys(keys, 0)
    for per, entries in groupby(sorted(connection.execute(query)), itemgetter(0)):
        group = select(func.count()).where(ranks.c.ranking == ranking.id, ranks.c.per == per)
        uncounted, place = group, 1
        for _, score, key in entries:
            place += connection.execute(uncounted.where(ranks.c.score < score)).scalar_one()
            uncounted, places[key] = group.where(ranks.c.score >= score), place
    return places


def drop_others(connection: Connection, wanted: Collection[Ranking]) -> None:
    """Begin to drop every ranking but these. A process that still wants one builds it again."""
    others = rankings.c.id.not_in([each.id for each in wanted])
    connection.execute(update(rankings).where(others).values(is_dropped=True))


def maintain(connection: Connection, wanted: Collection[Ranking]) -> bool:
    """Do one step of dropping, adding or building a ranking. Return False if none was left."""
    stored = {each.id: each for each in connection.execute(select(rankings))}
    if missing := [each for each in wanted if each.id not in stored]:
        _add(connection, missing)
    elif building := [e for e in stored.values() if e.built_to is not None and not e.is_dropped]:
        _build(connection, building[0].id)
    elif dropped := [each for each in stored.values() if each.is_dropped]:
        _drop(connection, dropped[0].id)
    else:
        return False
    return True


def _add(connection: Connection, added: list[Ranking]) -> None:
    if connection.dialect.name == "postgresql":  # wait for the writers that do not know of them
        connection.exec_driver_sql("LOCK TABLE records IN SHARE ROW EXCLUSIVE MODE")
    known = set(connection.scalars(select(rankings.c.id)))
    for each in {each.id: each for each in added if each.id not in known}.values():
        connection.execute(delete(ranks).where(ranks.c.ranking == each.id))
        has_records = connection.scalar(
            select(records.c.key).where(records.c.type == each.record).limit(1)
        )
        row = {"id": each.id, "definition": to_json(each), "is_dropped": False}
        upsert(connection, rankings, [row | {"built_to": "" if has_records else None}])


def _build(connection: Connection, number: int) -> None:
    own = select(rankings).where(rankings.c.id == number).with_for_update()
    if (stored := connection.execute(own).first()) is None or stored.built_to is None:
        return
    ranking = Ranking(*json.loads(stored.definition))
    query = select(records.c.key, records.c.fields).where(
        records.c.type == ranking.record, records.c.key > stored.built_to
    )
    rows = connection.execute(
        query.order_by(records.c.key).limit(ROWS_PER_STEP).with_for_update(read=True)
    ).all()
    put_ranks(connection, ranking, parse_records(ranking.record, rows))
    built_to = rows[-1].key if rows else None
    connection.execute(update(rankings).where(rankings.c.id == number).values(built_to=built_to))


def _drop(connection: Connection, number: int) -> None:
    some = select(ranks.c.type, ranks.c.key).where(ranks.c.ranking == number).limit(ROWS_PER_STEP)
    gone = delete(ranks).where(
        ranks.c.ranking == number, tuple_(ranks.c.type, ranks.c.key).in_(some)
    )
    if not connection.execute(gone).rowcount:
        connection.execute(delete(rankings).where(rankings.c.id == number, rankings.c.is_dropped))


def _is_of(ranking: Ranking) -> Any:
    return (ranks.c.type == ranking.record) & (ranks.c.ranking == ranking.id)
