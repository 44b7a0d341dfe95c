"""The graphs that pathfinding searches, each derived from a navmesh.

    visibility_graph  obstacle corners and the straight links between them
    hub_labels        precomputed distances on the visibility graph
    grid              a grid of squares, for weighted routes and for influence
    convex_cells      triangles merged into convex polygons
    rooms             rooms and the doorways between them
    waypoint_graph    points joined by one-way links

The algorithms are in `search`. Hub labels, rooms and waypoint graphs are built in `bake`. Within
navigation, this package may import only `mesh`.
"""
