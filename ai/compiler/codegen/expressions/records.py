"""Compiles the expressions that read records, rankings and presence."""

import ast
from functools import partial

from ai.compiler.codegen.expressions.emitter import OperandCompiler
from ai.compiler.parser import BrainError, bind_arguments, head_name, match_name
from ai.core.subjects import SELF
from ai.core.vocabulary import Parameter, Word
from ai.data import record_words as words
from ai.data.runtime import raw_routine, typed_routine
from world.core.collections import DataType
from world.core.record_keys import key_text
from world.core.values import ValueType
from world.parsing.diagnostics import unknown_name

_OF_A_CHARACTER = {
    "online": (ValueType.TRUTH, words.online),
    "zone_of": (ValueType.TEXT, words.zone_of),
    "ignored_by": (ValueType.TRUTH, words.ignored_by),
}
_PAGE = Parameter("count", ValueType.NUMBER, "10"), Parameter("skip", ValueType.NUMBER, "0")


def compile_lookup(code: OperandCompiler, node: ast.expr) -> DataType:
    """Compile a node for which `asks_the_world` holds."""
    spec = code.scope.symbols.spec
    if not code.scope.in_transaction:
        raise BrainError(
            f"only a command or one of `transactions` can ask for {ast.unparse(node)}, since the "
            "answer takes a moment; start a transaction from here"
        )
    code.emit.push(SELF)
    match node:
        case ast.Subscript(value=ast.Name(id=name), slice=key):
            found = DataType(ValueType.RECORD, record=match_name(name, spec.records) or name)
            key_type = spec.records[found.record].key_type
            code.expect(key, key_type.type)
            code.emit.call(typed_routine([key_type], found, key_text))
            return found
        case ast.Call(func=ast.Name(id=name)) if ranking := match_name(name, spec.rankings):
            return _ranked(code, ranking, node)
        case ast.Call(func=ast.Name(id="place_in"), args=[ast.Name(id=name), record], keywords=[]):
            return _place(code, name, record)
        case ast.Call(func=ast.Name(id="new_key"), args=[], keywords=[]):
            code.emit.call(raw_routine(0, ValueType.TEXT, words.new_key))
            return DataType(ValueType.TEXT)
        case ast.Call(func=ast.Name(id=name), args=[who], keywords=[]) if name in _OF_A_CHARACTER:
            code.expect(who, ValueType.CHARACTER)
            code.emit.call(raw_routine(1, *_OF_A_CHARACTER[name]))
            return DataType(_OF_A_CHARACTER[name][0])
    form = {"place_in": "ranking, record", "new_key": ""}.get(head_name(node) or "", "character")
    raise BrainError(f"{ast.unparse(node)} does not fit the form {head_name(node)}({form})")


def compile_field(code: OperandCompiler, record: DataType, node: ast.expr) -> DataType:
    """Compile the field after the dot of the record that has been pushed."""
    declared = code.scope.symbols.spec.records[record.record]
    if ast.unparse(node) == "key":
        key_type = declared.key_type
        code.emit.call_on_top(typed_routine([record], key_type, partial(words.key_value, key_type)))
        return key_type
    name = field_name(code, record, ast.unparse(node))
    found = declared.fields[name].data_type
    code.emit.call_on_top(
        raw_routine(1, found.type, partial(words.read_field, record.record, name))
    )
    return found


def field_name(code: OperandCompiler, record: DataType, written: str) -> str:
    fields = code.scope.symbols.spec.records[record.record].fields
    if (name := match_name(written, fields)) is None:
        raise BrainError(unknown_name(f"field of {record.record}", written, fields))
    return name


def compile_exists(code: OperandCompiler, node: ast.expr) -> DataType:
    """Compile the rest of `exists(record)`, after SELF has been pushed."""
    of = expect_record(code, node).record
    code.emit.call(raw_routine(1, ValueType.TRUTH, partial(words.record_exists, of)))
    return DataType(ValueType.TRUTH)


def expect_record(code: OperandCompiler, node: ast.expr, of: str = "") -> DataType:
    found = code.typed(node)
    if found.type is not ValueType.RECORD or of not in ("", found.record):
        raise BrainError(f"{ast.unparse(node)} is {found}, but should be a record {of}".rstrip())
    return found


def compile_message_field(code: OperandCompiler, node: ast.expr) -> DataType:
    """Compile a value for a client. A record is written out with all its fields."""
    found = code.typed(node)
    if found.record:
        code.emit.call_on_top(raw_routine(1, ValueType.RECORD, partial(words.for_message, found)))
    return found


def sent_as(of_type: DataType) -> ValueType:
    """Return the type of what `compile_message_field` leaves on the stack."""
    return ValueType.RECORD if of_type.record else of_type.type


def _ranked(code: OperandCompiler, name: str, call: ast.expr) -> DataType:
    spec = code.scope.symbols.spec
    ranking = spec.rankings[name]
    fields = spec.records[ranking.of].fields if ranking.of in spec.records else {}
    if ranking.by not in fields or ranking.per not in (None, *fields):
        raise BrainError(f"the ranking {name!r} has an error")
    per = [Parameter(ranking.per, fields[ranking.per].value_type)] if ranking.per else []
    arguments = bind_arguments(call, Word(name, (*per, *_PAGE), "", int))
    for parameter, node in (*arguments[len(per) :], *arguments[: len(per)]):
        code.expect(node or ast.Constant(int(parameter.default or 0)), parameter.type)
    code.emit.call(raw_routine(len(arguments), ValueType.LIST, partial(words.list_ranked, name)))
    return DataType(ValueType.LIST, ValueType.RECORD, record=ranking.of)


def _place(code: OperandCompiler, written: str, record: ast.expr) -> DataType:
    rankings = code.scope.symbols.spec.rankings
    if (name := match_name(written, rankings)) is None:
        raise BrainError(unknown_name("ranking", written, rankings))
    expect_record(code, record, rankings[name].of)
    code.emit.call(raw_routine(1, ValueType.NUMBER, partial(words.place_in, name)))
    return DataType(ValueType.NUMBER)
