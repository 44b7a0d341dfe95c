"""Who is in the zone: berths fill, players come and go, and the fallen are buried."""

from ai.actions.talking import end_conversation
from ai.brains.mourning import killer_listens, react_to_deaths
from ai.brains.thinking import run_death_rules, start_new_brains
from ai.placing import place_at_home, place_at_random, place_near, restore_spawn_facing
from ai.players.attending import (
    MAX_ROUNDS,
    credit_kill,
    deliver_player_events,
    raise_in_triggers,
    raise_player_event,
)
from ai.players.borders import leave_regions, process_border_crossings, sweep_path
from ai.squads.mustering import init_squad, report_member_death
from ai.zone import AiZone
from world.catalog import NEVER, NONE
from world.combat import regenerate_health, tick_effects
from world.compiled import compiled, kernel
from world.entities import NOBODY, extras_of, is_player, kind_of
from world.events import ANY, DIED, JOINED, LEFT_GAME, REVIVED
from world.items import create_items, item_def
from world.legs import MOMENT
from world.lists import SUMMONS
from world.lives import begin_life, create_entity, destroy_entity, die, dismiss_summons
from world.loot import drop_inventory
from world.memory import fire_timers
from world.neighbours import rebuild_grid
from world.records import PendingDeath
from world.roles import Role
from world.singles import room_for_instances
from world.squads import squad_of
from world.stats import regenerate_variables
from world.tidings import add_player_event
from world.trades import end_trade


@kernel
def run_timers(zone: AiZone) -> None:
    zone.clock.broadcast_work = zone.clock.relay_work = zone.clock.repeat_answers = 0
    respawn_due(zone)
    due = zone.clock.tick + MOMENT
    for row in range(zone.clock.rows_used):
        if zone.alarm_at[row] <= due:
            _fire_timers(zone, row)
    regenerate_health(zone)
    if zone.catalog.settings.has_regen:
        regenerate_variables(zone)
    if len(zone.sweeps):
        process_border_crossings(zone)


@kernel
def respawn_due(zone: AiZone) -> None:
    for spawn_slot in range(len(zone.spawn_slots)):
        if zone.spawn_slots[spawn_slot].due_at <= zone.clock.tick:
            _spawn_in_slot(zone, spawn_slot)


@kernel
def spawn_controller(zone: AiZone, kind: int) -> None:
    row = create_entity(zone, kind, NONE)
    place_at_home(zone, row, kind_of(zone, row).x, kind_of(zone, row).y)


@kernel
def remove_dead(zone: AiZone) -> None:
    """Those whom a death kills in turn are buried a tick later, so no chain holds up the step."""
    clock, count, has_listeners = zone.clock, zone.clock.pending_death_count, False
    for index in range(count):
        pending_deaths = zone.pending_deaths[index]
        row, entity = pending_deaths.row, zone.entities[pending_deaths.row]
        if entity.id != pending_deaths.id:
            continue  # it has left since
        dismiss_summons(zone, row)
        events_before = clock.events_held - zone.brain_states[row].event_count
        if pending_deaths.died:
            zone.deaths[entity.kind] += 1
            run_death_rules(zone, row, pending_deaths.killer)
            _raise_death_events(zone, pending_deaths)
        if is_player(zone, row):
            continue
        has_raised_events = clock.events_held - zone.brain_states[row].event_count > events_before
        if has_raised_events or killer_listens(zone, pending_deaths):
            has_listeners = True
        else:
            _remove_body(zone, row)
    if has_listeners:
        _remove_after_death_events(zone, count)
    clock.pending_death_count -= count
    for index in range(clock.pending_death_count):
        zone.pending_deaths[index] = zone.pending_deaths[count + index]


@kernel
def update_positions(zone: AiZone) -> None:
    """Bring positions, and their index, to the end of the step. Doing it twice is harmless."""
    rebuild_grid(zone)


@kernel
def add_player(zone: AiZone, character: int, kind: int, name: int) -> int:
    """Returns the player's row. The caller has checked that there is room."""
    row = create_entity(zone, kind, NONE)
    zone.entities[row].id, zone.relations[row].name = character, name
    place_at_entry(zone, row)
    return row


