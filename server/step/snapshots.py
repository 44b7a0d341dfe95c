"""A zone's whole state as bytes, and as a hash.

A snapshot is one msgpack map: `format`, the blueprint's `fingerprint`, the zone's `id`, its
`players` as [character, row, name], its `room`, its `phrases`, and its `tables` as zlib-compressed
bytes by name. The hash needs no phrase, since the tables hold each one's own hash.
"""

import hashlib
import zlib

import msgpack

from ai.doors import follow_doors
from server.step.blueprint import Blueprint
from server.step.inputs import Player
from server.step.population import settle
from server.step.zone import RunningZone
from world.zone import Room

FORMAT = 4


def state_hash(zone: RunningZone) -> str:
    digest = hashlib.sha256(msgpack.packb(_players(zone)))
    for memory in zone.tables.own_bytes().values():
        digest.update(memory)
    return digest.hexdigest()


def take_snapshot(zone: RunningZone) -> bytes:
    tables = {name: zlib.compress(memory, 1) for name, memory in zone.tables.own_bytes().items()}
    return msgpack.packb(
        {
            "format": FORMAT,
            "fingerprint": zone.blueprint.fingerprint,
            "id": zone.id,
            "players": _players(zone),
            "room": zone.room,
            "phrases": list(zone.values.phrases.values()),
            "tables": tables,
        }
    )


def restore_snapshot(blueprint: Blueprint, snapshot: bytes) -> RunningZone:
    """Compiled code trusts the indexes in its tables, so restore only what Teem itself wrote."""
    saved = msgpack.unpackb(snapshot)
    if saved["format"] != FORMAT:
        raise ValueError(f"the snapshot has format {saved['format']}; this Teem reads {FORMAT}")
    if saved["fingerprint"] != blueprint.fingerprint:
        raise ValueError("the snapshot was taken of other content")
    zone = RunningZone(blueprint, saved["id"], 0, Room(*saved["room"]))
    for phrase in saved["phrases"]:
        zone.values.number_for(phrase)
    for name, memory in zone.tables.own_bytes().items():
        memory[:] = zlib.decompress(saved["tables"][name])
    zone.players.update({character: Player(row, name) for character, row, name in saved["players"]})
    follow_doors(zone.tables)
    settle(zone.tables)
    return zone


def _players(zone: RunningZone) -> list[tuple[int, int, str]]:
    return [(character, *player) for character, player in zone.players.items()]
