"""What outlasts the process: accounts, characters, zones and sanctions, in SQLite or PostgreSQL.

    schema, migrations/  the tables, and the steps from each version of them to the next
    urls, opening        connecting, locking and migrating
    store                the queries; each blocks, and is one transaction
    statements           their parts that both databases can run
    ids                  numbers that are never given twice
    characters           a character as the text of its row
    batches, zones       writing a save, and reading the zones back
    sanctions            the rows of bans and mutes
    refusals             writing the other rows when one is refused
    deltas               a checkpoint as a base and a delta
    copies               the world's files, as saves refer to them
    resuming             a realm from what was stored
    threads              running those beside the ticks
    keeper               saving while the ticks run
    backlog              what the next save has, besides its zones
    journal              what the last saves had, in case a failover loses them
    sharing/             the same database, for several processes at once

The forms of the saved state itself are in `server.sim`: `characters`, `saving`, `snapshots`.
"""
