"""Kill credit, which goes to the owner of the summon, shot, area or effect that made the kill.

Each of those can outlive its creator, so it also records its *owner*: the id of the player that it
acts for, or 0. Unlike a handle, that id survives the player's death and a new login.
"""

from world.core.constants import NONE
from world.core.roles import Role
from world.entities.handles import is_player, row_even_if_dead
from world.entities.role_lists import PLAYERS, PROJECTILES
from world.jit import compiled, kernel
from world.state.zone import Zone


@kernel
def owner_id(zone: Zone, handle: int) -> int:
    """Return the id of the player that the entity is or acts for, or 0."""
    row = _root_summoner(zone, row_even_if_dead(zone, handle))
    if row != NONE:
        return zone.entities[row].id if is_player(zone, row) else zone.relations[row].owner
    for place in range(zone.list_lengths[PROJECTILES] if handle else 0):
        projectile = zone.lists[PROJECTILES, place]
        if zone.projectile_states[0, projectile].shooter == handle:
            return zone.relations[projectile].owner
    for index in range(zone.clock.ground_area_count):
        if zone.ground_areas[index].source == handle:
            return zone.ground_areas[index].owner
    return 0


@kernel
def kill_owner_id(zone: Zone, victim: int, killer: int, cause: int) -> int:
    """Return the id of the player who owns a kill, or 0.

    `killer` is a handle, and `cause` names an ability or an effect. Call this while the victim
    still has its effects.
    """
    if killer == zone.entities[victim].handle:
        return 0
    owner = owner_id(zone, killer)
    for slot in range(zone.fighters[victim].effect_count):
        active = zone.active_effects[slot, victim]
        if active.name == cause and active.source == killer and active.owner:
            owner = active.owner
    return owner


@kernel
def kill_earner(zone: Zone, victim: int, killer: int, owner: int) -> int:
    """Return the row of the entity, living or dead, that gets the credit for a kill, or NONE."""
    if killer == zone.entities[victim].handle:
        return NONE
    earner = _credited_row(zone, killer, owner)
    if earner == NONE and (killer or owner):  # the killer has left the zone
        earner = _top_threat_owner(zone, victim)
    is_body = earner != NONE and zone.entities[earner].role <= Role.MOB
    return earner if is_body and earner != victim else NONE


@kernel
def credited_row(zone: Zone, victim: int, by: int, cause: int) -> int:
    """Return the row, living or dead, that a hit on the victim counts for, or NONE."""
    return _credited_row(zone, by, kill_owner_id(zone, victim, by, cause))


@kernel
def owning_player(zone: Zone, handle: int) -> int:
    """Return the row of the player, living or dead, that the entity acts for, or NONE."""
    owner = owner_id(zone, handle)
    return _credited_row(zone, handle, owner) if owner else NONE


@compiled
def _root_summoner(zone: Zone, row: int) -> int:
    """Follow summoners and shooters back, and return the last one that is still in the zone.

    That may be the entity itself. Returns NONE if `row` is NONE.
    """
    root = NONE
    while row != NONE:
        is_projectile = zone.entities[row].role == Role.PROJECTILE
        maker = (
            zone.projectile_states[0, row].shooter
            if is_projectile
            else zone.relations[row].summoner
        )
        root, row = row, row_even_if_dead(zone, maker)
    return root


@compiled
def _credited_row(zone: Zone, handle: int, owner: int) -> int:
    root = _root_summoner(zone, row_even_if_dead(zone, handle))
    if not owner or (root != NONE and zone.entities[root].id == owner):
        return root
    for place in range(zone.list_lengths[PLAYERS]):
        if zone.entities[zone.lists[PLAYERS, place]].id == owner:
            return zone.lists[PLAYERS, place]
    return NONE


@compiled
def _top_threat_owner(zone: Zone, victim: int) -> int:
    """Return who gets the credit for the victim's highest threat, among those still in the zone."""
    top, top_threat = NONE, -1.0
    for slot in range(zone.brain_states[victim].threat_count):
        threat = zone.threats[slot, victim]
        enemy = _credited_row(zone, threat.handle, owner_id(zone, threat.handle))
        if enemy != NONE and threat.amount > top_threat:
            top, top_threat = enemy, threat.amount
    return top
