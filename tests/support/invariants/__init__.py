"""What must hold after every tick, checked without the engine's own logic.

The checks read the zone's tables as plain arrays. They have shapely for walls, the world's own
files for stats, and their own sums for items and timers. They rely on the habits that are listed at
the top of the melee world.

    moments    a copy of the tables, in Python's values
    checker    runs every check; fights, walls, bodies and timers
    items      none is copied or lost
    variables  stats and bounds
    dealings   conversations and trades
    views      what clients believe
"""
