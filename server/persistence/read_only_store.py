"""The saves in a database of any schema, for a tool that must change nothing."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from sqlalchemy import Connection, func, inspect, select

from ai.data.lookups import RecordFields
from server.persistence.database import schema
from server.persistence.database.read_only import read_only
from server.persistence.queries.characters import CharacterRow, accounts_characters, describe_owner
from server.persistence.queries.zones import StoredZone, read_early_zones, read_zones
from server.sim.realm import account_character_id

ROWS_PER_FETCH = 500


class NamedCharacter(NamedTuple):
    character: int
    name: str
    row: CharacterRow | None  # None if it has never left the game


class ReadOnlyStore:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def zones(self, leaving_out: Collection[str] = ()) -> dict[str, StoredZone]:
        if inspect(self._connection).has_table(schema.bases.name):
            return read_zones(self._connection, leaving_out)
        return read_early_zones(self._connection)

    def characters(self, wanted: Collection[int]) -> dict[int, CharacterRow | None]:
        return accounts_characters(self._connection, wanted)

    def count_characters(self) -> int:
        return self._connection.scalar(select(func.count()).select_from(schema.accounts)) or 0

    def all_characters(self) -> Iterator[NamedCharacter]:
        """Yield every account's character, with only a few in memory at a time."""
        accounts, characters = schema.accounts.c, schema.characters.c
        query = (
            select(accounts.id, accounts.name, characters.saved, characters.aside)
            .outerjoin(schema.characters, characters.account == accounts.id)
            .order_by(accounts.id)
            .execution_options(yield_per=ROWS_PER_FETCH)
        )
        for account, name, saved, aside in self._connection.execute(query):
            character = account_character_id(account)
            row = CharacterRow(describe_owner(character), saved, aside) if saved else None
            yield NamedCharacter(character, name, row)

    def all_records(self) -> Iterator[tuple[str, RecordFields]]:
        """Yield each record's stored type and its fields, with only a few in memory at a time."""
        if inspect(self._connection).has_table(schema.records.name):
            query = select(schema.records.c.type, schema.records.c.fields)
            for of, fields in self._connection.execute(
                query.execution_options(yield_per=ROWS_PER_FETCH)
            ):
                yield of, json.loads(fields)


@contextmanager
def open_read_only(where: str) -> Iterator[ReadOnlyStore]:
    """Yield the store as it is at this moment. The only error raised is `StoreError`."""
    with read_only(where) as connection:
        yield ReadOnlyStore(connection)
