"""Where bodies are, and how they move in straight lines.

areas         the shapes of areas of effect
facing        which way a body faces, turning, and the field of view
history       recent positions, for lag compensation
legs          movement segments, from which a position follows for any time
regions       where a walk crosses a region's border or enters a portal
spatial_grid  the uniform grid that finds entities near a point
sweeps        the path that a player has taken, for swept tests against regions

Pathfinding and steering are in `ai`. This package may import `world.events` and the layers below
it.
"""
