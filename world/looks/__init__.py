"""Looks: the shapes, colours and art with which clients draw things.

- specs: the YAML models of `look`
- shapes: every shape that can be drawn, with its default colours
- defaults: fills in whatever a look leaves out
- art_specs: the YAML models of sprites and sounds
- assets: reads and checks the files that clients may fetch
- sprites: checks a sprite against its image, and describes it for clients

Nothing here affects a zone's state or its pathfinding. A map's looks are laid out in
`world.maps.model.scenery`, and the web client does the drawing. This package may import
`world.parsing` and the layers below it.
"""
