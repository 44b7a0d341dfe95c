"""What the tests and the benchmarks share: real processes, databases, clusters and workloads.

    forkserver      runs the `teem` command in a forked process, which starts quickly
    preload         loads the engine and its kernels
    processes       runs `teem` commands, and reads a server's pages and metrics
    ports           reserves loopback ports
    postgres        a private PostgreSQL, with an optional streaming replica
    cluster         a local cluster of PostgreSQL, NATS and game servers
    audit           reads every item, character and record from a cluster's database
    chaos           injects faults into a cluster under load
    crash_recovery  kills a single server under load
    trading         bots that pass items around at random
    dealing         bots that use the bank, mail, a guild's vault and the market, and race
    duels           seeded duels between the gallery's fighters
    conformance     records what a server sends, with the state that any client must reach
    crowd_world     the world on which speed is measured

Helpers that only tests use are in `tests/support`. This package is not in the wheel. It may import
Teem, but neither `tests` nor `benchmarks`.
"""