@kernel
def raise_join_events(zone: AiZone, row: int, is_transfer: bool) -> None:
    """Once the player has its place and all that it brings, and before its first command."""
    start_new_brains(zone)
    if not is_transfer:
        raise_player_event(zone, row, JOINED, ANY, 0.0)


@kernel
def raise_leave_events(zone: AiZone, row: int, is_transfer: bool) -> None:
    """The rules have all their say, before anything of the player's is saved."""
    if len(zone.sweeps) and not is_transfer:
        sweep_path(zone, row, True)
    for _ in range(MAX_ROUNDS):  # it may have killed, or died, since the last burial
        deliver_player_events(zone)
        remove_dead(zone)
    leave_regions(zone, row)
    if not is_transfer:
        raise_player_event(zone, row, LEFT_GAME, ANY, 0.0)
    deliver_player_events(zone)


@kernel
def despawn(zone: AiZone, row: int) -> None:
    end_trade(zone, row)
    end_conversation(zone, row)
    dismiss_summons(zone, row)
    destroy_entity(zone, row)


@kernel
def remove_player(zone: AiZone, row: int) -> None:
    """They are gone at once, so that a player who comes straight back finds room for them."""
    player = zone.entities[row].id
    for place in range(zone.list_lengths[SUMMONS] - 1 if zone.entities[row].bonded else -1, -1, -1):
        summon = zone.lists[SUMMONS, place]
        if zone.relations[summon].owner == player and zone.entities[summon].handle:
            despawn(zone, summon)
    despawn(zone, row)


@compiled
def _remove_after_death_events(zone: AiZone, count: int) -> None:
    react_to_deaths(zone)
    for index in range(count):
        pending_deaths = zone.pending_deaths[index]
        if zone.entities[pending_deaths.row].id == pending_deaths.id and not is_player(
            zone, pending_deaths.row
        ):
            _remove_body(zone, pending_deaths.row)


@compiled
def _remove_body(zone: AiZone, row: int) -> None:
    if (
        zone.entities[row].role == Role.MOB
        and zone.entities[row].spawn_slot == NONE
        and zone.relations[row].owner
    ):
        drop_inventory(zone, row)
    destroy_entity(zone, row)


@compiled
def _raise_death_events(zone: AiZone, pending_deaths: PendingDeath) -> None:
    name, killer = kind_of(zone, pending_deaths.row).name, float(pending_deaths.killer)
    if is_player(zone, pending_deaths.row):
        raise_player_event(zone, pending_deaths.row, DIED, name, killer)
    else:
        raise_in_triggers(zone, DIED, name, pending_deaths.handle, killer)
    credit_kill(zone, pending_deaths)
    if len(zone.member_states):
        report_member_death(zone, pending_deaths.row, pending_deaths.handle, pending_deaths.killer)


@compiled
def _fire_timers(zone: AiZone, row: int) -> None:
    zone.alarm_at[row] = zone.relations[row].due_at
    if zone.relations[row].due_at > zone.clock.tick:
        fire_timers(zone, row)
        tick_effects(zone, row)
    elif is_player(zone, row):
        begin_life(zone, row)
        place_at_entry(zone, row)
        start_new_brains(zone)  # so that its rules hear of the regions that it has come into
        add_player_event(zone, row, REVIVED, ANY, 0.0)
    else:
        die(zone, row, NOBODY, False)


@compiled
def place_at_entry(zone: AiZone, row: int) -> None:
    settings = zone.catalog.settings
    if settings.entry_anywhere:  # on the largest part only, so that nobody starts walled in
        place_at_random(zone, row, True)
    else:
        place_near(zone, row, settings.entry_x, settings.entry_y, 0.0)


@compiled
def _spawn_in_slot(zone: AiZone, spawn_slot: int) -> None:
    zone.spawn_slots[spawn_slot].due_at = NEVER
    spawn = zone.catalog.spawns[zone.spawn_slots[spawn_slot].spawn]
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
        squadron = zone.squad_states[0, squad]
        place_near(zone, row, squadron.base_x, squadron.base_y, extras_of(zone, squad).spacing)
    elif spawn.anywhere:
        place_at_random(zone, row, False)
    else:
        place_near(zone, row, spawn.x, spawn.y, spawn.spread)
    if squad == row:
        init_squad(zone, row)
    restore_spawn_facing(zone, row, True)
