"""Influence maps: layers with a number for each cell, which spreads round walls and fades.

A cell takes the largest value that any neighbour passes on. So a mark's strength at a distance does
not depend on how open the ground is, as it would with diffusion.
"""

import math

from ai.core.zone import AiZone
from ai.navigation.graphs.grid import (
    DIAGONALS,
    NO_SQUARE,
    STEPS,
    can_spread,
    nearest_square,
    neighbour_square,
)
from ai.navigation.mesh.point_queries import ANY_ISLAND, OFF_MESH, nearest_point
from world.core.values import MAX_AMOUNT
from world.jit import compiled, kernel

MIN_INFLUENCE = 0.01  # smaller values become 0, so that an idle layer costs nothing


@kernel
def influence_cell_at(zone: AiZone, x: float, y: float) -> int:
    """Return the nearest cell on the point's side of any wall, or NO_SQUARE."""
    spot = nearest_point(zone.sight_mesh, x, y, ANY_ISLAND)
    return (
        NO_SQUARE
        if spot.triangle == OFF_MESH
        else nearest_square(zone.influence_grid, zone.sight_mesh, spot)
    )


@compiled
def add_influence(zone: AiZone, layer: int, cell: int, amount: float) -> None:
    zone.influence[layer, cell] = min(zone.influence[layer, cell] + amount, MAX_AMOUNT)
    zone.influence_active[layer] = True


@kernel
def spread_influence(zone: AiZone) -> None:
    """Spread the layers that are due. They are staggered, to even out the cost of ticks."""
    for layer in range(len(zone.influence_active)):
        if (
            zone.influence_active[layer]
            and (zone.clock.tick + layer) % zone.catalog.settings.spread_ticks == 0
        ):
            zone.influence_active[layer] = _spread_layer(zone, layer)


@compiled
def _spread_layer(zone: AiZone, layer: int) -> bool:
    """Fade a layer and spread it by one cell. Returns whether any influence is left."""
    grid, after, layer_def = zone.influence_grid, zone.scratch.spread, zone.catalog.layers[layer]
    diagonally, is_left = layer_def.passed ** math.sqrt(2), False
    for cell in range(len(after)):
        here = zone.influence[layer, cell] * layer_def.kept
        if here < MIN_INFLUENCE:
            continue
        after[cell], is_left = max(after[cell], here), True
        for step in range(len(STEPS)):
            passed = here * (diagonally if step >= DIAGONALS else layer_def.passed)
            if passed >= MIN_INFLUENCE and can_spread(
                grid, zone.sight_mesh, cell, step, zone.scratch.flooded
            ):
                other = neighbour_square(grid.cells, cell, step)
                after[other] = max(after[other], passed)
    for cell in range(len(after)):
        zone.influence[layer, cell], after[cell] = after[cell], 0.0
    return is_left
