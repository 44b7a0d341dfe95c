"""The recording file: MAGIC, followed by records of zlib-compressed msgpack.

Each record is preceded by its type (1 byte), tick (8), length (4), CRC-32 (4) and seal (16), all
big-endian. Reading stops at the first record that is truncated or damaged.

    HEADER    {format, version, engine, world, tick_rate}; always first
    CONTENT   the world, from `server.sim.saves.content_archive`; a later one is a hot reload
    KEYFRAME  [state hash, {zone's key: snapshot}], taken after the record's tick
    TICKS     [a list, up to the record's tick; the state hash then, or nil]. The list has a map for
              each tick, with the inputs of each zone that stepped, and a list for each
              `CopyChange`. In format 1, a tick is a list with the inputs of every zone.
    FAILURE   [the inputs of the next tick, for the zones that began it; a one-line summary of
              the exception that it raised; the traceback]; always last

Compiled code trusts a snapshot's indexes, so a crafted snapshot could write anywhere in memory. The
seal is a MAC keyed by a secret of the current user. It distinguishes that user's recordings from
foreign ones, which must be played with bounds checks. Each seal covers the previous seal, so
records cannot be recombined.
"""

import hashlib
import os
import secrets
import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import msgpack

from world.cache_dir import cache_root

FORMAT = 3  # format 2 lacks the inputs for records, channels and the calendar
MAGIC = b"TEEM recording\n"
MAX_RECORD_BYTES = 1 << 29  # compressed or not

_FRAME = struct.Struct("!BQII16s")


class RecordType(IntEnum):
    HEADER = 0
    CONTENT = 1
    KEYFRAME = 2
    TICKS = 3
    FAILURE = 4


class CopyChange(NamedTuple):
    """A copy of an instanced zone has been opened or removed, between two ticks."""

    zone: str
    number: int
    seed: int | None = None  # None for a removal


class RecordingError(ValueError):
    """A problem with a recording. The message is written for the person who opened the file."""


class RecordEntry(NamedTuple):
    record_type: int  # a `RecordType`; types that this version does not know are skipped
    tick: int
    offset: int
    length: int


@dataclass(frozen=True)
class Recording:
    stream: BinaryIO  # kept open, so that the file may be renamed while it is read
    records: list[RecordEntry]
    is_cut: bool
    is_own: bool

    def read(self, record: RecordEntry) -> Any:
        self.stream.seek(record.offset)
        unpacker = zlib.decompressobj()
        data = unpacker.decompress(self.stream.read(record.length), MAX_RECORD_BYTES)
        if not unpacker.eof:
            raise RecordingError(f"a record unpacks to more than {MAX_RECORD_BYTES:,} bytes")
        return msgpack.unpackb(data)


class RecordFramer:
    """Frames and seals the records of one file. It must be given them in order."""

    def __init__(self) -> None:
        self._seal = b""

    def framed(self, record_type: int, tick: int, value: object) -> bytes:
        data = zlib.compress(msgpack.packb(value), 1)
        self._seal = _seal(self._seal, record_type, tick, data)
        return (
            _FRAME.pack(record_type, tick, len(data), _crc(record_type, tick, data), self._seal)
            + data
        )


def read_recording(stream: BinaryIO) -> Recording:
    if stream.read(len(MAGIC)) != MAGIC:
        raise RecordingError("is not a Teem recording")
    found = list(_records_in(stream))
    records = [record for record, _ in found]
    if [each.record_type for each in records[:3]] != [
        RecordType.HEADER,
        RecordType.CONTENT,
        RecordType.KEYFRAME,
    ]:
        raise RecordingError("is cut off before its first keyframe, so there is nothing to play")
    is_cut = records[-1].offset + records[-1].length < stream.seek(0, os.SEEK_END)
    return Recording(stream, records, is_cut, all(is_sealed for _, is_sealed in found))


def _records_in(stream: BinaryIO) -> Iterator[tuple[RecordEntry, bool]]:
    previous_seal = b""
    while len(head := stream.read(_FRAME.size)) == _FRAME.size:
        record_type, tick, length, crc, seal = _FRAME.unpack(head)
        offset, data = stream.tell(), stream.read(min(length, MAX_RECORD_BYTES))
        if len(data) != length or _crc(record_type, tick, data) != crc:
            return
        is_sealed, previous_seal = (
            secrets.compare_digest(seal, _seal(previous_seal, record_type, tick, data)),
            seal,
        )
        yield RecordEntry(record_type, tick, offset, length), is_sealed


def _crc(record_type: int, tick: int, data: bytes) -> int:
    return zlib.crc32(data, zlib.crc32(struct.pack("!BQ", record_type, tick)))


def _seal(previous_seal: bytes, record_type: int, tick: int, data: bytes) -> bytes:
    digest = hashlib.blake2b(
        struct.pack("!16sBQ", previous_seal, record_type, tick), digest_size=16, key=_secret()
    )
    digest.update(data)
    return digest.digest()


@cache
def _secret() -> bytes:
    """Return the user's key for seals, creating it if need be. If the key cannot be stored, every
    recording counts as foreign, which only makes playback slower."""
    file: Path = cache_root() / "recordings.key"
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        if file.exists() and file.stat().st_size != 32:  # damaged
            file.unlink()
        with os.fdopen(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as stream:
            stream.write(secrets.token_bytes(32))
    with suppress(OSError):
        if len(secret := file.read_bytes()) == 32:
            return secret
    return secrets.token_bytes(32)
