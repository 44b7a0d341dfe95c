"""What must be true after every tick, checked without the engine's own logic.

The checks read the zone's tables as plain arrays. They use shapely for walls, the world's own files
for stats, and their own sums for items and timers. They rely on the conventions that are listed at
the top of the melee world.

    state_copy    a copy of the tables, as Python values
    checker       runs every check, and has those for fights, walls, bodies and timers
    items         no item is duplicated or lost
    variables     stats and bounds
    interactions  dialogues and trades
    replication   each client's replica matches the server
"""
