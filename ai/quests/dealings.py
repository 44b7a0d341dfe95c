"""Finding the mob that a player deals with, for quests and shops."""

from ai.core.zone import AiZone
from ai.data.runtime import DataRuntime
from ai.queries.reach import is_in_talk_range
from world.catalog.tables import find_by_name
from world.core.constants import NONE
from world.core.roles import Role
from world.core.values import string_id
from world.entities.handles import kind_of
from world.jit import kernel
from world.movement.regions import is_in_region
from world.movement.spatial_grid import ANY_MARK, query_radius, release_results

ESCORT_RANGE = 15.0
_LARGEST_RADIUS = 10.0  # of a mob that is talked to


def kinds_of(runtime: DataRuntime, name: str) -> list[str]:
    """Return a kind of mob, and those that extend it."""
    return [name, *runtime.content.descendants.get(name, ())]


def kind_name(runtime: DataRuntime, row: int) -> str:
    """Return a mob's kind, or an empty text for any other entity."""
    entity = runtime.zone.entities[row]
    name = runtime.values.text(runtime.zone.catalog.kinds[entity.kind].name)
    return name if entity.role == Role.MOB else ""


def mob_to_talk_to(runtime: DataRuntime, row: int, kind: str | None) -> int:
    """Return the row of a mob of that kind that is near enough to talk to, or NONE."""
    found = (_find_mob(runtime.zone, row, string_id(e), 0) for e in kinds_of(runtime, kind or ""))
    return next((each for each in found if each != NONE), NONE)


def has_escorted(runtime: DataRuntime, row: int, kind: str, region: str) -> bool:
    names = map(string_id, kinds_of(runtime, kind))
    return any(_find_mob(runtime.zone, row, each, string_id(region)) != NONE for each in names)


@kernel
def is_inside(zone: AiZone, row: int, region: int) -> bool:
    index, body = find_by_name(zone.catalog.regions, region), zone.bodies[row]
    return index != NONE and is_in_region(zone, zone.catalog.regions[index], body.x, body.y)


@kernel
def _find_mob(zone: AiZone, row: int, kind: int, region: int) -> int:
    """Find a mob in talk range or, if a region is given, one that has been escorted there."""
    reach = ESCORT_RANGE if region else 2 * zone.catalog.settings.talk_range + _LARGEST_RADIUS
    first, found = query_radius(zone, zone.bodies[row].x, zone.bodies[row].y, reach, ANY_MARK), NONE
    for index in range(first, zone.grid.result_count.count):
        other = zone.grid.gathered[index]
        if zone.entities[other].role == Role.MOB and kind_of(zone, other).name == kind:
            owner = zone.relations[other].owner
            is_own = not owner or owner == zone.entities[row].id  # not another player's summon
            if (
                is_own and is_inside(zone, other, region)
                if region
                else is_in_talk_range(zone, row, other)
            ):
                found = other
    release_results(zone, first)
    return found
