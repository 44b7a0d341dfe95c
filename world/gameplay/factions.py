"""Who is on whose side."""

from world.core.constants import NONE
from world.entities.handles import kind_of, last_handle
from world.gameplay.parties import share_a_party
from world.jit import compiled
from world.state.zone import Zone


@compiled
def are_friends(zone: Zone, row: int, other: int) -> bool:
    """Friends cannot hurt each other. A faction's members are, unless it is its own enemy."""
    kind = kind_of(zone, row)
    of_one_faction = kind.faction & kind_of(zone, other).faction & ~kind.enemies != 0
    if of_one_faction and zone.catalog.settings.has_hostility_rules:
        of_one_faction = not (
            _is_marked_hostile(zone, row, other) or _is_marked_hostile(zone, other, row)
        )
    return row == other or of_one_faction or are_bonded(zone, row, other)


@compiled
def are_allies(zone: Zone, row: int, other: int) -> bool:
    """Friends, and mobs of one kind that has no faction. Nobody is its own ally."""
    kind, others_kind = kind_of(zone, row), kind_of(zone, other)
    alike = not kind.faction and not others_kind.faction and kind.name == others_kind.name
    alike = alike and not (
        _is_marked_hostile(zone, row, other) or _is_marked_hostile(zone, other, row)
    )
    return row != other and (alike or are_friends(zone, row, other))


@compiled
def is_enemy(zone: Zone, row: int, other: int) -> bool:
    judges = kind_of(zone, row).hostility != NONE
    hated = _is_marked_hostile(zone, row, other) if judges else is_enemy_faction(zone, row, other)
    return hated and row != other and not are_bonded(zone, row, other)


@compiled
def is_enemy_faction(zone: Zone, row: int, other: int) -> bool:
    return kind_of(zone, other).faction & kind_of(zone, row).enemies != 0


@compiled
def _is_marked_hostile(zone: Zone, row: int, other: int) -> bool:
    """To be an enemy, by its kind's conditions. See `ai.perception.hostility`."""
    for slot in range(zone.relations[row].enemy_count):
        if zone.enemies[slot, row] == zone.entities[other].handle:
            return True
    return False


@compiled
def are_bonded(zone: Zone, row: int, other: int) -> bool:
    """By a party, as summoner and summon, or as summons of one summoner."""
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
