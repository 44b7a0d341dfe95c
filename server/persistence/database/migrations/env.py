"""Alembic runs this. `server.storage.opening` gives it a connection, within a transaction."""

from alembic import context

from server.storage.schema import VERSION_TABLE

context.configure(context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()
