"""Maps from the Tiled editor, in its XML and JSON forms. Lengths are pixels until `reading` ends.

    files     a file of either form, as the data of the JSON form
    models    that data, checked
    cells     the tiles of a tile layer
    library   the tilesets and templates that a map refers to
    outlines  the shapes of objects and of tiles
    labels    whether something is marked as blocking
    reading   what blocks
    marks     the spawns, routes and regions that are drawn as objects

pytiled-parser is not used: it cannot read a tileset with no `tilecount`, as older ones are, it
prints to standard output, and it puts no bound on what a layer unpacks to.
"""
