"""Reading a database as it is, without locking it or migrating it, even while a server runs."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, Engine, NullPool, column, create_engine, inspect, select, table

from server.persistence.database.engine import INVALID_URL, WAIT_SECONDS, as_store_errors
from server.persistence.database.errors import StoreError
from server.persistence.database.schema import VERSION, VERSION_TABLE
from server.persistence.database.urls import parse_url


@contextmanager
def read_only(where: str) -> Iterator[Connection]:
    """Yield a connection that cannot write, and that sees the database as of one moment.

    `where` is a file's path or a PostgreSQL URL. The only error raised is `StoreError`.
    """
    engine, begin = (
        (_postgres(where), "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        if "://" in where
        else (_sqlite(Path(where).expanduser().resolve()), "BEGIN")
    )
    with as_store_errors(), engine.connect() as connection:
        connection.exec_driver_sql(begin)
        _check_version(connection)
        yield connection


def _postgres(where: str) -> Engine:
    if (parameters := parse_url(where)) is None:
        raise StoreError(INVALID_URL)
    options = {"connect_timeout": WAIT_SECONDS} | parameters | {"client_encoding": "UTF8"}
    return create_engine("postgresql+psycopg://", connect_args=options, poolclass=NullPool)


def _sqlite(file: Path) -> Engine:
    if not file.is_file():
        raise StoreError("there is no such file")
    if file.with_name(f"{file.name}-wal").exists():
        mode = "mode=ro"  # any other would fold the log into the file as it closes
    elif os.access(file, os.W_OK) and os.access(file.parent, os.W_OK):
        mode = "mode=rw"  # `ro` would leave an empty log behind
    else:
        mode = "immutable=1"  # no log can be made here

    def connect() -> sqlite3.Connection:
        uri = f"{file.as_uri()}?{mode}"
        connection = sqlite3.connect(uri, WAIT_SECONDS, isolation_level=None, uri=True)
        connection.execute("PRAGMA query_only = ON")
        return connection

    return create_engine("sqlite://", creator=connect, poolclass=NullPool)


def _check_version(connection: Connection) -> None:
    if not inspect(connection).has_table(VERSION_TABLE):
        raise StoreError("no Teem server has used it")
    version = connection.scalar(select(table(VERSION_TABLE, column("version_num"))))
    if version not in [str(each) for each in range(1, int(VERSION) + 1)]:
        raise StoreError(
            f"it has schema {version}, from a newer Teem; this one reads up to {VERSION}"
        )
