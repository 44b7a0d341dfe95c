"""The reader for maps from the Tiled editor, in its XML and JSON forms.

- reader: the entry point, which assembles a `MapData`
- files: reads a file of either form as the data of the JSON form
- models: pydantic models of that data
- tile_data: decodes the tiles of a tile layer
- project: the classes and enums of the map's Tiled project
- properties: an element's name, class and properties, with inheritance applied
- tilesets: the tilesets and templates that a map refers to
- outlines: the shapes of objects and tiles, in pixels
- layers: walks the layers, converting pixels to tiles
- collision_labels: whether something is marked as blocking
- obstacles: collision shapes, and the bridges that open them
- map_objects: spawns, routes and other gameplay objects, and references between objects
- doors_and_waypoints: doors, and lines of waypoints
- terrain: terrain areas and their costs
- looks: scenery, from the property `look`
- tilemap: describes the visible layers, for clients that draw the map's own tiles
- tile_table: the tiles and images that those layers use

Gameplay objects get their meaning in `world.content`. Within `world.maps`, this package may import
only `model` and `geometry`.

pytiled-parser is not used: it cannot read a tileset with no `tilecount`, which older ones lack, it
prints to standard output, and it puts no limit on how far a layer decompresses.
"""
