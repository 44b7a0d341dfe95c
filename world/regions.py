"""Named areas of a zone."""

from world.catalog import Region
from world.compiled import compiled
from world.vectors import length
from world.zone import Zone


@compiled
def is_inside(zone: Zone, region: Region, x: float, y: float) -> bool:
    if not (region.left <= x <= region.right and region.top <= y <= region.bottom):
        return False
    if region.radius:
        return length(x - region.x, y - region.y) <= region.radius
    inside, corners = region.corner_count == 0, zone.catalog.corners
    for index in range(region.corner_count):  # count the edges that a ray to the right crosses
        a = corners[region.first_corner + index]
        b = corners[region.first_corner + (index + 1) % region.corner_count]
        if (a.y > y) != (b.y > y) and x < a.x + (y - a.y) * (b.x - a.x) / (b.y - a.y):
            inside = not inside
    return inside
