"""The contents of one save, and writing them within a transaction."""

import hashlib
import zlib
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import partial
from typing import Any, NamedTuple

import msgpack
from sqlalchemy import Connection, bindparam, delete, exists, or_, update

from ai.data.lookups import RecordFields, RecordKey
from server.persistence.database import schema
from server.persistence.database.rejected_rows import write_each
from server.persistence.database.statements import upsert
from server.persistence.queries.characters import (
    CharacterRow,
    SavedCharacter,
    describe_owner,
    without_accounts,
)
from server.persistence.queries.checkpoint_deltas import EncodedCheckpoint
from server.persistence.queries.sanctions import SanctionChange, put_changes
from server.sim.realm import character_account_id
from server.sim.saves.checkpoints import Checkpoint


class ContentCopy(NamedTuple):
    """A copy of the world's files."""

    digest: str
    files: bytes | None = None  # compressed by zlib; None if it is stored already

    @classmethod
    def of(cls, packed: bytes) -> "ContentCopy":
        return cls(hashlib.sha256(packed).hexdigest(), zlib.compress(packed))


class SaveBatch(NamedTuple):
    """Everything that one save commits in one transaction."""

    characters: Mapping[int, SavedCharacter]  # by character
    homes: Mapping[int, str]
    checkpoints: Mapping[str, Checkpoint]  # by zone
    snapshots: Mapping[str, bytes]  # each from the same tick as its zone's checkpoint
    content: ContentCopy | None  # the content that the zones were running
    is_last: bool = False  # no tick follows, so the snapshots hold the final state
    gone: frozenset[str] = frozenset()  # zones to delete, before the rest is written
    serial: int = 0  # rises with each attempt
    previous: int = 0  # the serial of the last save known to be committed
    sanctions: Collection[SanctionChange] = ()
    refused: frozenset[int] = frozenset()  # rejected characters, not to be retried yet
    records: Mapping[RecordKey, RecordFields | None] = {}  # None deletes the record


class SaveResult(NamedTuple):
    """The outcome of a committed batch."""

    written: dict[int, CharacterRow]  # by character, as are the next two
    refused: dict[int, CharacterRow]  # rejected, and stored in a zone's row instead
    deleted: set[int]  # characters whose accounts no longer exist
    faults: list[str]  # a message for each rejected row


def put_characters(connection: Connection, batch: SaveBatch) -> SaveResult:
    """Write a batch's characters, home networks and sanctions.

    Guests are reported as written, but storing them is left to the caller.
    """
    texts = {key: CharacterRow.of(key, each) for key, each in batch.characters.items()}
    rows = {
        character: {"account": account, "saved": each.saved, "aside": each.aside}
        for character, each in texts.items()
        if (account := character_account_id(character)) and character not in batch.refused
    }
    rejections = write_each(connection, rows, partial(upsert, connection, schema.characters))
    deleted = without_accounts(connection, rejections.keys())
    refused = {c: texts[c] for c in texts.keys() & (rejections.keys() | batch.refused) - deleted}
    written = {c: each for c, each in texts.items() if c not in refused and c not in deleted}
    faults = [
        f"the character of {describe_owner(each)}: {rejections[each]}"
        for each in rejections.keys() - deleted
    ]
    homes = {each: {"account": each, "network": home} for each, home in batch.homes.items()}
    moved = update(schema.accounts).where(schema.accounts.c.id == bindparam("account"))
    move = partial(connection.execute, moved.values(home=bindparam("network")))
    for account, reason in write_each(connection, homes, move).items():
        faults.append(f"the address of account {account}: {reason}")
    # The rows are sorted so that two processes cannot deadlock.
    changes = dict(sorted((each.key, each) for each in batch.sanctions))
    for key, reason in write_each(connection, changes, partial(put_changes, connection)).items():
        faults.append(f"the {key[0]} of {key[1]!r}: {reason}")
    return SaveResult(written, refused, deleted, faults)


def put_zones(
    connection: Connection,
    batch: SaveBatch,
    checkpoints: Mapping[str, EncodedCheckpoint],
    refused: Mapping[int, CharacterRow],
) -> None:
    """Write a batch's checkpoints, snapshots and content copy.

    A rejected character is stored in its own zone's row, or else in the batch's first zone's.
    """
    parked = defaultdict[str, list[Any]](list)
    for character, text in refused.items():
        zone = str(text.read().character.zone)
        parked[zone if zone in checkpoints else next(iter(checkpoints), "")].append(
            (character, text)
        )
    named = schema.zones.c.name, schema.bases.c.zone, schema.snapshots.c.zone
    for column in named if batch.gone else ():
        connection.execute(delete(column.table).where(column.in_(batch.gone)))
    if batch.content and batch.content.files:
        upsert(connection, schema.contents, [batch.content._asdict()])
    bases = [{"zone": name, "state": each.base} for name, each in checkpoints.items() if each.base]
    rows = [
        {
            "name": name,
            "checkpoint": each.delta,
            "is_whole": name in batch.snapshots,
            "content": batch.content and batch.content.digest,
            "refused": msgpack.packb(parked[name]) if name in parked else None,
        }
        for name, each in checkpoints.items()
    ]
    upsert(connection, schema.bases, bases)
    upsert(connection, schema.zones, rows)
    if batch.snapshots or batch.gone or (batch.content and batch.content.files):
        _replace_snapshots(connection, batch)


def _replace_snapshots(connection: Connection, batch: SaveBatch) -> None:
    """Replace the snapshots that new checkpoints make stale, and delete unused content copies."""
    snapshots, contents = schema.snapshots, schema.contents
    connection.execute(delete(snapshots).where(snapshots.c.zone.in_(batch.checkpoints)))
    rows = [
        {"zone": name, "content": batch.content and batch.content.digest, "state": each}
        for name, each in batch.snapshots.items()
    ]
    upsert(connection, snapshots, rows)
    is_needed = or_(
        *(exists().where(each.c.content == contents.c.digest) for each in (schema.zones, snapshots))
    )
    connection.execute(delete(contents).where(~is_needed))
