"""How things are drawn. Nothing here changes a zone's state or a route.

    shapes    what can be drawn, each with its usual colours
    models    `look`, as a world's files give it
    choosing  a whole look, from as much as is given

A map's looks are laid out in `world.maps.model.scenery`. The drawing itself is the page's.
"""
