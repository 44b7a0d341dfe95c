"""Attractors and repulsors."""

from ai.core.zone import AiZone
from world.core.vectors import length
from world.jit import kernel


@kernel
def attractor_force(zone: AiZone, row: int, x: float, y: float) -> tuple[float, float]:
    """Return the total force of all attractors and repulsors on the body, if it stood at x, y."""
    pull_x, pull_y, kind = 0.0, 0.0, zone.entities[row].kind
    for index in range(len(zone.catalog.attractors)):
        attractor = zone.catalog.attractors[index]
        distance = length(attractor.x - x, attractor.y - y)
        if 0 < distance < attractor.radius:
            strength = (
                zone.catalog.pulls[index, kind] * (1 - distance / attractor.radius) / distance
            )
            pull_x = pull_x + (attractor.x - x) * strength
            pull_y = pull_y + (attractor.y - y) * strength
    return pull_x, pull_y


@kernel
def attractor_score(zone: AiZone, row: int, x: float, y: float) -> float:
    """Return how attractive a point is to the body.

    Each attractor adds its full strength at its centre, falling to 0 at its radius.
    """
    appeal = 0.0
    for index in range(len(zone.catalog.attractors)):
        attractor = zone.catalog.attractors[index]
        nearness = max(1 - length(attractor.x - x, attractor.y - y) / attractor.radius, 0.0)
        appeal += zone.catalog.pulls[index, zone.entities[row].kind] * nearness
    return appeal
