"""Mobs that are told of a death think before the burial, while its victim can be asked about."""

from ai.brains.thinking import think_now
from ai.senses.dozing import defer_dormant_think
from ai.zone import AiZone
from world.catalog import NONE
from world.compiled import compiled, kernel
from world.entities import is_player, row_even_if_dead, row_of
from world.events import KILL, EventStatus, listens_for
from world.records import PendingDeath


@compiled
def killer_listens(zone: AiZone, pending_deaths: PendingDeath) -> bool:
    killer = row_of(zone, pending_deaths.killer)
    return killer != NONE and listens_for(zone, killer, KILL)


@kernel
def react_to_deaths(zone: AiZone) -> None:
    """A think marks all of a mob's events as seen, so one that heard of a crowd thinks once."""
    for index in range(zone.clock.events_used):
        queued = zone.events[index]
        row = int(queued.owner)
        if row == NONE or queued.status != EventStatus.NEW or zone.think_at[row] > zone.clock.tick:
            continue
        if _is_pending_removal(zone, queued.source) and not defer_dormant_think(zone, row):
            think_now(zone, row)


@compiled
def _is_pending_removal(zone: AiZone, handle: int) -> bool:
    row = row_even_if_dead(zone, handle)
    return row != NONE and not zone.entities[row].handle and not is_player(zone, row)
