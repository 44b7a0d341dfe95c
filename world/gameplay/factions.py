"""Whether two entities are friends, allies or enemies."""

from world.catalog.defs.kinds import KindDef
from world.core.constants import NONE
from world.entities.handles import kind_of, last_handle
from world.gameplay.parties import share_a_party
from world.jit import compiled
from world.state.zone import Zone


@compiled
def are_friends(zone: Zone, row: int, other: int) -> bool:
    """Return whether two entities are friends, who cannot hurt each other.

    Members of one faction are friends, unless the faction is its own enemy or one of them has
    marked the other as hostile. Bonded entities are always friends.
    """
    kind = kind_of(zone, row)
    of_one_faction = kind.faction & kind_of(zone, other).faction & ~kind.enemies != 0
    if of_one_faction and zone.catalog.settings.has_hostility_rules:
        of_one_faction = not (
            _is_marked_hostile(zone, row, other) or _is_marked_hostile(zone, other, row)
        )
    return row == other or of_one_faction or are_bonded(zone, row, other)


@compiled
def are_allies(zone: Zone, row: int, other: int) -> bool:
    """Return whether two different entities are friends, or are of one kind with no faction."""
    kind, others_kind = kind_of(zone, row), kind_of(zone, other)
    alike = not kind.faction and not others_kind.faction and kind.name == others_kind.name
    alike = alike and not (
        _is_marked_hostile(zone, row, other) or _is_marked_hostile(zone, other, row)
    )
    return row != other and (alike or are_friends(zone, row, other))


@compiled
def side_of_kind(kind: KindDef) -> int:
    """Return the faction whose members are a kind's friends, as a bit, or 0."""
    return kind.faction & ~kind.enemies


@compiled
def is_on_side(zone: Zone, row: int, side: int, owner: int) -> bool:
    """Return whether an entity is an ally of one who has gone, given that one's side and owner."""
    is_own = owner != 0 and owner in (zone.entities[row].id, zone.relations[row].owner)
    return is_own or kind_of(zone, row).faction & side != 0


@compiled
def is_enemy(zone: Zone, row: int, other: int) -> bool:
    has_conditions = kind_of(zone, row).hostility != NONE
    is_hostile = (
        _is_marked_hostile(zone, row, other)
        if has_conditions
        else is_enemy_faction(zone, row, other)
    )
    return is_hostile and row != other and not are_bonded(zone, row, other)


@compiled
def is_enemy_faction(zone: Zone, row: int, other: int) -> bool:
    return kind_of(zone, other).faction & kind_of(zone, row).enemies != 0


@compiled
def _is_marked_hostile(zone: Zone, row: int, other: int) -> bool:
    """Return whether the mob's conditions made `other` an enemy. See `ai.perception.hostility`."""
    for slot in range(zone.relations[row].enemy_count):
        if zone.enemies[slot, row] == zone.entities[other].handle:
            return True
    return False


@compiled
def are_bonded(zone: Zone, row: int, other: int) -> bool:
    """Return whether two entities share a party or a summoner, or one summoned the other."""
    if not (zone.entities[row].bonded and zone.entities[other].bonded):
        return False
    return (
        share_a_party(zone, row, other)
        or _master(zone, row) == _master(zone, other)
        or (
            zone.relations[row].summoner == last_handle(zone, other)
            or zone.relations[other].summoner == last_handle(zone, row)
        )
    )


@compiled
def _master(zone: Zone, row: int) -> int:
    return zone.relations[row].summoner if zone.relations[row].summoner else last_handle(zone, row)
