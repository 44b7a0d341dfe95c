"""Spawning and respawning: fills the spawn slots that are due, and places new entities."""

from ai.core.zone import AiZone
from ai.movement.placement import place_at_home, place_at_random, place_near, restore_spawn_facing
from ai.squads.leadership import init_squad
from server.sim.lifecycle.arrivals import place_arrival
from world.core.constants import NEVER, NONE
from world.core.roles import Role
from world.entities.handles import extras_of, kind_of
from world.entities.squad_membership import squad_of
from world.gameplay.inventory import create_items, item_def
from world.gameplay.item_instances import room_for_instances
from world.gameplay.lifecycle import create_entity
from world.jit import compiled, kernel


@kernel
def respawn_due(zone: AiZone) -> None:
    for spawn_slot in range(len(zone.spawn_slots)):
        if zone.spawn_slots[spawn_slot].due_at <= zone.clock.tick:
            _spawn_in_slot(zone, spawn_slot)


@kernel
def spawn_controller(zone: AiZone, kind: int) -> None:
    row = create_entity(zone, kind, NONE)
    place_at_home(zone, row, kind_of(zone, row).x, kind_of(zone, row).y)


@compiled
def place_at_entry(zone: AiZone, row: int) -> None:
    settings = zone.catalog.settings
    if settings.entry_anywhere:  # only on the largest connected area, so nobody starts walled in
        place_at_random(zone, row, True)
    else:
        place_arrival(zone, row, settings.entry_x, settings.entry_y)


@compiled
def _spawn_in_slot(zone: AiZone, spawn_slot: int) -> None:
    zone.spawn_slots[spawn_slot].due_at = NEVER
    spawn = zone.catalog.spawns[zone.spawn_slots[spawn_slot].spawn]
    if spawn.is_reserved:
        return
    kind = zone.catalog.kinds[spawn.kind]
    if kind.role == Role.PILE and item_def(zone, kind.name).single and room_for_instances(zone) < 1:
        zone.spawn_slots[spawn_slot].due_at = zone.clock.tick + zone.catalog.settings.tick_rate
        return
    row = create_entity(zone, spawn.kind, spawn_slot)
    if zone.entities[row].role == Role.PILE:
        create_items(zone, row, kind_of(zone, row).name, 1, 0)
        zone.dirty[row] = 0
    if len(zone.grid.occupants):
        zone.grid.occupants[spawn_slot] = row
    squad = squad_of(zone, row)
    if squad != NONE and squad != row:
        squad_state = zone.squad_states[0, squad]
        place_near(
            zone, row, squad_state.base_x, squad_state.base_y, extras_of(zone, squad).spacing
        )
    elif spawn.anywhere:
        place_at_random(zone, row, False)
    else:
        place_near(zone, row, spawn.x, spawn.y, spawn.spread)
    if squad == row:
        init_squad(zone, row)
    restore_spawn_facing(zone, row, True)
