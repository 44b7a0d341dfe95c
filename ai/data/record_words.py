"""What the brain language can do with records, rankings and presence, within a transaction."""

import json
import math

from ai.data import lookups
from ai.data.runtime import DataRuntime, check_fits, known
from ai.expressions.interpreter import evaluate
from world.content.specs.records import MAX_RANKED, MAX_RANKED_SKIP
from world.core.collections import (
    CollectionValue,
    DataType,
    character_id,
    plain_member,
    to_json,
)
from world.core.containers import visible
from world.core.outcomes import ActionFailed, Outcome
from world.core.record_keys import group_text
from world.core.values import ValueType

# A record is held as the id of its key, and its type is known when the rule is compiled.


def read_field(of: str, name: str, runtime: DataRuntime, row: int, record: float) -> float:
    field, transaction = runtime.spec.records[of].fields[name], runtime.transaction
    value = transaction.get(of, runtime.values.text(record), name)
    if transaction.is_waiting and field.value_type is ValueType.NUMBER:
        return math.nan  # so that it does not lead to the record whose key is 0
    return runtime.encode(value, field.data_type)


def write_field(
    runtime: DataRuntime, row: int, of: str, record: float, name: str, number: float
) -> None:
    field, key = runtime.spec.records[of].fields[name], runtime.values.text(record)
    value = known(runtime.decode(number, field.data_type))
    if field.value_type.is_collection:
        check_fits(value, runtime.transaction.get(of, key, name), field.limit)
    if isinstance(field.max, float):
        value = min(value, field.max)
    if isinstance(field.min, float):
        value = max(value, field.min)
    runtime.transaction.set(of, key, name, value)


def delete_record(runtime: DataRuntime, row: int, of: str, record: float) -> None:
    """What has been set aside in a record goes with it, as nobody could ever take that out."""
    key, transaction = runtime.values.text(record), runtime.transaction
    if transaction.record(of, key) is None:
        return
    for name, field in runtime.spec.records[of].fields.items():
        if field.type == "container" and transaction.get(of, key, name).only(runtime.spec.items):
            raise ActionFailed(Outcome.NOT_EMPTY)
    transaction.delete(of, key)


def record_exists(of: str, runtime: DataRuntime, row: int, record: float) -> float:
    return runtime.transaction.record(of, runtime.values.text(record)) is not None


def key_value(key_type: DataType, key: str) -> object:
    if key_type.type is not ValueType.NUMBER:
        return key
    return json.loads(key) if key.removeprefix("-")[:1].isdigit() else None


def list_ranked(
    name: str, runtime: DataRuntime, row: int, count: float, skip: float, *per: float
) -> float:
    ranking = runtime.spec.rankings[name]
    if not (0 <= count <= MAX_RANKED and 0 <= skip <= MAX_RANKED_SKIP):
        raise ActionFailed(Outcome.TOO_MUCH_WORK if count + skip > 0 else Outcome.UNKNOWN_NUMBER)
    group, keys = "", []
    if ranking.per:
        of_type = runtime.spec.records[ranking.of].fields[ranking.per].data_type
        group = group_text(runtime.decode(per[0], of_type))
    if group or not ranking.per:
        keys = runtime.transaction.ranked(name, ranking.of, group, int(skip), int(count))
    result = DataType(ValueType.LIST, ValueType.RECORD, record=ranking.of)
    return runtime.encode(CollectionValue.of(result, keys), result)


def place_in(ranking: str, runtime: DataRuntime, row: int, record: float) -> float:
    key = runtime.values.text(record)
    return float(runtime.transaction.look_up((lookups.PLACE, ranking, key), 0)) if key else 0


def new_key(runtime: DataRuntime, row: int) -> float:
    prefix = runtime.transaction.look_up((lookups.NEW_KEYS,), "")
    runtime.keys_made += 1
    return runtime.values.number_for(f"{prefix}{runtime.keys_made}") if prefix else 0


def character_named(name: str, runtime: DataRuntime, row: int) -> float:
    character = runtime.transaction.look_up((lookups.CHARACTER, name), "")
    return runtime.encode(character, DataType(ValueType.CHARACTER))


def zone_of(runtime: DataRuntime, row: int, character: float) -> float:
    number = character_id(runtime.values.text(character))
    name = runtime.transaction.look_up((lookups.PRESENCE, number), "") if number else ""
    return runtime.values.number_for(name)


def online(runtime: DataRuntime, row: int, character: float) -> float:
    return bool(runtime.values.text(zone_of(runtime, row, character)))


def ignored_by(runtime: DataRuntime, row: int, character: float) -> float:
    number = character_id(runtime.values.text(character))
    name = runtime.values.text(runtime.zone.relations[row].name)
    return bool(number and runtime.transaction.look_up((lookups.IGNORED, number, name), False))


def let_value(name: str, address: int, runtime: DataRuntime, row: int) -> float:
    """Return a `let`, which is evaluated once, when it is first needed."""
    lets, context = runtime.transaction.lets, runtime.zone.scratch.context
    if name not in lets:
        loops, runtime.loop_values = runtime.loop_values, {}
        value, runtime.loop_values = evaluate(runtime.zone, row, address), loops
        if context.failed:
            return value
        lets[name] = value
    return lets[name]


def for_message(of_type: DataType, runtime: DataRuntime, row: int, number: float) -> float:
    """Return the JSON that a client gets for a record, or for a list of them."""
    declared, transaction = runtime.spec.records[of_type.record], runtime.transaction

    def describe(key: str) -> dict[str, object]:
        found = {"key": plain_member(key_value(declared.key_type, key), declared.key_type.type)}
        for name, field in declared.fields.items():
            value = visible(transaction.get(of_type.record, key, name), runtime.spec.items)
            found[name] = getattr(value, "plain", plain_member(value, field.value_type))
        return found

    value = runtime.decode(number, of_type)
    plain = describe(value) if isinstance(value, str) else [*map(describe, value.members)]
    return runtime.values.number_for(to_json(plain))
