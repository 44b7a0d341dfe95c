"""How entities enter and leave a zone.

spawning    spawning and respawning mobs, piles and zone controllers
join_leave  adding and removing players
timers      the timer phase of a step, which also revives players and expires entities
death       running death rules and removing the dead

Damage is in `world.gameplay`, and a player's saved state is in `characters`. Within `server.sim`,
this may import only `data`.
"""
