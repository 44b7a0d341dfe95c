"""Undoes what a migration has done to a player."""

from typing import Any

from numpy.typing import NDArray

from ai.core.zone import AiZone
from world.state.zone import TABLES

# The tables in which a migration's actions change the player's row, apart from those of items.
_TABLES = (
    *("fighters", "memories", "variables", "bases", "timers", "facts"),
    *("active_effects", "ability_changes", "lockouts"),
)


class Savepoint:
    """A copy of a player's state, without its items. Those are in pools that the zone shares."""

    def __init__(self, zone: AiZone, row: int) -> None:
        self._zone, self._row = zone, row
        self._cells = [(each, each.copy()) for each in map(self._cells_in, _TABLES)]
        self._health = float(zone.entities[row].health)
        self._outbound_events = int(zone.outbox.size.count)

    def roll_back(self) -> None:
        """The caller then refreshes the player's stats."""
        for cells, saved in self._cells:
            cells[...] = saved
        self._zone.entities[self._row].health = self._health
        self._zone.outbox.size.count = self._outbound_events

    def _cells_in(self, table: str) -> NDArray[Any]:
        return TABLES[table].of(self._zone)[..., self._row : self._row + 1]
