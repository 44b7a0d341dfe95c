"""Actions that spawn and despawn mobs."""

import math

from ai.core.subjects import subject_position, subject_row
from ai.core.vocabulary import WordFlag, action
from ai.core.zone import AiZone
from ai.movement.placement import place_near
from ai.squads.spawning import count_free_squads, find_free_squad, spawn_squad
from world.core.constants import NEVER, NONE
from world.core.outcomes import Outcome
from world.core.roles import Role
from world.core.values import ValueType
from world.entities.handles import NOBODY, last_handle, row_of
from world.entities.role_lists import SUMMONS
from world.gameplay.kill_credit import owner_id
from world.gameplay.lifecycle import create_entity, die, expire_at
from world.gameplay.threat import add_threat
from world.jit import compiled, kernel
from world.state.records.brains import Task

_PARAMETERS: dict[str, ValueType | tuple[ValueType, str]] = {
    "mob": ValueType.KIND,
    "count": (ValueType.AMOUNT, "1"),
    "at": (ValueType.PLACE, "self"),
    "spread": (ValueType.AMOUNT, "2"),
    "seconds": (ValueType.AMOUNT, "0"),
}


@action(WordFlag.INSTANT | WordFlag.NEEDS_BODY, **_PARAMETERS)
def summon(zone: AiZone, row: int, task: Task) -> int:
    """Spawn mobs as `spawn` does, but as this mob's minions.

    They are its allies, get a `called` event against its target, and vanish when it resets or dies.
    """
    return _spawn_mobs(zone, row, task, last_handle(zone, row))


@action(WordFlag.INSTANT, **_PARAMETERS)
def spawn(zone: AiZone, row: int, task: Task) -> int:
    """Create `count` mobs, or `count` squads with their members, within `spread` of a place.

    If `seconds` is above 0, they vanish after that time.
    """
    if find_free_squad(zone, task.choice) != NONE:
        return _spawn_squads(zone, row, task)
    return _spawn_mobs(zone, row, task, NOBODY)


@compiled
def _spawn_squads(zone: AiZone, row: int, task: Task) -> int:
    x, y = subject_position(zone, row, task.subject)
    if math.isinf(x):
        return Outcome.NO_TARGET.value
    if int(task.amount) > count_free_squads(zone, task.choice):
        return Outcome.NO_ROOM.value
    for _ in range(int(task.amount)):
        spawn_squad(zone, find_free_squad(zone, task.choice), x, y, task.x, _end_of(zone, task.y))
    return Outcome.DONE.value


@compiled
def _end_of(zone: AiZone, seconds: float) -> int:
    ticks = math.ceil(seconds * zone.catalog.settings.tick_rate - 1e-9)
    return zone.clock.tick + ticks if seconds else NEVER


@kernel
def _spawn_mobs(zone: AiZone, row: int, task: Task, summoner: int) -> int:
    count, spread, seconds = int(task.amount), task.x, task.y
    kind, (x, y) = _find_mob_kind(zone, task.choice), subject_position(zone, row, task.subject)
    if math.isinf(x):
        return Outcome.NO_TARGET
    room = zone.catalog.settings.max_summons - zone.list_lengths[SUMMONS]
    if kind == NONE or count > room:
        return Outcome.NO_ROOM
    for _ in range(count):
        spawned = create_entity(zone, kind, NONE)
        place_near(zone, spawned, x, y, spread)
        if seconds:
            expire_at(zone, spawned, _end_of(zone, seconds))
        if summoner:
            zone.relations[spawned].summoner, zone.relations[spawned].owner = (
                summoner,
                owner_id(zone, summoner),
            )
            zone.entities[spawned].bonded = zone.entities[row].bonded = True
            if row_of(zone, zone.brain_states[row].target) != NONE:
                add_threat(zone, spawned, zone.brain_states[row].target, 0.0)
    return Outcome.DONE


@compiled
def _find_mob_kind(zone: AiZone, name: int) -> int:
    """Return the index of the mob kind with that name.

    Returns NONE if there is no such kind, or if the zone has no nav data for a body of its size.
    """
    for index in range(len(zone.catalog.kinds)):
        kind = zone.catalog.kinds[index]
        if kind.name == name and kind.role == Role.MOB:
            return NONE if kind.nav == NONE else index
    return NONE


@action(WordFlag.INSTANT, entity=(ValueType.ENTITY, "self"))
def despawn(zone: AiZone, row: int, task: Task) -> Outcome:
    """Remove a mob, a pile or a projectile, with no death and no loot.

    Its spawn's `respawn` still applies.
    """
    other = subject_row(zone, row, task.subject)
    role = Role.PLAYER.value if other == NONE else zone.entities[other].role
    if role == Role.MOB or role == Role.PILE or role == Role.PROJECTILE:
        die(zone, other, NOBODY, False)
    return Outcome.DONE
