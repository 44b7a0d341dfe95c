"""Storing bans and mutes.

A change takes effect at once, and is stored by the next successful save. Several processes may each
store it, late and in any order, so each change has a timestamp and the latest wins.
"""

import time
from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import Connection, delete, select

from server.persistence.database.schema import sanctions
from server.persistence.database.statements import upsert

# A lifted sanction's row is kept this long, to override older changes that arrive late.
LIFTED_SECONDS = 7 * 24 * 3600

Key = tuple[str, str]  # a sort and a target


class Sanction(NamedTuple):
    sort: str
    target: str
    until: float | None  # to lift one, give it a time that has passed
    reason: str


class SanctionChange(NamedTuple):
    sanction: Sanction
    made_at: float

    @property
    def key(self) -> Key:
        return self.sanction.sort, self.sanction.target


def latest_changes(changes: Iterable[SanctionChange]) -> dict[Key, SanctionChange]:
    return {each.key: each for each in sorted(changes, key=lambda each: each.made_at)}


def read_changes(connection: Connection) -> list[SanctionChange]:
    query = select(*(sanctions.c[name] for name in Sanction._fields), sanctions.c.made_at)
    return [SanctionChange(Sanction(*row[:-1]), row[-1]) for row in connection.execute(query)]


def put_changes(connection: Connection, changes: list[SanctionChange]) -> None:
    """Store sanction changes, and delete the sanctions that expired long ago."""
    rows = [each.sanction._asdict() | {"made_at": each.made_at} for each in changes]
    upsert(connection, sanctions, rows, unless_greater="made_at")
    connection.execute(delete(sanctions).where(sanctions.c.until < time.time() - LIFTED_SECONDS))
