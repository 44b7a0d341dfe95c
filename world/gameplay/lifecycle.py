"""Creating, killing, resetting and destroying entities.

An entity that dies or despawns is deactivated at once, and can no longer act or be acted on. It
keeps its row until it is removed at the end of the step, after its last rules and the triggers have
run.
"""

from world.agents.task_queue import clear_tasks
from world.agents.timers import clear_timers
from world.agents.variables import clear_variables
from world.core.constants import NEVER, NONE
from world.core.roles import Role
from world.entities.dirty_flags import mark_dirty, mark_dirty_by_kind
from world.entities.handles import NOBODY, is_player, kind_of, last_handle, renew_handle
from world.entities.role_lists import (
    CONTROLLERS,
    PILES,
    PLAYERS,
    PROJECTILES,
    SUMMONS,
    add_to_list,
    remove_from_list,
)
from world.events.event_queue import clear_events, drop_events
from world.events.event_types import COMBAT_EVENTS
from world.events.outbox import PrivateChange, mark_changed
from world.gameplay.effects import clear_effects
from world.gameplay.inventory import destroy_inventory, give_starting_items
from world.gameplay.parties import leave_party
from world.gameplay.stats import clear_stat_gains, end_forced_move, refresh_stats
from world.gameplay.threat import clear_threat
from world.jit import RowZeroer, compiled, kernel
from world.state.zone import TABLES, ZEROED, Zone

_zero_row = RowZeroer(tuple(name for name, spec in TABLES.items() if spec.reset is ZEROED))


@kernel
def create_entity(zone: Zone, kind: int, spawn_slot: int) -> int:
    """Create a living entity, and return its row.

    The caller sets its position, and a player's id.
    """
    clock = zone.clock
    if clock.free_count:
        clock.free_count -= 1
        row = zone.free_rows[clock.free_count]
    else:
        row = clock.rows_used
        clock.rows_used += 1
    entity, relations = zone.entities[row], zone.relations[row]
    entity.kind, entity.spawn_slot, entity.role = kind, spawn_slot, zone.catalog.kinds[kind].role
    entity.bonded, relations.name, relations.summoner = (
        False,
        zone.catalog.kinds[kind].label,
        NOBODY,
    )
    relations.leader, relations.next_member, relations.regions, relations.owner = NONE, row, 0, 0
    relations.has_remote_members = relations.has_remote_leader = False
    relations.dropper = relations.ignored = relations.chosen_class = relations.release_at = 0
    relations.migration = 0
    relations.loot_turn = clock.loot_turns  # a newcomer's turn comes last
    mark_dirty_by_kind(zone, row)
    if spawn_slot == NONE:
        add_to_list(zone, _list_of(zone, row), row)
    else:
        zone.spawn_slots[spawn_slot].is_empty = False
    zone.counters.mobs += entity.role == Role.MOB
    clear_variables(zone, row, True)
    clear_stat_gains(zone, row)
    zone.memories[row].timer_count = zone.fighters[row].ability_change_count = 0
    give_starting_items(zone, row)
    begin_life(zone, row)
    if entity.role != Role.PLAYER and entity.role != Role.CONTROLLER:
        entity.id = 2 * entity.handle
    return row


@kernel
def begin_life(zone: Zone, row: int) -> None:
    """Give a new or revived entity a new handle, full health, and a brain that is due to start."""
    entity, kind, fighter = zone.entities[row], kind_of(zone, row), zone.fighters[row]
    renew_handle(zone, row)
    _zero_row(zone, row)
    entity.speed, entity.rolls, fighter.can_eat_at = kind.speed, 0, 0
    entity.pace, fighter.contribution_count = 1.0, 0
    mark_changed(zone, row, PrivateChange.SPEED)
    refresh_stats(zone, row)
    entity.health = entity.max_health
    entity.last_combat_tick = fighter.struck_at = -NEVER
    memory = zone.memories[row]
    memory.fact_count = memory.switch_count = zone.brain_states[row].waypoint = 0
    memory.events_lost = 0
    memory.health_seen, zone.relations[row].due_at = 100.0, NEVER
    zone.alarm_at[row] = zone.clock.tick if memory.timer_count else NEVER
    _stop_thinking(zone, row)
    if len(zone.plans):  # keep the serial, so that no old plan assignment is taken for a new one
        zone.plans[0, row].goal = zone.plans[0, row].step_count = 0
    if kind.brain != NONE:
        zone.newborn[zone.clock.newborn_count] = row
        zone.clock.newborn_count += 1


