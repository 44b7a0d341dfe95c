"""The debug drawings that the inspector can show over the map.

    debug_draw  the `@overlay` decorator, and the shapes that overlays draw
    brains      routes, targets, sight and leashes
    perception  hearing, last known positions, scent and footsteps
    movement    steering forces, squads and projectiles
    navigation  inflated obstacles, the visibility graph, rooms and influence
    placements  regions, triggers, spawns and attractors

An overlay is one function with `@overlay`, and never changes the zone. The page lists and draws it
with no code of its own. Within the inspector, this package may import only `viewport` and
`breakpoints`.
"""

# Importing a module registers its overlays, and the page lists them in that order.
from server.inspector.overlays import brains, perception, movement, navigation, placements  # noqa: F401, I001
from server.inspector.overlays.debug_draw import OVERLAYS, Overlay, DebugDraw

__all__ = ["OVERLAYS", "DebugDraw", "Overlay"]
