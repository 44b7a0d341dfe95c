"""`Ranking`: how one of a world's rankings orders the records that are stored."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ai.data.lookups import RecordFields
from ai.data.record_fields import default_of
from ai.data.record_names import field_names
from world.content.specs.variables import VariableSpec
from world.content.specs.world import WorldSpec
from world.core.collections import to_json
from world.core.record_keys import group_text
from world.core.values import ValueType, string_id


class Ranking(NamedTuple):
    """A definition that needs no world to apply, so that it can be stored with the records."""

    record: str
    by: str
    by_default: float
    sign: int  # -1 puts the highest first
    per: str | None
    per_default: Any
    # These are for a world with renames: the names that `by` and `per` may have in a record, and
    # the current text for each former one in `per`.
    by_names: Sequence[str] = ()
    per_names: Sequence[str] = ()
    per_renames: Mapping[str, str] = {}

    @property
    def id(self) -> int:
        return string_id(to_json(self if any(self[6:]) else self[:6]))

    def entry(self, fields: RecordFields | None) -> tuple[str, float] | None:
        """Return a record's group and its score, of which the lowest is first; or None if it is
        not in the ranking."""
        if fields is None:
            return None
        score = _value_in(fields, self.by_names or [self.by], self.by_default)
        score = score if type(score) in (int, float) else self.by_default
        per = _value_in(fields, self.per_names or [self.per], self.per_default) if self.per else ""
        group = group_text(self.per_renames.get(per, per) if isinstance(per, str) else per)
        return (group, self.sign * float(score or 0)) if group or not self.per else None


def _value_in(fields: RecordFields, names: Sequence[str], default: Any) -> Any:
    return next((fields[each] for each in names if fields.get(each, default) != default), default)


def rankings_of(spec: WorldSpec) -> dict[str, Ranking]:
    found = {}
    for name, each in spec.rankings.items():
        fields, sign = spec.records[each.of].fields, -1 if each.order == "highest" else 1
        per_default = default_of(fields[each.per]) if each.per else None
        found[name] = Ranking(
            spec.records[each.of].stored_name(each.of),
            each.by,
            default_of(fields[each.by]),
            sign,
            each.per,
            per_default,
            _former_names(each.by, fields),
            _former_names(each.per, fields),
            _renamed_groups(each.per, fields[each.per], spec) if each.per else {},
        )
    return found


def _former_names(name: str | None, fields: Mapping[str, VariableSpec]) -> list[str]:
    return field_names(name, fields[name]) if name and fields[name].was else []


def _renamed_groups(name: str, field: VariableSpec, spec: WorldSpec) -> dict[str, str]:
    if field.value_type is ValueType.ITEM:
        return {old: item for item, each in spec.items.items() for old in each.was}
    return {old: new for new, former in spec.was.values.get(name, {}).items() for old in former}
