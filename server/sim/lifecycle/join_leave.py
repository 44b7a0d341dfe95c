"""Adding players to a zone and removing them, with the events that their rules receive."""

from ai.actions.social.interaction import end_conversation
from ai.brains.think_loop import start_new_brains
from ai.core.zone import AiZone
from ai.players.events import MAX_ROUNDS, deliver_player_events, raise_player_event
from ai.players.region_crossings import leave_regions, sweep_path
from server.sim.data.inputs import Join
from server.sim.lifecycle.death import remove_dead
from server.sim.lifecycle.spawning import place_at_entry
from world.content.specs.world import WorldSpec
from world.core.constants import NONE
from world.entities.role_lists import SUMMONS
from world.events.event_types import ANY, JOINED, LEFT_GAME
from world.gameplay.lifecycle import create_entity, destroy_entity, dismiss_summons
from world.gameplay.trades import end_trade
from world.jit import kernel


@kernel
def add_player(zone: AiZone, character: int, kind: int, name: int) -> int:
    """Create a player at the entry and return its row. The caller has checked that there is
    room."""
    row = create_entity(zone, kind, NONE)
    zone.entities[row].id, zone.relations[row].name = character, name
    place_at_entry(zone, row)
    return row


@kernel
def raise_join_events(zone: AiZone, row: int, is_transfer: bool) -> None:
    """Start the player's brain and raise its join event. Call this once the player is placed and
    restored, and before its first command."""
    start_new_brains(zone)
    if not is_transfer:
        raise_player_event(zone, row, JOINED, ANY, 0.0)


@kernel
def raise_leave_events(zone: AiZone, row: int, is_transfer: bool) -> None:
    """Run every rule that reacts to the player's leaving. Call this before saving the player."""
    if len(zone.sweeps) and not is_transfer:
        sweep_path(zone, row, True)
    for _ in range(MAX_ROUNDS):  # it may have killed or died since the last `remove_dead`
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
    """Remove a player and its summons. The summons go at once, so that there is room for them if
    the player comes straight back."""
    player = zone.entities[row].id
    for index in range(zone.list_lengths[SUMMONS] - 1 if zone.entities[row].bonded else -1, -1, -1):
        summon = zone.lists[SUMMONS, index]
        if zone.relations[summon].owner == player and zone.entities[summon].handle:
            despawn(zone, summon)
    despawn(zone, row)


def class_of(join: Join, spec: WorldSpec) -> str:
    """Return the class that a joining character has chosen.

    A new character that names none gets the first. One from before the world had classes can still
    choose.
    """
    if join.saved is None:
        return join.class_name or next(iter(spec.classes), "")
    return join.saved.class_name or join.class_name
