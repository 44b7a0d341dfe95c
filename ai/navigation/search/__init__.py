"""The pathfinding algorithms.

    pathfinder    the entry point: picks a method, and falls back if it finds no route
    batch         many routes in one call
    astar         A* and Dijkstra on the visibility graph
    idastar       IDA* on the visibility graph
    hub_search    routes from precomputed hub labels
    grid_search   A* on an eight-connected grid, weighted by terrain and influence
    funnel        A* over convex cells, then the funnel algorithm
    hierarchical  routes by way of the rooms' doorways or the map's waypoints
    room_exits    choosing a doorway to leave or enter a room by
    area_costs    what terrain and influence add to the cost of a walk
    nav_data      `NavData`: the graphs and scratch space for one size of body
    open_list     the binary heap of a search
    path_buffer   the bends of a route

Each algorithm adds its bends to `NavData.path`, and returns whether it found a route. It assumes
that the two ends are connected, which `pathfinder` checks. Nothing is baked here. Within
navigation, this package may import `graphs` and `mesh`.
"""
