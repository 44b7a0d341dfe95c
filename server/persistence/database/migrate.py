"""Bringing a database's schema up to date, by the steps in `migrations`."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, inspect

from server.persistence.database.errors import StoreError
from server.persistence.database.schema import VERSION_TABLE, metadata

_MIGRATIONS = Path(__file__).with_name("migrations")


def apply_migrations(connection: Connection) -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    known = [each.revision for each in ScriptDirectory.from_config(config).walk_revisions()]
    version = MigrationContext.configure(
        connection, opts={"version_table": VERSION_TABLE}
    ).get_current_revision()
    if version is not None and version not in known:
        raise StoreError(
            f"it has schema {version}, from a newer Teem; this one reads up to {known[0]}"
        )
    others = set(inspect(connection).get_table_names()) if version is None else set()
    if connection.dialect.name != "sqlite":  # a PostgreSQL database may hold others' tables
        others &= set(metadata.tables)
    if others:
        raise StoreError(f"it is another program's: it has the table {min(others)!r}")
    if version != known[0]:
        command.upgrade(config, "head")
