"""Sends each client its quest log, and the markers to show over the mobs that quests concern.

Neither is state. A player's are worked out again when its quests or its items change. Its
requirements are tested once a second, in compiled code, and only for quests whose givers can be in
this zone.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ai.core.zone import AiZone
from ai.expressions.interpreter import formula_or_zero
from ai.quests.dealings import kinds_of
from ai.quests.quest_log import QuestLog
from server.sim.template.word_usage import spawned_names
from server.sim.zone.instance import ZoneInstance
from world.content.resolved.engine_variables import QUEST_PROGRESS, QUESTS_DONE
from world.core.constants import NONE, PLAYER_KIND
from world.entities.handles import NOBODY
from world.entities.role_lists import PLAYERS
from world.events.outbox import PrivateChange
from world.jit import Byte, Table, kernel, new_table, raw, table_from


class QuestTracker:
    def __init__(self, zone: ZoneInstance, like: "QuestTracker | None") -> None:
        self._zone, self._quests = zone, zone.template.spec.quests
        self._new = set[int]()
        if not self._quests:
            return
        self._givers: dict[str, list[str]] = like._givers if like else self._local_givers()
        code, slots = (
            zone.template.listing.declared_code,
            list(zone.template.roster[PLAYER_KIND].variables),
        )
        self._conditions = table_from(
            int, [code.get(("quests", e, "requires"), NONE) for e in self._givers]
        )
        self._met = new_table(Byte, len(self._givers))
        self._slots = np.array([slots.index(each) for each in (QUEST_PROGRESS, QUESTS_DONE)])
        self._numbers = np.zeros((2, len(zone.tables.entities)))
        self._sent: dict[int, tuple[object, dict[str, Any]]] = {}  # by row, each with its grounds

    def resend(self, character: int) -> None:
        if self._quests:
            self._new.add(character)

    def changes(self, changed: Mapping[int, int]) -> Iterator[tuple[int, dict[str, Any]]]:
        """After a step, yield each character that has news. `changed` is from the step's report."""
        if not self._quests:
            return
        zone, tables, new, self._new = self._zone, self._zone.tables, self._new, set[int]()
        rows = np.asarray(tables.lists)[PLAYERS, : tables.list_lengths[PLAYERS]]
        numbers, rate = (
            np.asarray(tables.variables)[np.ix_(self._slots, rows)],
            zone.template.spec.tick_rate,
        )
        stale = set(rows[(numbers != self._numbers[:, rows]).any(axis=0)].tolist())
        self._numbers[:, rows] = numbers
        for character in new & zone.players.keys():
            self._sent.pop(zone.players[character].row, None)
        with_items = (each for each, bits in changed.items() if bits & PrivateChange.ITEMS)
        stale |= {zone.players[each].row for each in (*new, *with_items) if each in zone.players}
        for row in stale | set(rows[zone.tick % rate :: rate].tolist() if self._givers else ()):
            if news := self._news(row, row in stale):
                yield int(tables.entities[row].id), news

    def _news(self, row: int, is_stale: bool) -> dict[str, Any] | None:
        tables, counters = self._zone.tables, raw(self._zone.tables.counters)
        before = counters.copy()  # the test must leave no trace, as it is no part of a step
        _test_requirements(tables, row, self._conditions, self._met)
        counters[...] = before
        grounds = np.asarray(self._met).tobytes(), int(tables.clock.day)
        earlier, sent = self._sent.get(row, (None, {}))
        if grounds == earlier and not is_stale:
            return None
        log = QuestLog(self._zone.data, row)
        entries = [*map(log.describe, log.taken)]
        current = {"log": entries, "markers": self._markers(log, entries, grounds[0])}
        self._sent[row] = grounds, current
        return {key: each for key, each in current.items() if each != sent.get(key)}

    def _markers(self, log: QuestLog, entries: list[dict[str, Any]], met: bytes) -> dict[str, str]:
        """Return the marker of each kind of mob. A later one here goes before an earlier one."""
        markers, runtime = dict[str, str](), self._zone.data
        offered = log.open_among(
            name for name, is_met in zip(self._givers, met, strict=True) if is_met
        )
        for kind in {kind for name in offered for kind in self._givers[name]}:
            markers[kind] = "offer"
        for step in (
            e for entry in entries for e in entry["steps"] if e["is_open"] and "talk" in e
        ):
            markers |= dict.fromkeys(kinds_of(runtime, step["talk"]), "talk")
        for entry in (each for each in entries if each["is_ready"] and each["turn_in"]):
            markers |= dict.fromkeys(kinds_of(runtime, entry["turn_in"]), "ready")
        return markers

    def _local_givers(self) -> dict[str, list[str]]:
        """Return the quests that can be offered in this zone, each with the kinds that do."""
        template, runtime = self._zone.template, self._zone.data
        here = {kind[1] for _, kind in template.zone_def.spawns()} | spawned_names(
            template.compiler
        )
        found = {name: kinds_of(runtime, e.giver) for name, e in self._quests.items() if e.giver}
        return {name: kinds for name, kinds in found.items() if not here.isdisjoint(kinds)}


@kernel
def _test_requirements(zone: AiZone, row: int, conditions: Table[int], met: Table[Byte]) -> None:
    rolls, problems = zone.entities[row].rolls, zone.scratch.problem_count.count
    for index in range(len(conditions)):
        met[index] = formula_or_zero(zone, row, conditions[index], 1.0, NOBODY) != 0
    zone.entities[row].rolls, zone.scratch.problem_count.count = rolls, problems
