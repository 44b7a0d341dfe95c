"""The part of a zone that the inspector's camera shows. Every result has a bounded size."""

import math
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from server.sim.data.report import ReportedEvent
from server.sim.queries.entity_lookup import actor_rows, entity_key
from server.sim.zone.instance import ZoneInstance
from world.core.constants import NONE, PLAYER_KIND
from world.core.roles import Role
from world.events.outbox import OutboundType

MAX_BODIES = 1500  # beyond that, mobs are shown as a density
MAX_CELLS_A_SIDE = 144
MAX_EVENTS = 100

Box = tuple[float, float, float, float]  # left, top, right, bottom

_SHOWN_EVENTS = {
    OutboundType.HIT: "hit",
    OutboundType.HEALED: "healed",
    OutboundType.SAID: "said",
    OutboundType.SHOUTED: "said",
}


class Viewport:
    def __init__(self, zone: ZoneInstance, box: Box, picked: int | None) -> None:
        self.zone, self.box, self.picked = zone, box, picked  # `picked` is a row
        used = zone.tables.clock.rows_used
        self.entities = np.asarray(zone.tables.entities)[:used]
        self.x, self.y = (zone.tables.bodies[axis][:used].copy() for axis in "xy")
        nav_indexes = zone.tables.catalog.kinds["nav"]
        own = nav_indexes[PLAYER_KIND if picked is None else self.entities["kind"][picked]]
        # The index of the picked body's navigation data, or else of a player's.
        self.nav = int(own if own != NONE else nav_indexes[PLAYER_KIND])

    @cached_property
    def rows(self) -> NDArray[np.intp]:
        """The rows of the bodies in the box."""
        has_body = (self.entities["id"] != 0) & (self.entities["role"] != Role.SQUAD)
        return np.flatnonzero(self.holds(self.x, self.y) & has_body)

    def holds(self, x: NDArray[Any], y: NDArray[Any]) -> NDArray[np.bool_]:
        left, top, right, bottom = self.box
        return (left <= x) & (x <= right) & (top <= y) & (y <= bottom)

    def bodies(self) -> dict[str, Any]:
        """Return the bodies in view as columns. In a crowd, only players and the picked one."""
        rows, density = self.rows, None
        if len(rows) > MAX_BODIES:
            is_player = self.entities["role"][rows] == Role.PLAYER
            rows, density = rows[is_player][:MAX_BODIES], self._density(rows[~is_player])
        if self.picked is not None and self.entities["id"][self.picked]:
            rows = np.union1d(rows, [self.picked])
        entities, tables = self.entities[rows], self.zone.tables
        columns = {
            "id": entities["id"],
            "kind": entities["kind"],
            "x": np.rint(100 * self.x[rows]),
            "y": np.rint(100 * self.y[rows]),
            "health": np.ceil(entities["health"]) * (entities["handle"] != 0),
            "maxHealth": np.ceil(entities["max_health"]),
            "state": tables.brain_states["state"][rows],
        }
        players = entities["id"][entities["role"] == Role.PLAYER].tolist()
        names = [(each, self.zone.players[each].name) for each in players]
        names += [(entity_key(self.zone, row), name) for name, row in actor_rows(self.zone).items()]
        return {
            "bodies": {name: each.astype(np.int64).tolist() for name, each in columns.items()},
            "names": names,
            "density": density,
        }

    def census(self) -> list[int]:
        """Return the number of entities of each kind in the whole zone."""
        counts: list[int] = np.bincount(self.entities["kind"][self.entities["id"] != 0]).tolist()
        return counts

    def events(self, ticks: Iterable[NDArray[np.void]]) -> list[tuple[object, ...]]:
        """Return the latest hits, heals and speech in the box, from some ticks' outbound events."""
        if len(self.rows) > MAX_BODIES or not (batches := list(ticks)):
            return []
        found = np.concatenate(batches)
        found = found[np.isin(found["what"], list(_SHOWN_EVENTS))]
        found = found[np.isin(found["subject"], self.entities["id"][self.rows])][-MAX_EVENTS:]
        text = self.zone.values.text
        return [
            (
                _SHOWN_EVENTS[OutboundType(each.what)],
                each.subject,
                each.other,
                text(each.choice),
                each.amount,
            )
            for each in map(ReportedEvent._make, found.tolist())
        ]

    def _density(self, rows: NDArray[np.intp]) -> dict[str, Any]:
        """Return a density map, on a fixed grid so that it does not shimmer as the camera moves."""
        x, y = self.x[rows], self.y[rows]
        span = max(np.ptp(x), np.ptp(y), 1.0) if len(rows) else 1.0
        side = 2.0 ** math.ceil(math.log2(span / MAX_CELLS_A_SIDE))
        columns, lines = (np.floor(each / side).astype(np.int64) for each in (x, y))
        left, top = (int(each.min()) if len(rows) else 0 for each in (columns, lines))
        width = int(columns.max(initial=left)) - left + 1
        counts = np.bincount((lines - top) * width + columns - left)
        grid = {"left": left * side, "top": top * side, "side": side, "columns": width}
        return grid | {"values": counts.tolist(), "most": int(counts.max(initial=1))}
