"""Connects running zones to their clients, and to each other within one process.

host           `ZoneHost`: queues clients' commands, steps a zone and sends the results
transfers      moves players between this process's zones
instances      chooses the copy of an instanced zone that a player goes to
parties        parties whose members are in different zones
calendar       reads a real time as the world's calendar does
held_commands  the commands that wait for a later tick, or behind a transaction
command_dedup  makes a command that is sent twice take effect once

The step is in `server.sim`, logins and sockets are in `server.sessions`, and transfers between
processes are in `server.cluster`. Within `server`, this may import `replication`, `net`,
`monitoring`, `common` and `sim`.
"""
