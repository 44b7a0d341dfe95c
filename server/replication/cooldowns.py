"""Tells subscribed clients when their abilities will be ready.

Changes are found by comparing with what was last sent, so other clients cost nothing.
"""

from collections.abc import Iterator

import numpy as np

from server.sim.queries.private_state import get_abilities
from server.sim.zone.instance import ZoneInstance


class CooldownTracker:
    def __init__(self) -> None:
        self._sent: dict[int, list[int] | None] = {}  # by character

    def set_subscribed(self, character: int, is_wanted: bool) -> None:
        if is_wanted:
            self._sent[character] = None
        else:
            self._sent.pop(character, None)

    def is_subscribed(self, character: int) -> bool:
        return character in self._sent

    def resend(self, character: int) -> None:
        self.set_subscribed(character, self.is_subscribed(character))

    def changes(self, zone: ZoneInstance) -> Iterator[tuple[int, dict[str, object]]]:
        """After a step, yield each character whose cooldowns changed, with the message to send
        it."""
        if not self._sent:
            return
        rows = [zone.players[character].row for character in self._sent]
        eating, known = (
            zone.tables.fighters[name][rows] for name in ("can_eat_at", "known_abilities")
        )
        columns = np.vstack([eating, known, np.asarray(zone.tables.ready_at)[:, rows]]).T.tolist()
        for character, row, ticks in zip(self._sent, rows, columns, strict=True):
            if ticks != self._sent[character]:
                self._sent[character] = ticks
                ready_at = dict(zip(zone.kind_of(row).stats.abilities, ticks[2:], strict=False))
                abilities = {name: ready_at[name] for name in get_abilities(zone, row)}
                yield character, {"abilities": abilities, "eating": ticks[0]}
