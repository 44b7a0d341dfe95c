"""Telling the clients that ask for it when their abilities are ready.

Changes are found by comparing, so the clients that do not ask cost nothing.
"""

from collections.abc import Iterator

import numpy as np

from server.step.zone import RunningZone


class Cooldowns:
    def __init__(self) -> None:
        self._told: dict[int, list[int] | None] = {}  # by character

    def follow(self, character: int, is_wanted: bool) -> None:
        if is_wanted:
            self._told[character] = None
        else:
            self._told.pop(character, None)

    def is_following(self, character: int) -> bool:
        return character in self._told

    def tell_again(self, character: int) -> None:
        self.follow(character, self.is_following(character))

    def changes(self, zone: RunningZone) -> Iterator[tuple[int, dict[str, object]]]:
        """After a step: each character whose have changed, with what it is to be told."""
        if not self._told:
            return
        rows = [zone.players[character].row for character in self._told]
        eating = zone.tables.fighters["can_eat_at"][rows]
        columns = np.vstack([eating, np.asarray(zone.tables.ready_at)[:, rows]]).T.tolist()
        for character, row, ticks in zip(self._told, rows, columns, strict=True):
            if ticks != self._told[character]:
                self._told[character] = ticks
                abilities = dict(zip(zone.kind_of(row).stats.abilities, ticks[1:], strict=False))
                yield character, {"abilities": abilities, "eating": ticks[0]}
