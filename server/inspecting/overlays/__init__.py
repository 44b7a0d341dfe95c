"""What the inspector can draw over the map.

    sketch   declaring an overlay, and the shapes that one is made of
    minds    routes, sight, leashes and targets
    routing  grown obstacles, the visibility graph, rooms and influence
    stage    regions, triggers and spawns

An overlay is one function with `@overlay`. The page lists and draws it with no code of its own.
"""

from server.inspecting.overlays import minds, routing, stage  # noqa: F401 (they declare theirs)
from server.inspecting.overlays.sketch import OVERLAYS, Overlay, Sketch

__all__ = ["OVERLAYS", "Overlay", "Sketch"]
