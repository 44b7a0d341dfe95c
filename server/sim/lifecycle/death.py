"""The death phase of a step: death rules, death events, kill credit and removing bodies."""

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
    """Process the pending deaths, and remove the dead other than players.

    Deaths that these cause in turn wait for the next tick, so a chain cannot stall the step.
    """
    clock, count, has_listeners = zone.clock, zone.clock.pending_death_count, False
    for index in range(count):
        death = zone.pending_deaths[index]
        row, entity = death.row, zone.entities[death.row]
        if entity.id != death.id:
            continue  # it has left the zone since it died
        dismiss_summons(zone, row)
        events_before = clock.events_held - zone.brain_states[row].event_count
        if death.died:
            zone.deaths[entity.kind] += 1
            run_death_rules(zone, row, death.killer)
            _raise_death_events(zone, death)
        if is_player(zone, row):
            continue
        has_raised_events = clock.events_held - zone.brain_states[row].event_count > events_before
        if has_raised_events or killer_listens(zone, death):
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
        death = zone.pending_deaths[index]
        if zone.entities[death.row].id == death.id and not is_player(zone, death.row):
            _remove_body(zone, death.row)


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
def _raise_death_events(zone: AiZone, death: PendingDeath) -> None:
    name, killer = kind_of(zone, death.row).name, float(death.killer)
    if is_player(zone, death.row):
        raise_player_event(zone, death.row, DIED, name, killer)
    else:
        raise_in_triggers(zone, DIED, name, death.handle, killer)
    credit_kill(zone, death)
    if len(zone.member_states):
        report_member_death(zone, death.row, death.handle, death.killer)
