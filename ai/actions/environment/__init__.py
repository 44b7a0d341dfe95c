"""Actions that change the map, or who is in the zone.

    breeding             `breed`
    doors_and_influence  `open_door`, `close_door` and `mark`
    summons              `spawn`, `summon` and `despawn`
    zone_travel          sending players to other zones, and resetting and locking instances

Respawning is in `server.sim`. This package may import `ai.actions.checks`, the packages below
`ai.actions`, and `world`.
"""
