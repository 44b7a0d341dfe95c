"""A simulation's records, which it keeps in memory and can look up at once."""

from collections.abc import Callable, Iterator, Mapping
from itertools import count
from typing import Any

from ai.data import lookups
from ai.data.lookups import Answers, Lookup, Needs, RecordFields, RecordKey, RecordWrites
from protocol.hello import fold_name
from server.sim.data.rankings import rankings_of
from world.content.specs.world import WorldSpec


class SimulatedRecords(Mapping[Lookup, Any]):
    """As a mapping, it answers any lookup, for a scenario's expectations."""

    def __init__(
        self,
        spec: WorldSpec,
        zone_of: Callable[[int], str],
        ignore_list: Callable[[int], list[str]],
    ) -> None:
        self.stored: dict[RecordKey, RecordFields] = {}
        self.characters: dict[str, str] = {}  # those with accounts, by folded name
        self._rankings, self._zone_of, self._prefixes = rankings_of(spec), zone_of, count(1)
        self._ignore_list = ignore_list

    def write(self, writes: RecordWrites) -> None:
        for key, fields in writes.items():
            if fields is None:
                self.stored.pop(key, None)
            else:
                self.stored[key] = fields

    def answers(self, needs: Needs) -> Answers:
        return Answers({each: self[each] for each in (*needs.lookups, (lookups.NEW_KEYS,))}, True)

    def __getitem__(self, lookup: Lookup) -> Any:
        match lookup:
            case (lookups.RECORD, of, key):
                return self.stored.get((of, key))
            case (lookups.RANKED, name, group, skip, most):
                of, entries = self._rankings[name].record, self._entries(name)
                keys = sorted(
                    (e for e in entries if entries[e][0] == group), key=lambda e: (entries[e], e)
                )
                return [[each, self.stored[of, each]] for each in keys[skip:][:most]]
            case (lookups.PLACE, name, key):
                own = (entries := self._entries(name)).get(key)
                return 1 + sum(e[0] == own[0] and e < own for e in entries.values()) if own else 0
            case (lookups.CHARACTER, name):
                return self.characters.get(fold_name(name), "")
            case (lookups.PRESENCE, character):
                return self._zone_of(character)
            case (lookups.IGNORED, character, name):
                return fold_name(name) in map(fold_name, self._ignore_list(character))
        return f"new{next(self._prefixes):06}-"

    def __contains__(self, lookup: object) -> bool:
        return True

    def __iter__(self) -> Iterator[Lookup]:
        return ((lookups.RECORD, *each) for each in self.stored)

    def __len__(self) -> int:
        return len(self.stored)

    def _entries(self, name: str) -> dict[str, tuple[str, float]]:
        ranking = self._rankings[name]
        return {
            key: entry
            for (of, key), fields in self.stored.items()
            if of == ranking.record and (entry := ranking.entry(fields))
        }
