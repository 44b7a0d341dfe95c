"""Pathfinding, collision and line of sight on a map.

    bake/    builds navigation data while a map loads, and caches it on disk
    doors    opens and closes doors without baking again
    search/  the pathfinding algorithms, behind `pathfinder.find_route`
    graphs/  what they search: visibility graph, hub labels, grid, convex cells, rooms
    mesh/    the navmesh: point queries, raycasts, visibility and sliding along walls

Each may import only those listed below it, and `bake` and `doors` do not import each other. The
package imports `world`, and nothing else of `ai`.

Nothing here knows of entities or ticks; path following is in `ai.movement`. Searches count their
work, and never read a clock.
"""
