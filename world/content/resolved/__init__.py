"""Content that is derived from the YAML models.

- inheritance: applies `extends` to mobs and brains
- kinds: lists every kind of entity, including zone controllers
- engine_variables: the variables in which the engine keeps quests and queued transactions
- tags: numbers the tags that `immune` and `dispels` name
- zone_defs: gathers all that defines one zone or scenario
- namespaces: lists everything that is saved by name
- renames: gives the current name for each former name
- renamed_values: renames what is inside a saved value, such as a container
- map_objects: turns the objects drawn on a map into spawns, routes, regions and portals
- network_weights: reads the weight files of neural networks
- art: reads the tilemaps, sprites and sounds that clients draw and play

Checks between models are in `world.content.checks`. This package may import `specs` and the layers
below `world.content`, but not `checks` or `loader`.
"""
