"""The queries by which a cluster's processes share one world in PostgreSQL.

- `leases`: which process holds each zone
- `presences`: who is in play, and in which zone
- `tickets`: what a redirected client shows to its next process
- `record_locks`: which process may change a record
- `store`: the writes that need a lease, on the connection that saves
- `directory`: the queries that need no lease, on a second connection

A save writes only its own zones' rows, so no process ever waits for another's save. The logic that
uses these queries is in `server.cluster`. This package may import the rest of `server.persistence`.
"""
