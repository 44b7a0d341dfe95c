"""Sends clients the collections that they may see: each one whole at first, and then its changes.

A player sees its own, and everyone sees the zone's. Changes are found by comparing the ids in the
variables' table with those that were last sent, for all players at once.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

from protocol.collections import difference
from server.sim.zone.instance import ZoneInstance
from world.content.resolved.kinds import KindEntry
from world.core.containers import from_text, visible
from world.core.roles import Role
from world.entities.role_lists import CONTROLLERS, PLAYERS

Update = dict[str, dict[str, Any]]  # by "own" or "zone", and then by name


class CollectionTracker:
    def __init__(self, zone: ZoneInstance) -> None:
        self._zone, roster = zone, zone.template.roster
        self._shown = cache(lambda kind: _shown_collections(roster[kind]))
        owners = [n for n, each in enumerate(roster) if each.role in (Role.PLAYER, Role.CONTROLLER)]
        self._slots = sorted({slot for kind in owners for slot in self._shown(kind).values()})
        self._numbers = np.zeros((len(self._slots), len(zone.tables.entities) * bool(self._slots)))
        self._sent: dict[int, dict[str, str]] = {}  # the texts, by row and name
        self._new = set[int]()

    def resend(self, character: int) -> None:
        if self._slots:
            self._new.add(character)

    def changes(self) -> Iterator[tuple[int, Update]]:
        """After a step, yield each character that has news, with the message to send it."""
        if not self._slots:
            return
        zone, tables = self._zone, self._zone.tables
        controller, new, self._new = int(tables.lists[CONTROLLERS, 0]), self._new, set()
        players = np.asarray(tables.lists)[PLAYERS, : tables.list_lengths[PLAYERS]]
        rows = np.append(players, controller)
        numbers = np.asarray(tables.variables)[np.ix_(np.array(self._slots), rows)]
        changed = rows[(numbers != self._numbers[:, rows]).any(axis=0)].tolist()
        self._numbers[:, rows] = numbers
        found = {row: change for row in changed if (change := self._change(row))}
        shared = {"zone": found.pop(controller)} if controller in found else {}
        own = {int(tables.entities[row].id): {"own": change} for row, change in found.items()}
        for character in (zone.players if shared else own).keys() - new:
            yield character, own.get(character, {}) | shared
        for character in new & zone.players.keys():
            row = zone.players[character].row
            yield character, {"own": self._whole(row), "zone": self._whole(controller)}

    def _texts(self, row: int) -> dict[str, str]:
        tables, text = self._zone.tables, self._zone.values.text
        shown = self._shown(int(tables.entities[row].kind))
        return {name: text(tables.variables[slot, row]) for name, slot in shown.items()}

    def _plain(self, text: str) -> Any:
        return visible(from_text(text), self._zone.template.spec.items).plain

    def _whole(self, row: int) -> dict[str, Any]:
        texts = self._sent[row] = self._texts(row)
        return {name: ["whole", self._plain(each)] for name, each in texts.items()}

    def _change(self, row: int) -> dict[str, Any]:
        before, after = self._sent.get(row, {}), self._texts(row)
        self._sent[row] = after
        return {
            name: difference(self._plain(before[name]), self._plain(each))
            for name, each in after.items()
            if before.get(name, each) != each
        }


def _shown_collections(entry: KindEntry) -> dict[str, int]:
    return {
        name: slot
        for slot, (name, each) in enumerate(entry.variables.items())
        if each.value_type.is_collection and each.seen_by != "nobody"
    }
