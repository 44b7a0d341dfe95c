"""The timer phase of a step: respawns, timers, effects, revivals, expiry and regeneration."""

from ai.brains.think_loop import start_new_brains
from ai.core.zone import AiZone
from ai.players.region_crossings import process_border_crossings
from server.sim.lifecycle.spawning import place_at_entry, respawn_due
from world.agents.timers import fire_timers
from world.core.roles import Role
from world.core.ticks import MOMENT
from world.entities.handles import NOBODY, is_player
from world.events.event_types import ANY, REVIVED
from world.events.player_events import add_player_event
from world.gameplay.combat import regenerate_health
from world.gameplay.effect_ticks import tick_effects
from world.gameplay.lifecycle import begin_life, die
from world.gameplay.piles import tick_reservation
from world.gameplay.stats import regenerate_variables
from world.jit import compiled, kernel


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


@compiled
def _fire_timers(zone: AiZone, row: int) -> None:
    zone.alarm_at[row] = zone.relations[row].due_at
    if zone.relations[row].due_at > zone.clock.tick:
        fire_timers(zone, row)
        tick_effects(zone, row)
        if zone.entities[row].role == Role.PILE:
            tick_reservation(zone, row)
    elif is_player(zone, row):
        begin_life(zone, row)
        place_at_entry(zone, row)
        start_new_brains(zone)  # so that its rules get events for the regions that it is now in
        add_player_event(zone, row, REVIVED, ANY, 0.0)
    else:
        die(zone, row, NOBODY, False)
