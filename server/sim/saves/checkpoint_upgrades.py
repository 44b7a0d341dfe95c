"""Upgrading a checkpoint of format 1, which has only those who hold items, and only their holdings.

No zone can be made again from one, so it gets no fingerprint, and `saving.salvage` has it.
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
    rows, singles = tables["rows"], tables["singles"]
    _chain(singles, tables["ties"], rows)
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


def _chain(singles: Any, ties: Any, rows: Any) -> None:
    """They stand by holder, the newest first, with the links that they had in the zone."""
    holders, links = singles["holder"].tolist(), range(1, len(singles) + 1)
    is_last = singles["holder"] != np.append(singles["holder"][1:], -1)
    singles["older"] = np.where(is_last, 0, np.array(links, np.int64) + 1)
    newest = dict(zip(reversed(holders), reversed(links), strict=True))
    ties["newest_single"] = [newest.get(row, 0) for row in rows.tolist()]
