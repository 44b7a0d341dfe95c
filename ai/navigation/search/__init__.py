"""The ways to find a route. Each adds its bends to the chart's trail, and says whether it could.

    choosing   the one entry: which method, and what stands in when it has no answer
    astar      A* and Dijkstra on the visibility graph
    idastar    the same, depth first
    hubs       precomputed distances
    grid       A* on eight neighbours, which weighs terrain and influence
    navmesh    A* over convex cells, and the funnel
    stops      by way of a network: the rooms' doorways, or the map's waypoints

Each but `choosing` takes it that the two ends are connected.
"""
