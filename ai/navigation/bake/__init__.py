"""Making charts, while a world or a map loads.

charts     what to bake for which methods
cache      keeping each piece on disk
sampling   whether hub labels would pay
ranking    the order in which corners become hubs
labelling  the hub labels
dividing   finding the rooms
networks   the links between doorways, and between waypoints
"""
