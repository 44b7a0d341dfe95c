"""TODO."""

from ai.brains.thinking import start_new_brains
from ai.players.borders import process_border_crossings
from ai.zone import AiZone
from server.step.population import place_at_entry, respawn_due
from world.combat import regenerate_health, tick_effects
from world.compiled import compiled, kernel
from world.core.ticks import MOMENT
from world.entities import NOBODY, is_player
from world.events import ANY, REVIVED
from world.lives import begin_life, die
from world.memory import fire_timers
from world.stats import regenerate_variables
from world.tidings import add_player_event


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
    elif is_player(zone, row):
        begin_life(zone, row)
        place_at_entry(zone, row)
        start_new_brains(zone)  # so that its rules hear of the regions that it has come into
        add_player_event(zone, row, REVIVED, ANY, 0.0)
    else:
        die(zone, row, NOBODY, False)
