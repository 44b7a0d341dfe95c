"""Transfer tickets, which a redirected client shows to its next process.

Each ticket is single-use and short-lived.
"""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select

from server.persistence.database.schema import tickets
from server.persistence.shared.leases import NOW

TICKET_SECONDS = 10.0


class TransferTicket(NamedTuple):
    digest: bytes
    character: int
    name: str
    is_onward: bool  # the bearer is in play, and continues its command sequence


def issue(connection: Connection, issued: Collection[TransferTicket]) -> None:
    if issued:
        added = insert(tickets).values(until=NOW + TICKET_SECONDS)
        connection.execute(added, [each._asdict() for each in issued])


def redeem(connection: Connection, digests: Collection[bytes]) -> dict[bytes, TransferTicket]:
    used = delete(tickets).where(tickets.c.digest.in_(digests), tickets.c.until > NOW)
    rows = connection.execute(used.returning(*(tickets.c[name] for name in TransferTicket._fields)))
    return {row.digest: TransferTicket._make(row) for row in rows}


def sweep(connection: Connection) -> None:
    old = select(tickets.c.digest).where(tickets.c.until < NOW).with_for_update(skip_locked=True)
    connection.execute(delete(tickets).where(tickets.c.digest.in_(old)))
