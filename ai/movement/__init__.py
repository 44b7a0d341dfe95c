"""Walking along routes, and the changing parts of the map that routes depend on.

    path_requests   route searches, queued within a budget for each tick
    path_following  walking a route, one leg at a time
    chase           walking to an entity that may be moving
    detours         routing players round portals and hazards
    doors           opening and closing doors, and repathing the bodies affected
    influence_maps  marking and spreading influence
    placement       finding a body somewhere to stand

The pathfinding algorithms are in `ai.navigation`, steering is in `ai.steering`, and the actions are
in `ai.actions.movement`. This package may import `ai.queries`, `ai.lod`, `ai.core`, `ai.navigation`
and `world`.
"""
