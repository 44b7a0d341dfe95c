"""Numbers that are never given twice: of accounts, of a shared world's guests, and of tenures.

A counter would go back with the database, at a failover or when a backup is restored, and a
newcomer would then get the number of someone whose character a server or a save still has. So a
number is the time, in hundredths of a millisecond since 1970. A character's id is about four times
its number, and is exact in a double until the year 2683.
"""

import time

from sqlalchemy import BigInteger, Connection, cast, func, select

from server.persistence.database.engine import ADVISORY_LOCK

PER_SECOND = 100_000


def new_id(connection: Connection) -> int:
    """One for each transaction, which takes far longer than the clock does to move on."""
    if connection.dialect.name == "sqlite":
        return time.time_ns() * PER_SECOND // 10**9
    connection.execute(select(func.pg_advisory_xact_lock(ADVISORY_LOCK + 2)))  # so they take turns
    now = func.extract("epoch", func.clock_timestamp()) * PER_SECOND
    return int(connection.execute(select(cast(now, BigInteger))).scalar_one())
