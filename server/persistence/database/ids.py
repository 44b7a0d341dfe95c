"""Ids that are never reused, for accounts, a cluster's guests, and tenures.

A counter would roll back with the database, at a failover or when a backup is restored. A new
player would then get the id of someone whose character a server or a save still holds. So an id is
the time, in hundredths of a millisecond since 1970. A character's id is about four times this
number, and is exact in a double until the year 2683.
"""

import time

from sqlalchemy import BigInteger, Connection, cast, func, select

from server.persistence.database.engine import ADVISORY_LOCK

PER_SECOND = 100_000


def new_id(connection: Connection) -> int:
    """Return a new id.

    Call this at most once per transaction, which takes far longer than one step of the id's clock.
    """
    if connection.dialect.name == "sqlite":
        return time.time_ns() * PER_SECOND // 10**9
    # The lock makes processes take turns.
    connection.execute(select(func.pg_advisory_xact_lock(ADVISORY_LOCK + 2)))
    now = func.extract("epoch", func.clock_timestamp()) * PER_SECOND
    return int(connection.execute(select(cast(now, BigInteger))).scalar_one())
