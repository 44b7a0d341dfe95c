"""`Ranking`: how one of a world's rankings orders the records that are stored."""

from typing import Any, NamedTuple

from ai.data.lookups import RecordFields
from ai.data.transaction import default_of
from world.content.specs.world import WorldSpec
from world.core.collections import to_json
from world.core.record_keys import group_text
from world.core.values import string_id


class Ranking(NamedTuple):
    """A definition that needs no world to apply, so that it can be stored with the records."""

    record: str
    by: str
    by_default: float
    sign: int  # -1 puts the highest first
    per: str | None
    per_default: Any

    @property
    def id(self) -> int:
        return string_id(to_json(self))

    def entry(self, fields: RecordFields | None) -> tuple[str, float] | None:
        """Return a record's group and its score, of which the lowest is first; or None if it is
        not in the ranking."""
        if fields is None:
            return None
        score = fields.get(self.by)
        score = score if type(score) in (int, float) else self.by_default
        group = group_text(fields.get(self.per, self.per_default)) if self.per else ""
        return (group, self.sign * float(score or 0)) if group or not self.per else None


def rankings_of(spec: WorldSpec) -> dict[str, Ranking]:
    found = {}
    for name, each in spec.rankings.items():
        fields, sign = spec.records[each.of].fields, -1 if each.order == "highest" else 1
        per_default = default_of(fields[each.per]) if each.per else None
        found[name] = Ranking(
            each.of, each.by, default_of(fields[each.by]), sign, each.per, per_default
        )
    return found
