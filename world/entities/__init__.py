"""Lookups and bookkeeping for the entities of a zone.

dirty_flags       which entities a checkpoint must save
handles           rows, handles and client ids, and the distance between two entities
random_rolls      deterministic random numbers for each entity
real_time         real time, which the step gets as an input
role_lists        lists of the players, summons, piles, controllers and projectiles
squad_membership  finding a squad's members and leader

Entities are created and destroyed in `world.gameplay.lifecycle`. This package may import
`world.state` and the layers below it.
"""
