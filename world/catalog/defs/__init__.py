"""The records that the catalog's tables hold.

abilities  abilities, their costs, effects and stat modifiers
items      items, their properties, starting items and loot
kinds      entity kinds, with their variables, needs and traits
places     regions, portals, doors, terrain, influence layers, attractors and ways
settings   the zone's settings
spawns     spawns, patrols and squad slots

A name is a string id. A pair `first_x`, `x_count` is a range of rows in another table. A formula is
the address of a compiled expression, or NONE.

Records hold no logic, and import only `world.jit`.
"""
