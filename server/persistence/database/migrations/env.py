"""Alembic's entry point. `engine` passes it a connection that is already in a transaction."""

from alembic import context

from server.persistence.database.schema import VERSION_TABLE

context.configure(context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()
