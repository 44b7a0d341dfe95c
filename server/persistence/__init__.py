"""Persistence: accounts, characters, zones, records and sanctions, in SQLite or PostgreSQL.

Each line may import only the lines after it:
- `shared/`: the queries that let several processes share one database
- `record_source`: answering the lookups of transactions
- `autosave`: saving while the ticks run
- `restore`: rebuilding a realm from its saves
- `store`: the database's interface; each method blocks, and is one transaction
- `read_only_store`: the saves in a database of any schema, for a dry run
- `pending/`: what the next save must write, and what recent saves wrote
- `queries/`: the SQL for each subject
- `database/`: connections, the schema and migrations

The formats of the saved state are in `server.sim.characters`, `server.sim.saves` and
`server.sim.serialization`. This package may import `zones` and the layers below it.
"""
