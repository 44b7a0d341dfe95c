"""What a transaction asks about the world beyond its zone, and the answers that it gets.

A *lookup* is a tuple. These are its forms, each with its answer:

    (RECORD, type, key)                      the record's fields, or None
    (RANKED, ranking, group, skip, count)    a list of [key, fields]
    (PLACE, ranking, key)                    the record's place, or 0
    (CHARACTER, name)                        the character, or ""
    (PRESENCE, character's id)               its zone's name, or ""
    (IGNORED, character's id, name)          whether it ignores that name
    (NEW_KEYS,)                              a prefix that no key has had
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

RECORD, RANKED, PLACE = "record", "ranked", "place"
CHARACTER, PRESENCE, IGNORED, NEW_KEYS = "character", "presence", "ignored", "new_keys"

MAX_LOOKUPS = 1000  # for one transaction
MAX_RANKING_LOOKUPS = 16
MAX_ROUNDS = 16  # of asking, where each answer leads to a further lookup

Lookup = tuple[Any, ...]
RecordKey = tuple[str, str]  # the record's type, and its key
RecordFields = dict[str, Any]
RecordWrites = dict[RecordKey, RecordFields | None]  # None deletes the record


class Needs(NamedTuple):
    """All that a transaction has asked so far. It runs again from the start with the answers."""

    lookups: tuple[Lookup, ...] = ()
    locks: bool = False  # it may write, so no other process may until its writes are saved
    has_advanced: bool = False  # for a queue: those ahead of it have been done


def records_to_lock(needs: Needs) -> list[RecordKey]:
    return [each[1:] for each in needs.lookups if each[0] == RECORD and needs.locks]


class Answers(NamedTuple):
    """Answers to `Needs`, which are valid for one step."""

    values: Mapping[Lookup, Any] = {}
    is_locked: bool = False
