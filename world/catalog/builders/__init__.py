"""The builders that turn a world's validated YAML into one zone's `Catalog`.

abilities        abilities, effects and items
catalog_builder  `build_catalog`, the entry point, and the zone's settings
kind_extras      turning, senses, steering, attractors and squad slots
kinds            entity kinds, with their variables, starting items and loot
loot_reserves    capacity that is reserved for loot, beyond a zone's limits
spawns           spawns, patrol routes and regions
species          needs, traits and lifespans
terrain          doors, terrain costs, influence layers and ways

Brains and expressions are compiled in `ai.compiler`, which passes their addresses in. This package
may import the rest of `world.catalog`, and the layers below it.
"""
