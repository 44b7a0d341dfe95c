"""The data that describes a map, whatever its format.

- specs: the YAML models of a map
- map_data: what the reader of each format returns
- features: doors, terrain and waypoints
- overrides: applies a spec's doors, terrain and waypoints over those of its map file
- scenery: how the ground and the obstacles look

Nothing here reads a file. Within `world.maps`, this package may import only `geometry`.
"""
