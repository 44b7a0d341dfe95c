"""One world on many processes.

    node        a server that is one of them
    terms       what they must agree on
    claims      taking zones whose leases have run out
    keeper      saving, with the renewals and the handoffs that go in the same transaction
    handoffs    a player's way through a portal to another process
    heirs       its standbys, and handing its clients over to them
    failback    handing a zone back to the process that was started for it
    gate        holding logins back meanwhile
    logins      sending a client on to the process that has its character
    bus         requests between processes, over NATS
    peers       who the other processes are, and what each runs
    neighbours  talk and parties, over that
    admin       the operator's commands, likewise

PostgreSQL alone decides who owns what; see `server.persistence.shared`. Nothing that the bus carries
is needed for that, so any message may be lost.
"""
