"""The navmesh: walkable ground as triangles, and the geometric queries on it.

    inflation      inflates obstacles by a body's radius
    triangulation  cuts the ground into faces along doors or terrain, and triangulates them
    rasterisation  the grid cells that each triangle touches
    navmesh        the mesh's tables, and how they are built
    door_blocks    which faces or links each closed door blocks
    dead_ends      dead ends that a route search can skip
    point_queries  locating a point, the nearest walkable point, and random points
    raycast        straight lines and line of sight
    visibility     the corners that are visible from a point
    wall_slide     collision: moving in a direction and sliding along walls

No pathfinding is done here. This package imports `world`, and nothing else of `ai`.
"""
