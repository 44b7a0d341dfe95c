"""From a world's models to the `world.catalog.tables.Catalog` of one zone.

building  the whole, and its settings
kinds     each kind of entity, and its variables
powers    abilities, effects and items
places    spawns, routes and regions
reserves  room for loot, beyond a zone's limits
"""
