"""Gives access to the tables that a character carries, and decodes the numbers in them."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ai.core.subjects import unpack_point
from server.sim.serialization.name_table import KindNames, NameTable
from world.core.values import FIRST_ID, INSTANCE_INDEX_BITS, MAX_NUMBER, ValueType
from world.entities.handles import ROW_BITS
from world.jit.rows import dtype_of
from world.state.table_specs import Persistence
from world.state.zone import TABLES

WITH_CHARACTER = [name for name, spec in TABLES.items() if spec.saved is Persistence.WITH_CHARACTER]


class TableReader:
    """Reads the tables of either a zone or a checkpoint."""

    def __init__(
        self, tables: Mapping[str, NDArray[Any]], name_table: NameTable, tick: int
    ) -> None:
        rows = len(tables["entities"])
        self.tables = {n: tables[n] if n in tables else _blank(n, rows) for n in WITH_CHARACTER}
        self.name_table, self.tick, self._clock = name_table, tick, tables.get("clock")

    @property
    def real_clock(self) -> list[float] | None:
        """The real time, the day and the week, or None if the zone is never told them."""
        if self._clock is None or not self._clock["day"].item():
            return None
        epoch, day, week = (self._clock[each].item() for each in ("epoch", "day", "week"))
        return [epoch + self.seconds(self.tick), day, week]

    @property
    def player_events(self) -> NDArray[Any]:
        return self.tables["player_events"]

    def kind_of(self, row: int) -> KindNames:
        return self.name_table.kinds[int(self.tables["entities"][row]["kind"])]

    def handle_of(self, row: int) -> int:
        """Return the entity's handle, even if the entity is dead."""
        return int(self.tables["entities"][row]["generation"]) << ROW_BITS | row

    def slots(self, table: str, row: int) -> NDArray[Any]:
        """Return the entity's slots that are in use, in a table that declares a `count`."""
        column = TABLES[table].count
        assert column is not None
        counter, field = column
        return self.tables[table][: self.tables[counter][row][field], row]

    def seconds(self, ticks: float) -> float:
        return float(ticks / self.name_table.tick_rate)

    def seconds_to(self, tick: float) -> float:
        return self.seconds(tick - self.tick)

    def text(self, number: float) -> str:
        return self.name_table.texts.get(int(number), "")

    def plain(self, number: float, of_type: ValueType) -> Any:
        """Decode a stored number to a plain value. An item becomes [name, id], where the id is 0
        unless it is an item instance."""
        if of_type is ValueType.TRUTH:
            return bool(number)
        if of_type is ValueType.NUMBER:
            return int(number) if abs(number) <= MAX_NUMBER and number == int(number) else number
        if of_type is ValueType.PLACE:
            return list(unpack_point(int(number))) if number <= -FIRST_ID else None
        text = self.text(number)
        if of_type.is_collection or of_type is ValueType.CHARACTER:
            return (
                (json.loads(text) if of_type.is_collection else {"character": text})
                if text
                else None
            )
        if of_type is ValueType.ITEM and 0 < number < FIRST_ID:
            text = text or self._instance_name(int(number))
            return [text, int(number) >> INSTANCE_INDEX_BITS] if text else None
        if of_type is ValueType.ITEM:
            return [text, 0] if text else None
        return text if of_type is ValueType.TEXT else text or None

    def _instance_name(self, handle: int) -> str:
        """Return an instance's item name, or "" if it was destroyed. Another entity may hold it."""
        index, instances = handle & ((1 << INSTANCE_INDEX_BITS) - 1), self.tables["item_instances"]
        is_there = (
            index < len(instances) and instances[index]["serial"] == handle >> INSTANCE_INDEX_BITS
        )
        return self.text(instances[index]["name"]) if is_there else ""


def _blank(name: str, rows: int) -> NDArray[Any]:
    """Return an empty stand-in for a table that a checkpoint lacks."""
    spec = TABLES[name]
    shape = (0, rows) if spec.slots else rows if spec.is_by_row else 0
    return np.zeros(shape, dtype_of(spec.cell))
