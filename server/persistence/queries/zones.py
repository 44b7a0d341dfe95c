"""Reading the zones' saves."""

import zlib
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

import msgpack
import zstandard
from sqlalchemy import Connection, null, select

from server.persistence.database import schema
from server.persistence.database.errors import StoreError
from server.persistence.queries.characters import CharacterRow
from server.persistence.queries.checkpoint_deltas import decode
from server.sim.data.instances import zone_in_key
from server.sim.saves.checkpoints import Checkpoint


class StoredZone(NamedTuple):
    checkpoint: Checkpoint
    is_whole: bool
    content: bytes | None  # the world's files at the checkpoint, compressed by zlib
    snapshot: bytes | None
    snapshot_content: bytes | None  # the same, at the snapshot
    refused: dict[int, CharacterRow]  # by character; each is newer than the character's own row


def read_zones(connection: Connection, leaving_out: Collection[str] = ()) -> dict[str, StoredZone]:
    zones, snapshots, bases = schema.zones, schema.snapshots, schema.bases
    own, older = schema.contents.alias(), schema.contents.alias()
    keys = connection.scalars(select(zones.c.name))
    wanted = [each for each in keys if zone_in_key(each, leaving_out) not in leaving_out]
    query = (
        select(zones.c.name, bases.c.state, zones.c.checkpoint, zones.c.is_whole, zones.c.refused)
        .add_columns(own.c.files, snapshots.c.state, older.c.files)
        .select_from(zones)
        .outerjoin(bases, bases.c.zone == zones.c.name)
        .outerjoin(own, own.c.digest == zones.c.content)
        .outerjoin(snapshots, snapshots.c.zone == zones.c.name)
        .outerjoin(older, older.c.digest == snapshots.c.content)
        .where(zones.c.name.in_(wanted))
    )
    return _read_rows(connection.execute(query).all())


def read_early_zones(connection: Connection) -> dict[str, StoredZone]:
    """Read a database that is still of schema 1 or 2, in which only snapshots have content."""
    zones, snapshots, contents = schema.zones, schema.snapshots, schema.contents
    query = (
        select(zones.c.name, null(), zones.c.checkpoint, zones.c.is_whole, null(), null())
        .add_columns(snapshots.c.state, contents.c.files)
        .select_from(zones)
        .outerjoin(snapshots, snapshots.c.zone == zones.c.name)
        .outerjoin(contents, contents.c.digest == snapshots.c.content)
    )
    return _read_rows(connection.execute(query).all())


def _read_rows(rows: Iterable[Sequence[Any]]) -> dict[str, StoredZone]:
    try:
        return {
            name: StoredZone(
                _unpacked(base, delta), is_whole, files, snapshot, its_files, read_refused(refused)
            )
            for name, base, delta, is_whole, refused, files, snapshot, its_files in rows
        }
    except (zlib.error, zstandard.ZstdError, TypeError, ValueError) as error:
        raise StoreError(f"a zone's save is damaged: {error}") from None


def _unpacked(base: bytes | None, checkpoint: bytes) -> Checkpoint:
    """Decode a stored checkpoint. Format 1 has no base, and is compressed by zlib."""
    return decode(base, checkpoint) if base else dict(msgpack.unpackb(zlib.decompress(checkpoint)))


def read_refused(packed: bytes | None) -> dict[int, CharacterRow]:
    return {key: CharacterRow(*each) for key, each in msgpack.unpackb(packed)} if packed else {}
