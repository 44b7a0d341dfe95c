"""Bringing a database's schema up to date, by the steps in `migrations`."""

from pathlib import Path

from sqlalchemy import Connection, column, inspect, select, table

from server.persistence.database.errors import StoreError
from server.persistence.database.schema import VERSION, VERSION_TABLE, metadata

_MIGRATIONS = Path(__file__).with_name("migrations")


def apply_migrations(connection: Connection) -> None:
    version = None
    if inspect(connection).has_table(VERSION_TABLE):
        version = connection.scalar(select(table(VERSION_TABLE, column("version_num"))))
    if version is None:
        _refuse_foreign_tables(connection)
    if version != VERSION:
        _upgrade(connection, version)


def _refuse_foreign_tables(connection: Connection) -> None:
    others = set(inspect(connection).get_table_names())
    if connection.dialect.name != "sqlite":  # a PostgreSQL database may hold others' tables
        others &= set(metadata.tables)
    if others:
        raise StoreError(f"it is another program's: it has the table {min(others)!r}")


def _upgrade(connection: Connection, version: str | None) -> None:
    # Imported here, because alembic would add a tenth of a second to every start.
    from alembic import command
    from alembic.config import Config
    from alembic.script import ScriptDirectory

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    known = [each.revision for each in ScriptDirectory.from_config(config).walk_revisions()]
    if version is not None and version not in known:
        raise StoreError(
            f"it has schema {version}, from a newer Teem; this one reads up to {VERSION}"
        )
    command.upgrade(config, "head")
