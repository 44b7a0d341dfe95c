"""What `teem path` does with a `Navigator`. Nothing here finds a route itself.

setup      a map, a body and the state of the doors
queries    reading a file of starts and goals
comparing  timing each method on those
picture    the map and a route, drawn
searched   the graph of each method, drawn
canvas     drawing in map units
"""
