"""Pathfinding outside a game: `Navigator`, and the work behind `teem path`.

navigator       `Navigator` and `Route`, the public API
setup           the map, body size and door states to build navigators from
queries         reads a file of starts and goals
comparison      times each pathfinding method on those queries
picture         draws the map and a route
search_overlay  draws the graph, mesh or grid that a method searches
canvas          drawing in map units

The search algorithms are in `ai.navigation`. This package may import the engine and `teem.common`,
but no other tool.
"""
