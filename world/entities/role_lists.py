"""Lists of the rows of players, piles and so on, so that finding them needs no scan of all mobs."""

from world.jit import compiled
from world.state.zone import Zone

PLAYERS = 0
SUMMONS = 1  # includes mobs that the `spawn` action created
PILES = 2
CONTROLLERS = 3  # the zone's own controller is first
PROJECTILES = 4


@compiled
def add_to_list(zone: Zone, which: int, row: int) -> None:
    zone.relations[row].place = zone.list_lengths[which]
    zone.lists[which, zone.list_lengths[which]] = row
    zone.list_lengths[which] += 1


@compiled
def remove_from_list(zone: Zone, which: int, row: int) -> None:
    """Remove a row from a list, moving the list's last row into its place."""
    zone.list_lengths[which] -= 1
    last = zone.lists[which, zone.list_lengths[which]]
    zone.lists[which, zone.relations[row].place] = last
    zone.relations[last].place = zone.relations[row].place
