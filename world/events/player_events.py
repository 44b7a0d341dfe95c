"""Events about a player that arise in the middle of an action, where no rule can run.

They wait in one queue for the whole zone, and `ai.players.events` dispatches them in the same step.
While the queue is long, actions that could fill it at will are refused. The remaining capacity is
reserved for loot.
"""

from world.entities.handles import is_player, last_handle
from world.events.event_queue import anyone_listens_for
from world.jit import compiled
from world.state.zone import PLAYER_EVENTS_PER_ROW, Zone

TALK = 0  # in place of an event: open the dialogue `which` with the speaker in `detail`


@compiled
def has_room_for_player_events(zone: Zone) -> bool:
    return zone.clock.player_event_count < len(zone.player_events) - PLAYER_EVENTS_PER_ROW * len(
        zone.entities
    )


@compiled
def add_player_event(zone: Zone, row: int, event: int, which: int, detail: float) -> None:
    if not is_player(zone, row) or not (event == TALK or anyone_listens_for(zone, event)):
        return
    if zone.clock.player_event_count == len(zone.player_events):
        zone.counters.events_dropped += 1
        return
    queued = zone.player_events[zone.clock.player_event_count]
    queued.event, queued.which, queued.detail = event, which, detail
    queued.player = last_handle(zone, row)
    zone.clock.player_event_count += 1
