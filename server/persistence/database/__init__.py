"""Database plumbing for SQLite and PostgreSQL.

- `engine`: connecting, and locking out other servers
- `read_only`: connecting with no lock and no migration
- `errors`: `StoreError`
- `migrate`: running the migrations at startup
- `schema`: the current tables
- `migrations/`: Alembic's steps from each version of the schema to the next
- `urls`: parsing and redacting PostgreSQL URLs
- `statements`: SQL helpers that work on both databases
- `ids`: ids that are never reused
- `rejected_rows`: writing the other rows when one is rejected
- `worker`: the thread that runs queries

The game's queries are in `server.persistence.queries`. This package imports nothing else from
`server.persistence`.
"""
