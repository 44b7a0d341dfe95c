"""Save data that is held in memory: not yet committed, or committed only recently.

- `backlog`: the characters, sanctions and other rows that the next save must write
- `schedule`: the zones that the next save must write
- `journal`: what recent saves wrote, in case a failover loses them
- `records`: the records that this process has written or locked
- `content_copies`: the copy of the world's files that saves refer to

Nothing here runs a query. Of `server.persistence`, it may import `queries` and `database`.
"""
