"""Readers for the simple map formats. Each returns a `MapData`.

- geojson: GeoJSON polygons
- movingai: Moving AI benchmark grids
- png_mask: PNG images in which dark pixels block

Tiled maps are read in `world.maps.tiled`, and YAML maps in `world.maps.loader`. Within
`world.maps`, this package may import only `model` and `geometry`.
"""
