"""Snapshots: a zone's complete state as bytes, and as a hash.

A snapshot is one msgpack map with these keys: `format`, the template's `fingerprint`, `legend` (its
index map), the zone's `id`, `copy` (its `CopyInfo`), `players` as [character, row, name], `room`
(the table capacity), `phrases` (the runtime texts), and `tables` by their stored names.

Each table is packed by `server.sim.serialization.arrays`, without the rows and slots that were
never used, and its bytes are compressed by zlib. The hash leaves out the runtime texts, since the
tables already hold the hash of each.
"""

import hashlib
import math
import zlib
from dataclasses import astuple, dataclass
from typing import Any

import msgpack
from numpy.typing import NDArray

from ai.movement.doors import sync_doors
from server.sim.data.inputs import ZonePlayer
from server.sim.data.instances import CopyInfo
from server.sim.serialization.arrays import PackedArray, unpack_array, unpack_dtype
from server.sim.serialization.index_map import remap_indexes, rename_timers
from server.sim.serialization.stored_names import (
    fill_table,
    pack_capacity,
    pack_tables,
    read_capacity,
    read_tables,
)
from server.sim.serialization.upgrades import FORMAT, check_format, upgrade_tables
from server.sim.template.zone_template import ZoneTemplate
from server.sim.zone.instance import ZoneInstance
from world.entities.handles import ROW_BITS
from world.movement.spatial_grid import update_positions
from world.state.table_specs import MAX_SLOTS
from world.state.zone import TABLES

MAX_GROWTH = 4  # how many times larger a table may have been in the engine that wrote it


@dataclass(frozen=True)
class StateCopy:
    """A copy of a zone's state. Only copying blocks the ticks; a thread can hash and pack it."""

    head: dict[str, Any]
    tables: dict[str, PackedArray]

    @property
    def size(self) -> int:
        return sum(len(each[2]) for each in self.tables.values())

    def state_hash(self) -> str:
        digest = hashlib.sha256(msgpack.packb(self.head["players"]))
        for _, shape, data in self.tables.values():
            digest.update(msgpack.packb(shape))
            digest.update(data)
        return digest.hexdigest()

    def snapshot(self) -> bytes:
        tables = {
            name: [*each[:2], zlib.compress(each[2], 1)] for name, each in self.tables.items()
        }
        return msgpack.packb({**self.head, "tables": tables})


def copy_state(zone: ZoneInstance) -> StateCopy:
    head = {
        "format": FORMAT,
        "fingerprint": zone.template.fingerprint,
        "legend": zone.template.index_map,
        "id": zone.id,
        "copy": zone.copy and astuple(zone.copy),
        "players": [(character, *player) for character, player in zone.players.items()],
        "room": pack_capacity(zone.capacity),
        "phrases": list(zone.values.runtime_texts.values()),
    }
    return StateCopy(
        head, pack_tables({name: each.in_use(zone.tables) for name, each in TABLES.items()})
    )


def state_hash(zone: ZoneInstance) -> str:
    return copy_state(zone).state_hash()


def take_snapshot(zone: ZoneInstance) -> bytes:
    return copy_state(zone).snapshot()


def snapshot_fingerprint(snapshot: bytes) -> str:
    return str(_read(snapshot)["fingerprint"])


def restore_snapshot(
    template: ZoneTemplate, snapshot: bytes, is_same_content: bool = False
) -> ZoneInstance:
    """Rebuild a zone from a snapshot.

    Compiled code trusts the indexes in the tables, so restore only what Teem itself wrote, or else
    turn bounds checks on.

    Pass `is_same_content` if the template was built from the files that the zone ran. The snapshot
    may then come from another version of Teem, in which case the zone must go through
    `migrate_zone` before it steps.
    """
    saved = _read(snapshot)
    if saved["fingerprint"] != template.fingerprint and not is_same_content:
        raise ValueError("the snapshot was taken of other content")
    zone = empty_like(template, saved)
    stored = {name: _unpack_tables(each, zone) for name, each in saved["tables"].items()}
    for name, table in read_tables(upgrade_tables(stored, saved["format"])).items():
        fill_table(TABLES[name].of(zone.tables), table)
    remap_indexes(zone.tables, saved["legend"], template.index_map)
    rename_timers(zone.tables, template.renamed_timers)
    zone.players.update(
        {character: ZonePlayer(row, name) for character, row, name in saved["players"]}
    )
    sync_doors(zone.tables)
    update_positions(zone.tables)
    return zone


def empty_like(template: ZoneTemplate, saved: dict[str, Any]) -> ZoneInstance:
    """Return an empty zone with the id, table capacity and runtime texts that were saved."""
    capacity = read_capacity(saved["room"], template.capacity)
    if (
        max(capacity.players, capacity.rows, capacity.item_instances) > 1 << ROW_BITS
        or max(capacity.slots.values()) > MAX_SLOTS
    ):
        raise ValueError("the snapshot is of a zone larger than any can be")
    zone = ZoneInstance(template, saved["id"], 0, capacity, copy_info_in(saved))
    for text in saved["phrases"]:
        zone.values.number_for(text)
    return zone


def copy_info_in(saved: dict[str, Any]) -> CopyInfo | None:
    """Return the `CopyInfo` of a snapshot or a checkpoint, if it is of an instance's copy."""
    return CopyInfo(*saved["copy"]) if saved.get("copy") else None


def _read(snapshot: bytes) -> dict[str, Any]:
    saved = dict(msgpack.unpackb(snapshot))
    check_format(saved["format"])
    return saved


def _unpack_tables(saved: PackedArray, zone: ZoneInstance) -> NDArray[Any]:
    form, shape, data = saved
    size = unpack_dtype(form).itemsize * math.prod(shape)
    if not 0 <= size <= MAX_GROWTH * max(each.of(zone.tables).nbytes for each in TABLES.values()):
        raise ValueError("a table of the snapshot is larger than its zone's")
    unpacker = zlib.decompressobj()
    table = unpack_array([form, shape, unpacker.decompress(data, size + 1)])
    if not unpacker.eof:  # zlib verifies its checksum only at the end
        raise ValueError("a table of the snapshot is damaged")
    return table
