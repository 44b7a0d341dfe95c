"""A recording's file: MAGIC, and then records, each of them msgpack compressed by zlib.

Before each stands its sort (1 byte), its tick (8), its length (4), its CRC-32 (4) and its seal
(16), all big-endian. Reading ends at the first that is cut short or damaged.

    HEADER    {format, version, engine, world, tick_rate}; the first
    CONTENT   as `server.sim.saves.content_archive` packs it. Any after the first is a reload.
    KEYFRAME  [state hash, {zone: snapshot}], after its tick
    TICKS     [the inputs of each tick up to its own, by zone; the state hash after it, or nil]
    FAILURE   [the inputs of the tick after its own, for the zones that began it; what that tick
              raised, in a line; its traceback]; the last

Compiled code trusts a snapshot's indexes, so a crafted one could write anywhere in memory. The seal
is keyed by a secret of this user's, and tells the recordings made here from those that must be
played with bounds checks. It covers the seal before it, so that records cannot be recombined.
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

from world.jit.cache_dir import cache_root

FORMAT = 1
MAGIC = b"TEEM recording\n"
MAX_RECORD_BYTES = 1 << 29  # packed or unpacked

_FRAME = struct.Struct("!BQII16s")


class RecordType(IntEnum):
    HEADER = 0
    CONTENT = 1
    KEYFRAME = 2
    TICKS = 3
    FAILURE = 4


class RecordingError(ValueError):
    """Its text is for whoever opened the file."""


class RecordEntry(NamedTuple):
    sort: int  # one that this version does not know is passed over
    tick: int
    offset: int
    length: int


@dataclass(frozen=True)
class Recording:
    stream: BinaryIO  # kept open, so that it may be renamed meanwhile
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
    """For the records of one file, in their order."""

    def __init__(self) -> None:
        self._seal = b""

    def framed(self, sort: int, tick: int, value: object) -> bytes:
        data = zlib.compress(msgpack.packb(value), 1)
        self._seal = _seal(self._seal, sort, tick, data)
        return _FRAME.pack(sort, tick, len(data), _crc(sort, tick, data), self._seal) + data


def read_recording(stream: BinaryIO) -> Recording:
    if stream.read(len(MAGIC)) != MAGIC:
        raise RecordingError("is not a Teem recording")
    found = list(_records_in(stream))
    records = [record for record, _ in found]
    if [each.sort for each in records[:3]] != [
        RecordType.HEADER,
        RecordType.CONTENT,
        RecordType.KEYFRAME,
    ]:
        raise RecordingError("is cut off before its first keyframe, so there is nothing to play")
    is_cut = records[-1].offset + records[-1].length < stream.seek(0, os.SEEK_END)
    return Recording(stream, records, is_cut, all(is_sealed for _, is_sealed in found))


def _records_in(stream: BinaryIO) -> Iterator[tuple[RecordEntry, bool]]:
    before = b""
    while len(head := stream.read(_FRAME.size)) == _FRAME.size:
        sort, tick, length, crc, seal = _FRAME.unpack(head)
        offset, data = stream.tell(), stream.read(min(length, MAX_RECORD_BYTES))
        if len(data) != length or _crc(sort, tick, data) != crc:
            return
        is_sealed, before = secrets.compare_digest(seal, _seal(before, sort, tick, data)), seal
        yield RecordEntry(sort, tick, offset, length), is_sealed


def _crc(sort: int, tick: int, data: bytes) -> int:
    return zlib.crc32(data, zlib.crc32(struct.pack("!BQ", sort, tick)))


def _seal(before: bytes, sort: int, tick: int, data: bytes) -> bytes:
    digest = hashlib.blake2b(
        struct.pack("!16sBQ", before, sort, tick), digest_size=16, key=_secret()
    )
    digest.update(data)
    return digest.digest()


@cache
def _secret() -> bytes:
    """If it cannot be kept, every recording is a stranger's, which is only slower."""
    file: Path = cache_root() / "recordings.key"
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        if file.exists() and file.stat().st_size != 32:  # it is damaged
            file.unlink()
        with os.fdopen(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as stream:
            stream.write(secrets.token_bytes(32))
    with suppress(OSError):
        if len(secret := file.read_bytes()) == 32:
            return secret
    return secrets.token_bytes(32)
