"""Events about players.

The player's rules and the zone's triggers handle each event immediately, so that a crowd's events
cannot overflow a queue.
"""

from ai.actions.items.trade import validate_trade
from ai.actions.social.interaction import end_conversation
from ai.brains.rules import try_rules
from ai.brains.think_loop import think_now
from ai.core.event_delivery import offer_event
from ai.core.scratch import TraceType, begin_think, trace
from ai.core.zone import AiZone
from ai.players.dialogues import is_conversation_valid, open_dialogue
from world.core.constants import NONE
from world.entities.handles import kind_of, last_handle, row_even_if_dead
from world.entities.role_lists import CONTROLLERS, PLAYERS
from world.events.event_queue import anyone_listens_for, clear_events, listens_for, raise_event
from world.events.event_types import KILLED
from world.events.player_events import TALK
from world.gameplay.contributions import gather_credited
from world.gameplay.spellbook import abilities_can_change, report_ability_changes
from world.jit import compiled, kernel
from world.movement.spatial_grid import release_results
from world.state.records.spawning import PendingDeath

MAX_ROUNDS = 4  # of player events that cause further ones, in a step; the rest wait for the next


@kernel
def update_players(zone: AiZone) -> None:
    for _ in range(MAX_ROUNDS):
        deliver_player_events(zone)
    for place in range(zone.list_lengths[PLAYERS]):
        row = zone.lists[PLAYERS, place]
        if zone.trades[row].partner:
            validate_trade(zone, row)
        if not is_conversation_valid(zone, row):
            end_conversation(zone, row)
    if abilities_can_change(zone):
        report_ability_changes(zone)


@kernel
def deliver_player_events(zone: AiZone) -> None:
    clock, count = zone.clock, zone.clock.player_event_count
    for index in range(count):
        queued = zone.player_events[index]
        row = row_even_if_dead(zone, queued.player)
        if row != NONE and queued.event == TALK:
            open_dialogue(zone, row, int(queued.detail), queued.which)
        elif row != NONE:
            raise_player_event(zone, row, queued.event, queued.which, queued.detail)
    clock.player_event_count -= count
    for index in range(clock.player_event_count):
        zone.player_events[index] = zone.player_events[count + index]


@kernel
def raise_player_event(zone: AiZone, row: int, event: int, which: int, detail: float) -> None:
    """Deliver an event to the player's own rules, and then to the zone's triggers."""
    raise_in_player(zone, row, event, which, detail)
    raise_in_triggers(zone, event, which, last_handle(zone, row), detail)


@kernel
def raise_in_player(zone: AiZone, row: int, event: int, which: int, detail: float) -> None:
    if listens_for(zone, row, event):
        _run_player_rules(zone, row, event, which, detail)


@kernel
def raise_in_triggers(zone: AiZone, event: int, which: int, source: int, detail: float) -> None:
    if anyone_listens_for(zone, event):
        for place in range(zone.list_lengths[CONTROLLERS]):
            if offer_event(zone, zone.lists[CONTROLLERS, place], event, which, source, detail):
                think_now(zone, zone.lists[CONTROLLERS, place])


@compiled
def credit_kill(zone: AiZone, death: PendingDeath) -> None:
    """Raise `killed` for each player who earned a kill, or shares it."""
    killer = row_even_if_dead(zone, death.earner or death.killer)
    if killer == NONE or killer == death.row or not anyone_listens_for(zone, KILLED):
        return
    grid, first = zone.grid, gather_credited(zone, death.row, killer)  # a rule may change parties
    for index in range(first, grid.result_count.count):
        name = kind_of(zone, death.row).name
        raise_player_event(zone, grid.gathered[index], KILLED, name, float(death.handle))
    release_results(zone, first)


@compiled
def _run_player_rules(zone: AiZone, row: int, event: int, which: int, detail: float) -> None:
    """Run a player's rules for an event. A dead player runs only the rules that name the event."""
    brain_state, handle = zone.brain_states[row], last_handle(zone, row)
    if zone.entities[row].handle:
        raise_event(zone, row, event, which, handle, detail)
        think_now(zone, row)
        return
    clear_events(zone, row)
    raise_event(zone, row, event, which, handle, detail)
    begin_think(zone.scratch, row)
    trace(zone.scratch, row, TraceType.THINK, brain_state.state, 0.0)
    try_rules(zone, row, event)
