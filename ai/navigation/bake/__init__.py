"""Builds navigation data while a world or a map loads.

    baker           the entry point: decides what to bake for which routing methods
    cache           keeps each baked piece on disk
    hub_speedup     estimates whether hub labels would be faster than A*
    hub_ranking     the order in which corners become hubs
    islands         the connected areas in which a body can walk, for a world's checks
    label_builder   builds the hub labels
    room_detection  divides a map into rooms
    waypoint_links  links doorways, and links waypoints

The baked tables themselves are defined in `mesh`, `graphs` and `search`, which this may import.
"""
