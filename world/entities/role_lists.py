"""Lists of the rows of a few sorts, so that finding them takes no sweep of every mob."""

from world.jit import compiled
from world.state.zone import Zone

PLAYERS = 0
SUMMONS = 1  # with those that `spawn` made
PILES = 2
CONTROLLERS = 3  # the zone itself is first
PROJECTILES = 4


@compiled
def add_to_list(zone: Zone, which: int, row: int) -> None:
    zone.relations[row].place = zone.list_lengths[which]
    zone.lists[which, zone.list_lengths[which]] = row
    zone.list_lengths[which] += 1


@compiled
def remove_from_list(zone: Zone, which: int, row: int) -> None:
    """The last takes its place."""
    zone.list_lengths[which] -= 1
    last = zone.lists[which, zone.list_lengths[which]]
    zone.lists[which, zone.relations[row].place] = last
    zone.relations[last].place = zone.relations[row].place
