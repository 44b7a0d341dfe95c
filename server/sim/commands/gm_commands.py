"""GM commands: what an operator or a designer does to a zone from outside the game."""

from ai.core.zone import AiZone
from ai.movement.placement import place_near, teleport_near
from world.agents.task_queue import suspend_task
from world.core.constants import NONE
from world.core.outcomes import Outcome
from world.core.roles import Role
from world.entities.handles import row_of
from world.gameplay.inventory import create_items, item_def
from world.gameplay.item_instances import room_for_instances
from world.gameplay.lifecycle import create_entity, expire_at
from world.gameplay.piles import WORLD, check_drop, make_room_for_drop
from world.jit import kernel


@kernel
def gm_teleport(zone: AiZone, handle: int, x: float, y: float) -> int:
    """Move a body or a pile as the `teleport` action would. Its home does not move."""
    row = row_of(zone, handle)
    if row == NONE or zone.entities[row].role >= Role.PROJECTILE:
        return Outcome.NO_TARGET
    suspend_task(zone, row)
    teleport_near(zone, row, x, y)
    zone.act_at[row] = 0.0
    return Outcome.DONE


@kernel
def gm_spawn_pile(zone: AiZone, name: int, count: int, x: float, y: float) -> int:
    """Create a pile of items, as if someone had dropped it there."""
    item = item_def(zone, name)
    is_full = check_drop(zone, WORLD) != Outcome.RUNNING
    if is_full or (item.single and (count > 1 or room_for_instances(zone) < 1)):
        return Outcome.NO_ROOM
    make_room_for_drop(zone, WORLD)
    pile = create_entity(zone, item.pile, NONE)
    place_near(zone, pile, x, y, 0.0)
    create_items(zone, pile, name, count, 0)
    zone.entities[pile].health = zone.entities[pile].max_health = count
    expire_at(zone, pile, zone.clock.tick + item.lasts_ticks)
    return Outcome.DONE
