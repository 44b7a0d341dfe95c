"""Lists, sets and maps, as values of the brain language.

A collection never changes. A table holds it as it holds any text, by the id of its JSON. So it is
saved, hashed and freed like a text, and two equal collections are the same number.

A member is a number, a boolean or a string. The string is a text, an item's name, a record's key,
or a character, which is written `name#id`.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from world.core.values import ValueType

DEFAULT_LIMIT = 100  # members
MAX_COLLECTION_SIZE = 10_000
MAX_COLLECTION_CHARS = 500_000  # of a collection or a record, as JSON

Member = float | bool | str


class DataType(NamedTuple):
    """A value's whole type."""

    type: ValueType
    of: ValueType = ValueType.NUMBER  # of a list's or a set's members, or of a map's values
    key: ValueType = ValueType.TEXT  # of a map's keys
    record: str = ""  # for a record, or a list of them

    @property
    def member(self) -> "DataType":
        """The type of what a loop over the collection gives."""
        of = {ValueType.MAP: self.key, ValueType.CONTAINER: ValueType.ITEM}.get(self.type, self.of)
        return DataType(of, record=self.record)

    def __str__(self) -> str:
        if self.type is ValueType.MAP:
            return f"a map from {self.key.noun} to {self.of.noun}"
        if self.type in (ValueType.LIST, ValueType.SET):
            return f"{self.type.value} of {self.record or self.of.noun}"
        return str(self.type.value).partition(",")[0].removesuffix(" in quotes")


@dataclass(frozen=True)
class CollectionValue:
    type: DataType
    # A set is held as a map whose values are all true. Both are in the order of their keys.
    members: tuple[Member, ...] | Mapping[Member, Member]

    @classmethod
    def of(cls, of_type: DataType, members: Iterable[Any] = ()) -> "CollectionValue":
        """Make a collection of those members. For a map, they are pairs."""
        if of_type.type is ValueType.LIST:
            return cls(of_type, tuple(members))
        pairs = dict(members) if of_type.type is ValueType.MAP else dict.fromkeys(members, True)
        return cls(of_type, dict(sorted(pairs.items())))

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> "CollectionValue":
        kind = next(each for each in ("list", "set", "map") if each in stored)
        outer, of, key = (
            ValueType[each.upper()] for each in (kind, stored["of"], stored.get("key", "text"))
        )
        return cls.of(DataType(outer, of, key, stored.get("record", "")), stored[kind])

    def __len__(self) -> int:
        return len(self.members)

    @property
    def pairs(self) -> Mapping[Member, Member]:
        assert isinstance(self.members, Mapping)
        return self.members

    @property
    def stored(self) -> dict[str, Any]:
        """The collection as it is saved: `{"set": ["a", "b"], "of": "text"}`."""
        kind, of, key, record = self.type
        is_map = kind is ValueType.MAP
        members = [*map(list, self.pairs.items())] if is_map else list(self.members)
        extra = {"key": key.noun} if is_map else {"record": record} if record else {}
        return {kind.noun: members, "of": of.noun, **extra}

    @cached_property
    def text(self) -> str:
        return to_json(self.stored)

    @property
    def plain(self) -> list[Any] | dict[str, Any]:
        """The collection as a client gets it. A map's keys become strings, as in JSON."""
        kind, of, key, _ = self.type
        if kind is not ValueType.MAP:
            return [plain_member(each, of) for each in self.members]
        return {str(plain_member(k, key)): plain_member(v, of) for k, v in self.pairs.items()}


def to_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def plain_member(member: Any, of_type: ValueType) -> Any:
    if of_type is ValueType.CHARACTER:
        return character_name(member) or None
    return member or None if of_type is ValueType.ITEM else member


def empty_member(of_type: ValueType) -> Member:
    return {ValueType.NUMBER: 0, ValueType.TRUTH: False}.get(of_type, "")


def character_key(name: str, character: int) -> str:
    """Return a character as a value. The id keeps it apart from any later owner of the name."""
    return f"{name}#{character}"


def character_name(key: str) -> str:
    return key.rpartition("#")[0]


def character_id(key: str) -> int:
    return int(key.rpartition("#")[2] or 0)
