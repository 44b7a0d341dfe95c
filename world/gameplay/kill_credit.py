"""Who earns a kill: the one behind the summon, the projectile or the effect that made it.

Each of those may outlast whoever made it. So it also notes its *owner*: the id of the player behind
it, or 0. Unlike a handle, that id outlasts the player's death and a new login.
"""

from world.core.constants import NONE
from world.core.roles import Role
from world.entities.handles import is_player, row_even_if_dead
from world.entities.role_lists import PLAYERS, PROJECTILES
from world.jit import compiled, kernel
from world.state.zone import Zone


@kernel
def owner_id(zone: Zone, handle: int) -> int:
    row = _root_summoner(zone, row_even_if_dead(zone, handle))
    if row != NONE:
        return zone.entities[row].id if is_player(zone, row) else zone.relations[row].owner
    for place in range(zone.list_lengths[PROJECTILES] if handle else 0):
        shot = zone.lists[PROJECTILES, place]
        if zone.projectile_states[0, shot].shooter == handle:
            return zone.relations[shot].owner
    return 0


@kernel
def kill_owner_id(zone: Zone, victim: int, killer: int, cause: int) -> int:
    """`killer` is a handle, and `cause` a name. Ask while the victim still has its effects."""
    if killer == zone.entities[victim].handle:
        return 0
    owner = owner_id(zone, killer)
    for slot in range(zone.fighters[victim].effect_count):
        affliction = zone.active_effects[slot, victim]
        if affliction.name == cause and affliction.source == killer and affliction.owner:
            owner = affliction.owner
    return owner


@kernel
def kill_earner(zone: Zone, victim: int, killer: int, owner: int) -> int:
    """A row, which may be that of the dead; or NONE."""
    if killer == zone.entities[victim].handle:
        return NONE
    earner = _credited_row(zone, killer, owner)
    if earner == NONE and (killer or owner):  # it has left
        earner = _top_threat_owner(zone, victim)
    is_body = earner != NONE and zone.entities[earner].role <= Role.MOB
    return earner if is_body and earner != victim else NONE


@kernel
def owning_player(zone: Zone, handle: int) -> int:
    """Its row, living or dead; or NONE."""
    owner = owner_id(zone, handle)
    return _credited_row(zone, handle, owner) if owner else NONE


@compiled
def _root_summoner(zone: Zone, row: int) -> int:
    """The last of its summoners and shooters that is still here; or itself. NONE gives NONE."""
    root = NONE
    while row != NONE:
        is_shot = zone.entities[row].role == Role.PROJECTILE
        maker = zone.projectile_states[0, row].shooter if is_shot else zone.relations[row].summoner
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
    """The one behind its greatest threat, of those who are still here."""
    chief, most = NONE, -1.0
    for slot in range(zone.brain_states[victim].threat_count):
        threat = zone.threats[slot, victim]
        foe = _credited_row(zone, threat.handle, owner_id(zone, threat.handle))
        if foe != NONE and threat.amount > most:
            chief, most = foe, threat.amount
    return chief
