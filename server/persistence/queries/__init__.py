"""The SQL for each subject, and the records that it reads and writes.

- `accounts`: accounts and their credentials
- `characters`: characters as JSON rows
- `sanctions`: bans and mutes
- `records`: the world's records
- `rankings`: the index table of ranked records, and the queries on it
- `record_rows`: parsing a record's row
- `lookups`: answering what a transaction has asked for
- `save_batch`: writing one save
- `zones`: reading the zones' saves
- `checkpoint_deltas`: encoding a checkpoint as a base and a delta

The caller opens the transaction; see `server.persistence.store`. Of `server.persistence`, this
package may import only `database`.
"""
