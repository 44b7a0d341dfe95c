"""A zone as the inspector's camera finds it. The answer has a bounded size."""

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
        self.zone, self.box, self.picked = zone, box, picked  # a row
        used = zone.tables.clock.rows_used
        self.entities = np.asarray(zone.tables.entities)[:used]
        self.x, self.y = (zone.tables.bodies[axis][:used].copy() for axis in "xy")
        nav_data = zone.tables.catalog.kinds["nav"]
        own = nav_data[PLAYER_KIND if picked is None else self.entities["kind"][picked]]
        self.nav = int(
            own if own != NONE else nav_data[PLAYER_KIND]
        )  # of the body picked, or a player

    @cached_property
    def rows(self) -> NDArray[np.intp]:
        """Of the bodies in the box."""
        has_body = (self.entities["id"] != 0) & (self.entities["role"] != Role.SQUAD)
        return np.flatnonzero(self.holds(self.x, self.y) & has_body)

    def holds(self, x: NDArray[Any], y: NDArray[Any]) -> NDArray[np.bool_]:
        left, top, right, bottom = self.box
        return (left <= x) & (x <= right) & (top <= y) & (y <= bottom)

    def bodies(self) -> dict[str, Any]:
        """As columns. In a crowd, they are just the players and the one picked."""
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
        """By kind, in the whole zone."""
        counts: list[int] = np.bincount(self.entities["kind"][self.entities["id"] != 0]).tolist()
        return counts

    def events(self, ticks: Iterable[NDArray[np.void]]) -> list[tuple[object, ...]]:
        """The latest blows and words of those in the box, from the happenings of some ticks."""
        if len(self.rows) > MAX_BODIES or not (list_rows := list(ticks)):
            return []
        found = np.concatenate(list_rows)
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
        """Its cells keep to a fixed grid, so that they do not shimmer as the camera moves."""
        x, y = self.x[rows], self.y[rows]
        span = max(np.ptp(x), np.ptp(y), 1.0) if len(rows) else 1.0
        side = 2.0 ** math.ceil(math.log2(span / MAX_CELLS_A_SIDE))
        columns, lines = (np.floor(each / side).astype(np.int64) for each in (x, y))
        left, top = (int(each.min()) if len(rows) else 0 for each in (columns, lines))
        width = int(columns.max(initial=left)) - left + 1
        counts = np.bincount((lines - top) * width + columns - left)
        grid = {"left": left * side, "top": top * side, "side": side, "columns": width}
        return grid | {"values": counts.tolist(), "most": int(counts.max(initial=1))}