@kernel
def die(zone: Zone, row: int, killer: int, died: bool) -> None:
    """Kill an entity, or despawn it if `died` is False. A dead player stays until it revives."""
    entity = zone.entities[row]
    if not entity.handle:
        return
    death = zone.pending_deaths[zone.clock.pending_death_count]
    death.row, death.handle, death.killer, death.died = row, entity.handle, killer, died
    death.id, death.earner = entity.id, NOBODY
    zone.clock.pending_death_count += 1
    mark_dirty(zone, row)  # it may not be removed until the next tick
    _deactivate(zone, row)
    if is_player(zone, row):
        expire_at(zone, row, zone.clock.tick + kind_of(zone, row).revival_ticks)


@kernel
def start_dead(zone: Zone, row: int, until: int) -> None:
    """Make dead a player who died before it entered the zone, without raising the death again."""
    _deactivate(zone, row)
    expire_at(zone, row, until)


@compiled
def expire_at(zone: Zone, row: int, tick: int) -> None:
    """Set the tick at which a dead player revives, or a summon or a pile despawns."""
    zone.relations[row].due_at = tick
    zone.alarm_at[row] = min(zone.alarm_at[row], float(tick))


@kernel
def destroy_entity(zone: Zone, row: int) -> None:
    """Remove an entity and free its row. Start its spawn slot's respawn timer, if it has one."""
    entity = zone.entities[row]
    _deactivate(zone, row)
    _stop_thinking(zone, row)
    leave_party(zone, row)
    if entity.spawn_slot == NONE:
        remove_from_list(zone, _list_of(zone, row), row)
    else:
        spawn_slot = zone.spawn_slots[entity.spawn_slot]
        spawn_slot.is_empty = True
        spawn_slot.due_at = min(
            zone.clock.tick + zone.catalog.spawns[spawn_slot.spawn].respawn_ticks, NEVER
        )
    zone.counters.mobs -= entity.role == Role.MOB
    entity.id = zone.dirty[row] = 0
    destroy_inventory(zone, row)
    for slot in range(len(zone.invitations)):
        if zone.invitations[slot, row].until:  # a needless write would page the table in
            zone.invitations[slot, row].until = 0
    zone.free_rows[zone.clock.free_count] = row
    zone.clock.free_count += 1


@kernel
def reset_encounter(zone: Zone, row: int) -> None:
    """Clear a fight's threat, effects, timers, areas and summons, and a mob's variables."""
    clear_threat(zone, row)
    zone.fighters[row].contribution_count = 0
    drop_events(zone, row, COMBAT_EVENTS, 0)
    clear_effects(zone, row)
    if not is_player(zone, row):
        clear_variables(zone, row, False)
        zone.fighters[row].ability_change_count = 0
        # Gains may hold its traits.
        if not zone.catalog.species[zone.entities[row].kind].trait_count:
            clear_stat_gains(zone, row)
        refresh_stats(zone, row)
    clear_timers(zone, row)
    dismiss_summons(zone, row)
    for index in range(zone.clock.ground_area_count):
        if zone.ground_areas[index].source == last_handle(zone, row):
            zone.ground_areas[index].ends_at = zone.clock.tick


@kernel
def dismiss_summons(zone: Zone, row: int) -> None:
    if zone.entities[row].bonded:
        for place in range(zone.list_lengths[SUMMONS]):
            summon = zone.lists[SUMMONS, place]
            if zone.relations[summon].summoner == last_handle(zone, row):
                die(zone, summon, NOBODY, False)


@kernel
def restore_to_list(zone: Zone, row: int) -> None:
    """Put an entity that has no spawn slot back in its role's list, when the lists are rebuilt."""
    add_to_list(zone, _list_of(zone, row), row)


@compiled
def _list_of(zone: Zone, row: int) -> int:
    role = zone.entities[row].role
    if role == Role.PLAYER:
        return PLAYERS
    if role == Role.PROJECTILE:
        return PROJECTILES
    return SUMMONS if role == Role.MOB else PILES if role == Role.PILE else CONTROLLERS


@compiled
def _deactivate(zone: Zone, row: int) -> None:
    if zone.fighters[row].forced_until:
        end_forced_move(zone, row)
    clear_tasks(zone, row)
    clear_effects(zone, row)
    zone.entities[row].handle, zone.entities[row].health = NOBODY, 0.0
    if is_player(zone, row):  # keep the `keep` timers, or dying would reset every cooldown
        clear_timers(zone, row)
    else:
        zone.memories[row].timer_count = 0
    zone.think_at[row] = zone.relations[row].due_at = NEVER
    zone.act_at[row] = zone.alarm_at[row] = NEVER


@compiled
def _stop_thinking(zone: Zone, row: int) -> None:
    brain = zone.brain_states[row]
    brain.state, brain.listens, brain.spent_rules = NONE, 0, 0
    clear_events(zone, row)
    clear_threat(zone, row)
    zone.think_at[row], zone.relations[row].enemy_count = NEVER, 0
    zone.act_at[row] = NEVER
