"""The copies of instanced zones: their keys, and who they belong to.

A running zone's *key* is its name, followed for a copy by `#` and the copy's number: `crypt#7`.
"""

import re
from collections.abc import Container
from dataclasses import dataclass, field

from world.content.resolved.namespaces import ZONES
from world.content.resolved.renames import Renames


@dataclass
class CopyInfo:
    """What the server knows about one copy. It is saved with the copy, but no step reads it."""

    number: int
    party: int = 0  # of whoever entered last; see `server.zones.parties`
    visitors: list[int] = field(default_factory=list)  # the characters who have entered
    empty_ticks: int = 0
    is_reset: bool = False  # nobody may enter, and it is removed once it is empty
    reset_ticks: int = 0  # its steps since then


def copy_key(zone: str, number: int) -> str:
    return f"{zone}#{number}"


def zone_in_key(key: str, zones: Container[object]) -> str:
    """Return the name of the zone that a key belongs to. One of `zones` may look like a copy."""
    return key if key in zones else re.sub(r"#[0-9]+\Z", "", key)


def current_zone_key(key: str, renames: Renames) -> str:
    """Return the key that a zone or a copy has now, if the zone has been renamed."""
    name = zone_in_key(key, renames.table.get(ZONES, ()))
    return renames.current(ZONES, name) + key.removeprefix(name)
