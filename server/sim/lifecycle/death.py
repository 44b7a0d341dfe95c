"""TODO."""

from ai.brains.think_loop import killer_listens, react_to_deaths, run_death_rules
from ai.core.zone import AiZone
from ai.players.events import credit_kill, raise_in_triggers, raise_player_event
from ai.squads.leadership import report_member_death
from world.core.constants import NONE
from world.core.roles import Role
from world.entities.handles import is_player, kind_of
from world.events.event_types import DIED
from world.gameplay.lifecycle import destroy_entity, dismiss_summons
from world.gameplay.loot import drop_inventory
from world.jit import compiled, kernel
from world.state.records.spawning import PendingDeath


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
