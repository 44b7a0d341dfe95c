"""What the inspector can draw over the map.

    sketch   declaring an overlay, and the shapes that one is made of
    minds    routes, sight, leashes and targets
    senses   hearing, last known places, scent and steps
    motion   steering forces, squads and shots
    routing  grown obstacles, the visibility graph, rooms and influence
    stage    regions, triggers, spawns and attractors

An overlay is one function with `@overlay`. The page lists and draws it with no code of its own.
"""

# Each declares its own, and the page lists them in this order.
from server.inspector.overlays import brains, perception, movement, navigation, placements  # noqa: F401, I001
from server.inspector.overlays.debug_draw import OVERLAYS, Overlay, DebugDraw

__all__ = ["OVERLAYS", "DebugDraw", "Overlay"]
