"""Parts of statements that SQLite and PostgreSQL can both run."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import BigInteger, BindParameter, Connection, Table, bindparam
from sqlalchemy.dialects import postgresql, sqlite


def upsert(
    connection: Connection, table: Table, rows: list[dict[str, Any]], unless_greater: str = ""
) -> None:
    """Insert rows, or update the given columns of rows that have the same key.

    An existing row is left unchanged if it has the greater value in the column `unless_greater`.
    """
    if rows:
        insert = (
            sqlite.insert(table)
            if connection.dialect.name == "sqlite"
            else postgresql.insert(table)
        )
        others = {name: insert.excluded[name] for name in rows[0] if not table.c[name].primary_key}
        where = table.c[unless_greater] <= others[unless_greater] if unless_greater else None
        connection.execute(
            insert.on_conflict_do_update(
                index_elements=table.primary_key, set_=others, where=where
            ),
            rows,
        )


def inline(numbers: Iterable[int]) -> BindParameter[Any]:
    """Render numbers as literals for `IN`, since they may exceed the limit on parameters."""
    values: Any = list(numbers)
    return bindparam(None, values, BigInteger, expanding=True, literal_execute=True)
