"""Writing rows so that one which the database rejects does not block the others."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from sqlalchemy import Connection
from sqlalchemy.exc import DataError, DBAPIError, IntegrityError

_CLASSES = "54", "P0"  # further SQLSTATE classes: a limit, and a trigger's own exception

Key = TypeVar("Key")
Row = TypeVar("Row")


def write_each(
    connection: Connection, rows: Mapping[Key, Row], write: Callable[[list[Row]], object]
) -> dict[Key, str]:
    """Write all rows at once, bisecting on failure. Return the reason for each rejected row."""
    if not rows:
        return {}
    try:
        with connection.begin_nested():
            write(list(rows.values()))
        return {}
    except (DBAPIError, OverflowError, UnicodeEncodeError) as error:
        if not _is_refusal(error):
            raise
        if len(rows) == 1:  # keep only the message's first line, as the rest would quote the row
            return dict.fromkeys(rows, str(getattr(error, "orig", error)).partition("\n")[0])
    pairs = list(rows.items())
    first, second = dict(pairs[: len(pairs) // 2]), dict(pairs[len(pairs) // 2 :])
    return write_each(connection, first, write) | write_each(connection, second, write)


def _is_refusal(error: Exception) -> bool:
    if isinstance(error, DataError | IntegrityError) or not isinstance(error, DBAPIError):
        return True
    return str(getattr(error.orig, "sqlstate", "")).startswith(_CLASSES)
