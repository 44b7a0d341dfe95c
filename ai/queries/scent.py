"""Scent trails: reading an entity's breadcrumbs, and finding the freshest that a mob can smell."""

from ai.core.zone import AiZone
from ai.navigation.mesh.point_queries import nearest_on_segment
from ai.queries.line_of_sight import has_line_of_sight
from world.core.constants import NONE
from world.core.vectors import length
from world.entities.handles import extras_of
from world.jit import compiled, kernel
from world.state.records.perception import Breadcrumb


@kernel
def find_freshest_crumb(zone: AiZone, row: int, other: int) -> int:
    """Return the crumb that ends the freshest stretch of `other`'s trail that the mob can smell.

    The stretch must be within the mob's `smell`, with no wall between. Returns NONE if none is.
    """
    body, smell = zone.bodies[row], extras_of(zone, row).smell
    if not len(zone.crumbs):
        return NONE
    oldest = oldest_crumb(zone, other)
    for number in range(zone.trail_states[0, other].crumb_count - 1, oldest - 1, -1):
        if not scent_strength(zone, other, number):
            break
        crumb, before = get_crumb(zone, other, number), get_crumb(zone, other, number - 1)
        dx, dy = crumb.x - body.x, crumb.y - body.y
        if crumb.linked and number > oldest and (before.x != crumb.x or before.y != crumb.y):
            dx, dy = nearest_on_segment(dx, dy, before.x - body.x, before.y - body.y)
        if length(dx, dy) <= smell and has_line_of_sight(
            zone, body.x, body.y, body.x + dx, body.y + dy
        ):
            return number
    return NONE


@compiled
def get_crumb(zone: AiZone, row: int, number: int) -> Breadcrumb:
    return zone.crumbs[number % len(zone.crumbs), row]


@compiled
def oldest_crumb(zone: AiZone, row: int) -> int:
    return max(zone.trail_states[0, row].crumb_count - len(zone.crumbs), 0)


@compiled
def scent_strength(zone: AiZone, row: int, number: int) -> float:
    """Return a crumb's strength, which fades from 1 when it is dropped to 0."""
    lasts = extras_of(zone, row).scent_ticks
    return (
        max(1 - (zone.clock.tick - get_crumb(zone, row, number).tick) / lasts, 0.0)
        if lasts
        else 0.0
    )
