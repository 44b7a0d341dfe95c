"""YAML models of what belongs to the whole world: records, their rankings, and channels."""

from typing import Annotated, Literal

from pydantic import Field

from world.content.specs.renames import RenamableSpec
from world.content.specs.variables import VariableSpecs
from world.core.collections import DataType
from world.core.values import ValueType
from world.parsing.schema import Expression, Name, Spec

MAX_RECORD_TYPES = 256  # and as many rankings, channels and transactions
MAX_KEY_CHARS = 128
MAX_RANKED = 100  # records from one query
MAX_RANKED_SKIP = 100_000


class RecordSpec(RenamableSpec):
    placeholder = {"fields": {}}

    key: Literal["text", "character", "number"] = "text"
    """The type of the key by which a record is found."""
    fields: VariableSpecs
    """The record's fields, by name. Each is declared like a variable, with `default`, `type`, `of`,
    `key`, `limit`, `one_of`, and numbers for `min` and `max`. It cannot hold an entity or a place.
    """

    @property
    def key_type(self) -> DataType:
        return DataType(ValueType[self.key.upper()])


class RankingSpec(Spec):
    placeholder = {"of": "?", "by": "?"}

    of: Name
    """The type of record that is ranked."""
    by: Name
    """The number field that orders the records."""
    order: Literal["highest", "lowest"] = "highest"
    """Which comes first. Equal records are in the order of their keys."""
    per: Name | None = None
    """A field that divides the records into separate rankings, one for each of its values. A record
    in which that field is empty is in none.
    """


class ChannelSpec(Spec):
    members: Expression | None = None
    """The characters that the channel reaches, as a collection. It is worked out for whoever is
    sending. By default, the channel reaches everyone.
    """
    when: Expression | None = None
    """A condition that a player must meet to hear the channel, or to `chat` on it."""


Records = Annotated[dict[Name, RecordSpec], Field(max_length=MAX_RECORD_TYPES)]
Rankings = Annotated[dict[Name, RankingSpec], Field(max_length=MAX_RECORD_TYPES)]
Channels = Annotated[dict[Name, ChannelSpec], Field(max_length=MAX_RECORD_TYPES)]
