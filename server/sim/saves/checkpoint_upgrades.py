"""Upgrades a checkpoint of format 1, which has only the holders of items and their possessions.

That is too little to rebuild a zone from, so the result has no fingerprint and is restored by
`server.sim.saves.salvage`.
"""

from typing import Any

import numpy as np

from server.sim.serialization.arrays import pack_array, unpack_array

_BY_ROW = (
    *("entities", "bodies", "fighters", "ties", "memories"),
    *("stacks", "variables", "bases", "timers", "ready_at"),
)


def upgrade_format_1(old: dict[str, Any]) -> dict[str, Any]:
    tables = {name: unpack_array(each).copy() for name, each in old["tables"].items()}
    rows, instances = tables["rows"], tables["singles"]
    _chain(instances, tables["ties"], rows)
    parts = {
        name: [pack_array(tables[name]), [*tables[name].shape[:-1], int(rows.max()) + 1], None]
        for name in _BY_ROW
    }
    wholes = {name: tables[name] for name in ("singles", "properties")}
    texts = old["texts"] + old["item_names"]
    if lessons := old.get("lessons"):
        wholes["lessons"] = unpack_array(lessons["table"])
        texts += zip(
            np.unique(wholes["lessons"]["against"]).tolist(), lessons["opponents"], strict=True
        )
    parts |= {name: [pack_array(each), list(each.shape), []] for name, each in wholes.items()}
    return old | {
        "format": 2,
        "fingerprint": None,
        "tables_format": 5,
        "tables": parts,
        "rows": old["tables"]["rows"],
        "berths": old["tables"]["berths"],
        "spent": old.get("spent", []),
        "kinds": [
            [kind, "", variables, abilities, {}, []] for kind, variables, abilities in old["kinds"]
        ],
        "texts": texts,
        "legend": {},
    }


def _chain(instances: Any, relations: Any, rows: Any) -> None:
    """Rebuild each holder's linked list of item instances. Format 1 stores them grouped by holder,
    newest first, with links that were valid only in the running zone."""
    holders, links = instances["holder"].tolist(), range(1, len(instances) + 1)
    is_last = instances["holder"] != np.append(instances["holder"][1:], -1)
    instances["older"] = np.where(is_last, 0, np.array(links, np.int64) + 1)
    newest = dict(zip(reversed(holders), reversed(links), strict=True))
    relations["newest_single"] = [newest.get(row, 0) for row in rows.tolist()]
