"""Running one world on several processes.

- `node`: a game server that is one process of the cluster
- `compatibility`: what the processes must agree on
- `failover`: claiming zones whose leases have expired
- `autosave`: saving, with lease renewals and handoffs in the same transaction
- `handoffs`: zone transfers to another process
- `standbys`: redirecting clients to the standby that takes over a zone
- `failback`: handing a zone back to the process that was started for it
- `login_gate`: delaying logins during a failback
- `login`: redirecting a client to the process that has its character
- `bus`: requests between processes, over NATS
- `peers`: the other processes, and what each runs
- `remote_players`: chat and parties across processes
- `world_data`: records and channels across processes
- `admin_commands`: the operator's commands across processes

PostgreSQL alone decides who owns what; the queries are in `server.persistence.shared`. Ownership
never depends on the bus, so any bus message may be lost. This is the server's top layer, and may
import all the others.
"""
