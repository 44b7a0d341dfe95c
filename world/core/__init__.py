"""Basic types and helpers that need no zone or content.

background       running a function on a daemon thread
cell_grid        the geometry of a uniform grid
collections      lists, sets and maps as values
constants        NONE, NEVER and the players' kind
containers       banks, vaults and parcels as values
outcomes         task results, and the reasons for refusing a command
polygon_rings    shapely polygons as plain lists
record_keys      the texts by which records are found and grouped
roles            the roles that an entity can have: player, mob, pile and so on
routing_methods  the names of the pathfinding methods
size_classes     agent radius classes for navigation
table_builder    helpers that fill tables from Python data
ticks            converting seconds to ticks
values           the brain language's value types, and string ids
vectors          2D vector maths

No game state lives here; see `world.state`. This package may import only `world.jit`.
"""
