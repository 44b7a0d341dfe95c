"""Looks: the shapes and colours with which the web client draws things.

- specs: the YAML models of `look`
- shapes: every shape that can be drawn, with its default colours
- defaults: fills in whatever a look leaves out

Nothing here affects a zone's state or its pathfinding. A map's looks are laid out in
`world.maps.model.scenery`, and the web client does the drawing. This package may import
`world.parsing` and the layers below it.
"""
