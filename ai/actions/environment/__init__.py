"""Actions that change the map or its population.

    breeding             `breed`
    doors_and_influence  `open_door`, `close_door` and `mark`
    summons              `spawn`, `summon` and `despawn`

Respawning is in `server.sim`. This package may import `ai.actions.checks`, the packages below
`ai.actions`, and `world`.
"""
