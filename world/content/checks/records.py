"""Checks of a world's records, rankings, transactions and channels."""

import keyword

from world.content.checks.declarations import check_command, check_default
from world.content.specs.records import RankingSpec
from world.content.specs.variables import VariableSpec
from world.content.specs.world import WorldSpec
from world.core.values import ValueType
from world.parsing.diagnostics import KeyPath
from world.parsing.findings import Findings, Problems, check_known

CHAT_MANNERS = "say", "shout", "whisper", "party", "announce"  # a channel's name joins these

_NOT_FOR_FIELDS = {"seen_by", "saved", "keep", "resets", "regen"}
_TRANSACTION_ARGUMENTS = "number", "whole", "truth", "text", "item", "character"


def check_records(spec: WorldSpec, findings: Findings) -> None:
    problems = [*_check_words(spec)]
    for name, record in spec.records.items():
        for field, variable in record.fields.items():
            problems += _check_field(variable, spec, ("records", name, "fields", field))
    for name, ranking in spec.rankings.items():
        if not findings.has_gap_in(("records", ranking.of)):
            problems += _check_ranking(ranking, spec, ("rankings", name))
    for name, transaction in spec.transactions.items():
        problems += check_command(("transactions", name), transaction, spec)
        for word, argument in transaction.args.items():
            if argument.type not in _TRANSACTION_ARGUMENTS:
                message = f"{word}: a transaction runs later, so its arguments can only be"
                at = "transactions", name, "args", word
                problems.append((at, f"{message} {', '.join(_TRANSACTION_ARGUMENTS)}"))
    for keys, message in problems:
        findings.add(keys, message)


def _check_words(spec: WorldSpec) -> Problems:
    """Check the names that rules write without quotes."""
    found: list[KeyPath] = [
        (section, name)
        for section in ("records", "rankings", "channels")
        for name in getattr(spec, section)
    ]
    found += [("records", n, "fields", each) for n, r in spec.records.items() for each in r.fields]
    for keys in found:
        name = str(keys[-1])
        if not name.isidentifier() or name.startswith("_") or keyword.iskeyword(name):
            yield (
                keys,
                f"{name!r} should be one word that is not reserved, so that rules can use it",
            )
    for name in spec.channels.keys() & set(CHAT_MANNERS):
        yield ("channels", name), f"{name!r} is a built-in kind of chat; pick another name"


def _check_field(field: VariableSpec, spec: WorldSpec, keys: KeyPath) -> Problems:
    yield from check_default(field, spec, keys)
    if field.type == "container" and field.default:
        yield keys, "every unused key would hold these items; `create` them in an exchange instead"
    if keys[-1] == "key":
        yield keys, "`key` already stands for the record's key; pick another name"
    if field.value_type in (ValueType.ENTITY, ValueType.PLACE):
        yield keys, f"a record cannot hold {field.value_type.noun}; a player is `type: character`"
    for key in sorted(field.model_fields_set & _NOT_FOR_FIELDS):
        yield (*keys, key), f"a record's field has no `{key}`"
    for key, bound in field.bounds.items():
        if isinstance(bound, str):
            yield (*keys, key), f"{key}: should be a number, not {bound!r}"


def _check_ranking(ranking: RankingSpec, spec: WorldSpec, keys: KeyPath) -> Problems:
    yield from check_known("record", [ranking.of], spec.records, (*keys, "of"))
    if record := spec.records.get(ranking.of):
        fields = record.fields.items()
        numbers = [name for name, each in fields if each.value_type is ValueType.NUMBER]
        plain = [name for name, each in fields if not each.value_type.is_collection]
        yield from check_known("number field", [ranking.by], numbers, (*keys, "by"))
        yield from check_known("field of one value", [ranking.per], plain, (*keys, "per"))
