"""Geometry helpers for maps, built on shapely.

- polygons: turns any shape into valid polygons
- cell_masks: turns a grid of cells into polygons
- simplification: reduces the number of corners in the ground

Nothing here knows about files or map formats, and it imports nothing else from `world.maps`.
"""
