"""Shortest any-angle routes and lines of sight, on a map that does not change.

    growing     the ground that a body's centre may stand on
    mesh        that ground as triangles
    locating    which triangle holds a point; the nearest point that can be reached
    rays        straight lines through the triangles
    sliding     walking in a direction, and along walls
    visibility  which corners a point sees
    graph       the visibility graph, baked once for each size of body
    chart       a mesh, its graph, and scratch for searching them
    astar       routes over that graph
    batches     many routes from one call

Nothing here knows of entities or ticks. Searches count their work, and never look at a clock.
"""
