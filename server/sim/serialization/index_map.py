"""Records what each index in a zone's tables stands for.

Another version of the engine may number the same content differently. So a save includes an index
map, which is used to translate its indexes to the current ones.
"""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from ai.actions.dispatch import ACTIONS
from ai.compiler.listing import Listing
from ai.core.zone import AiZone
from world.content.resolved.kinds import KindEntry
from world.core.constants import NONE
from world.core.values import string_id
from world.events.event_types import EVENTS
from world.state.fields import GONE, Holds, IndexOf
from world.state.zone import TABLES

IndexMap = dict[str, list[int]]


def build_index_map(roster: list[KindEntry], listing: Listing) -> IndexMap:
    return {
        "kinds": _ids(repr(each.keys) for each in roster),
        "actions": _ids(ACTIONS),
        "events": _ids(EVENTS),
        "states": _ids(each.name for each in listing.state_sources),
        "rules": _ids(each.identity for each in listing.rule_sources),
        "steps": _ids(each.identity for each in listing.step_sources),
    }


def remap_indexes(zone: AiZone, old: IndexMap, new: IndexMap) -> None:
    """Translate the zone's indexes from the `old` map to the `new` one. A task that has no match is
    marked as gone, for `migrate_zone` to remove."""
    if old == new:
        return
    for spec in TABLES.values():
        whole = spec.ever_used(zone)
        for field, mark in spec.marks:
            column = whole[field] if field else whole
            if isinstance(mark, IndexOf) and old[mark.category] != new[mark.category]:
                numbers = _numbers(old[mark.category], new[mark.category])
                found = numbers[np.clip(column, -1, len(numbers) - 1)]
                if mark.category == "actions":
                    whole["step"][found == NONE] = GONE
                column[...] = np.where(
                    column < 0, column, np.where(found == NONE, mark.gone, found)
                )
            elif mark is Holds.EVENT and old["events"] != new["events"]:
                _remap_bits(column, _numbers(old["events"], new["events"])[:-1].tolist())
    # Spent rules belong to a state, so they are lost with it.
    zone.brain_states["spent_rules"][zone.brain_states["state"] == NONE] = 0
    kinds, deaths = _numbers(old["kinds"], new["kinds"])[:-1], np.asarray(zone.deaths)
    counts = dict(zip(kinds.tolist(), deaths.tolist(), strict=False))
    deaths[:] = [counts.get(kind, 0) for kind in range(len(deaths))]


def rename_timers(zone: AiZone, renamed: dict[int, int]) -> None:
    names = np.asarray(zone.timers)["name"][: zone.memories["timer_count"].max(initial=0)]
    for old in renamed.keys() & set(np.unique(names).tolist()):
        names[names == old] = renamed[old]


def _remap_bits(bits: Any, numbers: list[int]) -> None:
    before = bits.copy()
    for index, number in enumerate(numbers):
        bits[before == 1 << index] = 1 << (62 if number == NONE else number)  # no rule uses bit 62


def _numbers(old: list[int], new: list[int]) -> Any:
    """Return the new index of each old key, followed by one extra NONE."""
    indexes = {key: index for index, key in enumerate(new)}
    return np.array([*(indexes.get(key, NONE) for key in old), NONE], np.int64)


def _ids(names: Iterable[str]) -> list[int]:
    """Return an id for each name. Equal names get different ids, by their order."""
    seen, ids = Counter[str](), []
    for name in names:
        seen[name] += 1
        ids.append(string_id(f"{seen[name]} {name}"))
    return ids
