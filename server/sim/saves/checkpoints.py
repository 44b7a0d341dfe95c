"""Checkpoints: a zone's lasting state at one tick.

A checkpoint is one msgpack map. Its `tables` are slices of the tables that `world.state.zone`
declares as lasting, for the rows that `server.sim.zone.checkpoint_selection` chooses. Given the
content that the zone ran, `server.sim.saves.crash_recovery` rebuilds the zone from them. A
checkpoint also holds a name table, so characters can be read from it without any content.
"""

from collections.abc import Callable, Iterator
from dataclasses import astuple
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from server.sim.characters.capture import CapturedEntity, capture_entity
from server.sim.characters.table_reader import TableReader
from server.sim.saves.checkpoint_upgrades import upgrade_format_1
from server.sim.serialization import upgrades
from server.sim.serialization.arrays import pack_array, unpack_array
from server.sim.serialization.name_table import KindNames, NameTable, property_names
from server.sim.serialization.stored_names import pack_capacity, read_tables
from server.sim.serialization.table_slices import Indexes, TableSlice, pack_slices, whole_table
from server.sim.template.zone_template import ZoneTemplate
from server.sim.zone.checkpoint_selection import CheckpointSelection, select_rows
from server.sim.zone.instance import ZoneInstance
from server.sim.zone.text_gc import text_ids_in
from world.core.constants import NEVER, NONE
from world.core.roles import Role

FORMAT = 2

Checkpoint = dict[str, Any]  # holds only values that msgpack can write


class OpenedCheckpoint(NamedTuple):
    """A checkpoint that has been unpacked and upgraded to the current format."""

    head: Checkpoint
    tables: dict[str, NDArray[Any]]  # with zeros for the entities that were not saved
    rows: Indexes  # of the entities that were saved
    name_table: NameTable

    def holders(self, role: Role) -> Iterator[CapturedEntity]:
        reader = TableReader(self.tables, self.name_table, self.head["tick"])
        rows = self.rows[self.tables["entities"]["role"][self.rows] == role]
        return (capture_entity(reader, row, self.rows) for row in rows.tolist())


def take_checkpoint(zone: ZoneInstance, players: list[int]) -> Callable[[], Checkpoint]:
    """Copy the zone's lasting state, and return a function that makes the checkpoint from the copy.

    Only the copying blocks the tick loop; the function can run in any thread. `players` are the
    rows of the players whose characters are stored.
    """
    tables = zone.tables
    selection, spawn_slots = select_rows(tables, players), np.asarray(tables.spawn_slots)
    empty = np.flatnonzero(spawn_slots["is_empty"].copy())
    head = {
        "tick": zone.tick,
        "id": zone.id,
        "copy": zone.copy and astuple(zone.copy),
        "room": zone.capacity,
        "singles_made": int(tables.clock.instances_made),
    }
    copies = (
        zone.slice_copier.copy(selection.rows),
        zone.values.runtime_texts.copy(),
        empty,
        spawn_slots["due_at"][empty],
    )
    return partial(_finish, zone.template, head, selection, *copies)


def _finish(
    template: ZoneTemplate,
    head: Checkpoint,
    selection: CheckpointSelection,
    slices: dict[str, TableSlice],
    runtime_texts: dict[int, str],
    empty: Indexes,
    due_at: Indexes,
) -> Checkpoint:
    spec, entities = template.spec, slices["entities"].cells
    keys, is_spawned = template.spawn_slot_keys, entities["spawn_slot"] != NONE
    own_keys = np.zeros(len(entities), np.int64)
    own_keys[is_spawned] = keys[entities["spawn_slot"][is_spawned]]
    is_spent = (entities["role"] == Role.CONTROLLER) & (
        slices["brain_states"].cells["spent_rules"] != 0
    )
    texts = _texts_in(slices, template, runtime_texts)
    instance_names = (
        np.unique(slices["item_instances"].cells["name"]).tolist()
        if "item_instances" in slices
        else []
    )
    return head | {
        "format": FORMAT,
        "room": pack_capacity(head["room"]),
        "world": spec.name,
        "fingerprint": template.fingerprint,
        "tables_format": upgrades.FORMAT,
        "tables": pack_slices(slices),
        "rows": pack_array(selection.rows),
        # Differences between spawn slots compress better than the slots themselves.
        "wounded": pack_array(np.diff(selection.wounded, prepend=np.int32(0))),
        "healths": pack_array(selection.healths),
        "berths": pack_array(own_keys),  # the key of each saved entity's spawn slot, or 0
        "empty_berths": pack_array(keys[empty]),
        "due_at": pack_array(due_at),  # ticks, since time left would differ in every save
        "spent": [template.roster[kind].name for kind in entities["kind"][is_spent].tolist()],
        "tick_rate": spec.tick_rate,
        "kinds": [[k, *template.kind_names[k]] for k in sorted({*entities["kind"].tolist()})],
        "properties": property_names(spec, [texts[each] for each in instance_names if each]),
        "texts": list(texts.items()),
        "legend": template.packed_index_map,
    }


def _texts_in(
    slices: dict[str, TableSlice], template: ZoneTemplate, runtime_texts: dict[int, str]
) -> dict[int, str]:
    """Return the texts that the slices refer to, including item and slot names, by id."""
    ids = {number for name, part in slices.items() for number in text_ids_in(name, part.cells)}
    for table, field in (
        ("stacks", "name"),
        ("item_instances", "name"),
        ("item_instances", "worn_in"),
    ):
        ids.update(np.unique(slices[table].cells[field]).tolist() if table in slices else ())
    constants = template.constants
    return {each: text for each in ids if (text := constants.get(each) or runtime_texts.get(each))}


def open_checkpoint(stored: Checkpoint) -> OpenedCheckpoint:
    head = upgrade_format_1(stored) if stored["format"] == 1 else stored
    if head["format"] != FORMAT:
        raise upgrades.NewerFormatError(
            f"a checkpoint has format {head['format']}; this Teem reads 1 to {FORMAT}"
        )
    if "due_at" in head:
        due_at = unpack_array(head["due_at"])
        waits = np.where(due_at == NEVER, np.inf, due_at - head["tick"])
        head = head | {"waits": pack_array(waits / head["tick_rate"])}
    rows = unpack_array(head["rows"])
    tables = {name: whole_table(part, rows) for name, part in head["tables"].items()}
    name_table = NameTable(
        head["tick_rate"],
        {kind: KindNames(*names) for kind, *names in head["kinds"]},
        head["properties"],
        dict(head["texts"]),
        {category: unpack_array(ids).tolist() for category, ids in head["legend"].items()},
    )
    return OpenedCheckpoint(
        head, read_tables(upgrades.upgrade_tables(tables, head["tables_format"])), rows, name_table
    )
