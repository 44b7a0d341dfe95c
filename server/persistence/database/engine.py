"""Connecting to a database, and locking other servers out of it."""

import fcntl
import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, StaticPool, create_engine, event, func, select
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import DBAPIError, DisconnectionError

from server.persistence.database.errors import StoreError
from server.persistence.database.migrate import apply_migrations
from server.persistence.database.urls import parse_url

IN_MEMORY = ":memory:"
WAIT_SECONDS = 5  # for a connection, a lock or an answer from the network
STATEMENT_SECONDS = 60
IN_USE = "another server is using it; give this one its own with --db"
IN_USE_ALONE = "a server is using it that was started without --zone and --bus"
INVALID_URL = "give a file's path, or a URL like postgresql://user:password@host/name"
IDLE_SECONDS = 3  # how long a cluster process, perhaps frozen, may hold row locks while idle
ADVISORY_LOCK = 0x7465656D  # "teem"
OLDEST_SQLITE = 3, 27  # for upserts and VACUUM INTO. No query uses RETURNING, which came in 3.35.
ENCODINGS = "UTF8", "SQL_ASCII"  # the second stores whatever bytes it is given
READ_ONLY = "25006"  # a SQLSTATE


@contextmanager
def as_store_errors() -> Iterator[None]:
    """Turn driver errors into `StoreError`, keeping only the driver's own message.

    SQLAlchemy's message would include the statement and its values, such as a password hash.
    """
    try:
        yield
    except (DBAPIError, sqlite3.Error) as error:
        raise StoreError(" ".join(str(getattr(error, "orig", error)).split())) from None


def open_engine(where: str, held: ExitStack) -> Engine:
    """Open and migrate a database for one server, with one connection.

    Cleanup is registered on `held`.
    """
    engine = _postgres(where) if "://" in where else _sqlite(where, held)
    held.callback(engine.dispose)
    with as_store_errors():
        with engine.begin() as connection:
            apply_migrations(connection)
        if engine.dialect.name == "sqlite":  # only now, since it changes the file
            engine.raw_connection().cursor().execute("PRAGMA journal_mode = WAL")
    return engine


def open_shared_engine(where: str, held: ExitStack, name: str) -> Engine:
    """Open and migrate a PostgreSQL database that other processes share, like `open_engine`.

    `name` is the connection's `application_name`.
    """
    engine = _postgres(where, name)
    held.callback(engine.dispose)
    with as_store_errors(), engine.begin() as connection:
        connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = '30s'")
        connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
        connection.execute(select(func.pg_advisory_xact_lock(ADVISORY_LOCK + 1)))
        apply_migrations(connection)
    return engine


def _sqlite(where: str, held: ExitStack) -> Engine:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise StoreError(
            f"this Python has SQLite {sqlite3.sqlite_version}, and Teem needs "
            f"{'.'.join(map(str, OLDEST_SQLITE))} or later. Use a newer Python, or PostgreSQL"
        )
    if where != IN_MEMORY:
        where = str(file := Path(where).expanduser().resolve())
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            lock = held.enter_context(file.with_name(f"{file.name}.lock").open("a"))
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            # private: it holds password hashes
            os.close(os.open(file, os.O_CREAT | os.O_RDWR, 0o600))
        except BlockingIOError:
            raise StoreError(IN_USE) from None
        except OSError as error:
            raise StoreError(error.strerror) from None
    options = {"check_same_thread": False, "isolation_level": None, "timeout": WAIT_SECONDS}
    engine = create_engine(
        URL.create("sqlite", database=where), poolclass=StaticPool, connect_args=options
    )

    def prepare(connection: Any, _: Any) -> None:
        """Set the pragmas. On macOS a plain fsync would leave the data in the drive's cache."""
        connection.executescript(
            "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON"
        )

    def check_in_place(_: Connection) -> None:
        """Fail if the file is gone, since SQLite would keep writing to a deleted file."""
        if not (file.exists() and os.path.samestat(file.stat(), opened)):
            raise StoreError("its file has been deleted, moved or replaced")

    if where != IN_MEMORY:
        opened = file.stat()
        event.listen(engine, "begin", check_in_place)
    event.listen(engine, "connect", prepare)
    # Python's own BEGIN would leave a migration's statements outside the transaction.
    event.listen(engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN"))
    return engine


def _postgres(where: str, shared_as: str | None = None) -> Engine:
    if (parameters := parse_url(where)) is None:
        raise StoreError(INVALID_URL)
    defaults = {
        "connect_timeout": WAIT_SECONDS,
        "tcp_user_timeout": 1000 * WAIT_SECONDS,
        "keepalives_idle": WAIT_SECONDS,
    }
    needs = {"target_session_attrs": "read-write", "client_encoding": "UTF8"}
    name = {"application_name": shared_as} if shared_as else {}
    engine = create_engine(
        "postgresql+psycopg://",
        connect_args=defaults | parameters | needs | name,
        pool_size=1,
        max_overflow=0,
    )

    def prepare(connection: Any, _: Any) -> None:
        try:
            _check_encoding(connection.info.parameter_status("server_encoding"))
            _prepare_session(connection, is_shared=shared_as is not None)
        except StoreError:
            connection.close()
            raise

    event.listen(engine, "connect", prepare)
    event.listen(engine, "handle_error", _drop_if_refused_as_read_only)
    event.listen(engine, "checkout", _drop_if_known_read_only)
    return engine


def _check_encoding(encoding: str) -> None:
    if encoding not in ENCODINGS:
        raise StoreError(
            f"its encoding is {encoding}, which cannot hold every player's name. Make one with "
            "`createdb --encoding UTF8 --locale C --template template0`, and move any data there "
            "with pg_dump and pg_restore"
        )


def _prepare_session(connection: Any, is_shared: bool) -> None:
    """Set the timeouts and take the advisory lock.

    The lock lasts as long as the connection, so keepalives let PostgreSQL notice when the
    connection dies.
    """
    connection.execute(
        f"SET statement_timeout = '{STATEMENT_SECONDS}s'; SET lock_timeout = '{WAIT_SECONDS}s';"
        "SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 2;"
        "SET tcp_keepalives_count = 3;"
        "SELECT set_config('synchronous_commit', 'on', false)"
        " WHERE current_setting('synchronous_commit') = 'off'"
    )
    if is_shared:
        connection.execute(f"SET idle_in_transaction_session_timeout = '{IDLE_SECONDS}s'")
    lock = "pg_try_advisory_lock_shared" if is_shared else "pg_try_advisory_lock"
    has_lock = connection.execute(f"SELECT {lock}(%s)", [ADVISORY_LOCK]).fetchone()[0]
    connection.commit()
    if not has_lock:
        raise StoreError(IN_USE_ALONE if is_shared else IN_USE)


def _drop_if_refused_as_read_only(context: ExceptionContext) -> None:
    """Drop a connection to a read-only node, so that the next one finds the new primary."""
    if getattr(context.original_exception, "sqlstate", None) == READ_ONLY:
        context.is_disconnect = True


def _drop_if_known_read_only(connection: Any, *_: Any) -> None:
    """Drop a connection whose node reports being read-only, so that readers move on too.

    PostgreSQL has reported this parameter since version 14.
    """
    if connection.info.parameter_status("default_transaction_read_only") == "on":
        raise DisconnectionError
