"""The queries by which several processes share one world in PostgreSQL.

    leases     which process holds each zone
    residents  who is in play, and in which zone
    tickets    what a client shows to the process that it is sent on to
    store      all that needs a lease, on the connection that saves
    directory  all that does not, on a second

A save writes only rows of its own zones, so no process ever waits for another's.
"""
