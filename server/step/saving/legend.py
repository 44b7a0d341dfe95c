"""What each index in a zone's tables stands for.

Another version of the engine may number the same content differently. So a snapshot has a legend,
and its indexes are matched by that to the present ones.
"""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from ai.actions.dispatch import ACTIONS
from ai.language.listing import Listing
from ai.zone import ThinkingZone
from world.catalog import NONE
from world.content.roster import Entry
from world.events import EVENTS
from world.tasks import EDITED, GONE
from world.values import id_of

Legend = dict[str, list[int]]

# Each column that holds indexes of a sort, and what stands in one that matches nothing.
_COLUMNS: dict[str, list[tuple[str, str | None, int]]] = {
    "kinds": [("entities", "kind", 0)],
    "actions": [("tasks", "action", 0)],
    "states": [("minds", "state", NONE), ("came_from", None, NONE)]
    + [("switches", field, NONE) for field in ("before", "after")],
    "rules": [("tasks", "rule", GONE), ("switches", "cause", EDITED)],
    "steps": [("tasks", "step", GONE)],
}


def legend_of(roster: list[Entry], listing: Listing) -> Legend:
    return {
        "kinds": _ids(repr(each.keys) for each in roster),
        "actions": _ids(ACTIONS),
        "events": _ids(EVENTS),
        "states": _ids(each.name for each in listing.state_sources),
        "rules": _ids(each.identity for each in listing.rule_sources),
        "steps": _ids(each.identity for each in listing.step_sources),
    }


def translate(zone: ThinkingZone, old: Legend, new: Legend) -> None:
    """A task that no longer has a meaning is left marked, for a reload to take out."""
    if old == new:
        return
    for sort, columns in _COLUMNS.items():
        numbers = _numbers(old[sort], new[sort])
        for table, field, gone in columns if old[sort] != new[sort] else ():
            whole = np.asarray(getattr(zone, table))[..., : zone.clock.rows_used]
            column = whole[field] if field else whole
            found = numbers[np.clip(column, -1, len(numbers) - 1)]
            if sort == "actions":
                whole["step"][found == NONE] = GONE
            column[...] = np.where(column < 0, column, np.where(found == NONE, gone, found))
    zone.minds["spent_rules"][zone.minds["state"] == NONE] = 0  # they were that state's
    kinds, deaths = _numbers(old["kinds"], new["kinds"])[:-1], np.asarray(zone.deaths)
    counts = dict(zip(kinds.tolist(), deaths.tolist(), strict=False))
    deaths[:] = [counts.get(kind, 0) for kind in range(len(deaths))]
    for table in ("events", "tidings") if old["events"] != new["events"] else ():
        bits = np.asarray(getattr(zone, table))["event"]
        before = bits.copy()
        for index, number in enumerate(_numbers(old["events"], new["events"])[:-1].tolist()):
            bits[before == 1 << index] = 1 << (62 if number == NONE else number)  # no rule has 62


def _numbers(old: list[int], new: list[int]) -> Any:
    """With one more at the end, which is NONE."""
    places = {key: index for index, key in enumerate(new)}
    return np.array([*(places.get(key, NONE) for key in old), NONE], np.int64)


def _ids(names: Iterable[str]) -> list[int]:
    """Equal names are told apart by their order."""
    seen, ids = Counter[str](), []
    for name in names:
        seen[name] += 1
        ids.append(id_of(f"{seen[name]} {name}"))
    return ids
