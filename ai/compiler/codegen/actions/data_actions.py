"""Compiles changes to collections and records, and exchanges that have containers."""

import ast
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from ai.actions.items.exchange import VOID
from ai.compiler.codegen.expressions.arguments import push_argument, push_holder
from ai.compiler.codegen.expressions.collections import NUMBER, call, compile_typed, expect_typed
from ai.compiler.codegen.expressions.emitter import OperandCompiler
from ai.compiler.codegen.expressions.records import expect_record, field_name
from ai.compiler.parser import BrainError, bind_arguments, head_name, split_owner
from ai.compiler.symbols.data_names import asks_the_world, collection_variable, is_data
from ai.compiler.symbols.resolution import find_old_value
from ai.compiler.symbols.scope import Scope
from ai.compiler.symbols.special_forms import EXCHANGE_PARTS
from ai.core.subjects import SELF
from ai.data import collection_words as words
from ai.data.container_exchange import EVERYTHING
from ai.data.runtime import DataRuntime, raw_routine
from world.core.collections import DataType
from world.core.values import ValueType
from world.parsing.diagnostics import unknown_name

_METHODS: dict[str, Callable[..., Any]] = {
    "add": words.add,
    "remove": words.remove,
    "clear": words.clear,
}


class Change(NamedTuple):
    """A statement that gives a collection a new value."""

    target: ast.expr
    method: str  # one of `_METHODS`, "put" for `target[key] = value`, or "assign"
    arguments: list[ast.expr]


def find_change(scope: Scope, statement: ast.stmt) -> Change | None:
    match statement:
        case ast.Assign(targets=[ast.Attribute(value=owner)]) if (
            not scope.in_transaction and asks_the_world(scope, owner)
        ):
            raise BrainError(
                f"only a command or one of `transactions` can change {ast.unparse(owner)}; start a "
                "transaction from here"
            )
        case ast.AugAssign(target=target, op=op, value=value):
            return find_change(scope, ast.Assign([target], ast.BinOp(target, op, value)))
        case ast.Assign(targets=[ast.Subscript(value=target, slice=key)], value=value):
            return Change(target, "put", [key, value])
        case ast.Assign(targets=[target], value=value) if _is_held_data(scope, target):
            return Change(target, "assign", [value])
        case ast.Expr(
            value=ast.Call(func=ast.Attribute(value=target, attr=method), args=args, keywords=[])
        ) if is_data(scope, target):
            if method not in _METHODS:
                raise BrainError(unknown_name("action on a collection", method, _METHODS))
            return Change(target, method, args)
    return None


def is_field(scope: Scope, node: ast.expr) -> bool:
    """Return whether the node, if it is a valid thing to change, is a record's field."""
    return scope.in_transaction and isinstance(node, ast.Attribute) and is_data(scope, node.value)


def push_field_change(code: OperandCompiler, change: Change) -> None:
    """Push the request to write a record's field."""
    code.emit.push(SELF)
    of, name = _push_field(code, change.target)
    field = code.scope.symbols.spec.records[of].fields[name]
    written = getattr(change.arguments[0], "value", None) if change.arguments else None
    if (
        field.one_of
        and isinstance(written, str)
        and "{" not in written
        and written not in field.one_of
    ):
        raise BrainError(unknown_name(name, written, field.one_of))
    code.scope.limits_text = True
    push_changed(code, change, field.data_type)
    code.scope.limits_text = False
    push_request(code, 2, lambda record, value: ("write", of, record, name, value))


def push_delete(code: OperandCompiler, record: ast.expr) -> None:
    code.emit.push(SELF)
    of = expect_record(code, record).record
    push_request(code, 1, lambda key: ("delete", of, key))


def push_request(code: OperandCompiler, arity: int, describe: Callable[..., Any]) -> None:
    """Turn the numbers that were pushed after SELF into the request that `describe` makes."""

    def run(runtime: DataRuntime, row: int, *numbers: float) -> float:
        return runtime.request(*describe(*numbers))

    code.emit.call(raw_routine(arity, ValueType.TEXT, run))


def _push_field(code: OperandCompiler, node: ast.expr) -> tuple[str, str]:
    """Push the record before the dot. Return its type and the field's name."""
    assert isinstance(node, ast.Attribute)
    record = expect_record(code, node.value)
    return record.record, field_name(code, record, node.attr)


def push_changed(code: OperandCompiler, change: Change, of_type: DataType) -> None:
    """Push the value that a change leaves in its target, which has that type."""
    target, method, arguments = change
    if of_type.type is ValueType.CONTAINER:
        raise BrainError(f"{ast.unparse(target)} is a container, which only `exchange` can change")
    if method == "assign":
        expect_typed(code, arguments[0], of_type)
        return
    is_map = of_type.type is ValueType.MAP
    types = {
        "put": [of_type.member if is_map else NUMBER, DataType(of_type.of)],
        "clear": [],
    }.get(method, [of_type.member])
    is_wrong = (method, of_type.type) in (("put", ValueType.SET), ("add", ValueType.MAP))
    if is_wrong or len(arguments) != len(types) or not of_type.type.is_collection:
        name = ast.unparse(target)
        forms = [f"{name}[key] = value"] * (of_type.type in (ValueType.LIST, ValueType.MAP))
        forms += [f"{name}.add(member)"] * (not is_map) + [
            f"{name}.remove(member)",
            f"{name}.clear()",
        ]
        advice = f"; write {' or '.join(forms)}" * of_type.type.is_collection
        raise BrainError(f"{name} is {of_type}{advice}")
    code.emit.push(SELF)
    compile_typed(code, target)
    for argument, wanted in zip(arguments, types, strict=True):
        expect_typed(code, argument, wanted)
    call(code, [of_type, *types], of_type, _METHODS.get(method, words.put))


def push_variable_change(code: OperandCompiler, change: Change, holder: ast.expr | None) -> str:
    """Push a collection variable's new value, checked against its limit. Return its name."""
    if (variable := collection_variable(code.scope, change.target)) is None:
        compile_typed(code, change.target)  # which reports an unknown name
        raise BrainError(f"{ast.unparse(change.target)} is not a variable that holds a collection")
    code.emit.push(SELF)
    push_holder(code, holder)
    push_changed(code, change, variable[1])
    code.emit.call(raw_routine(2, variable[1].type, partial(words.within_limit, variable[0])))
    return variable[0]


def has_container(scope: Scope, exchange: ast.expr) -> bool:
    parts = [each for each in getattr(exchange, "args", ()) if head_name(each) in EXCHANGE_PARTS]
    return any(
        parameter.name in ("giver", "to") and node is not None and is_data(scope, node)
        for part in parts
        for parameter, node in bind_arguments(part, EXCHANGE_PARTS[head_name(part) or ""])
    )


def push_container_exchange(code: OperandCompiler, parts: list[ast.expr]) -> None:
    """Push the request for an exchange that has containers."""
    code.emit.push(SELF)
    holders = [_push_part(code, each) for each in parts]

    def describe(*numbers: float) -> tuple[object, ...]:
        described = []
        for index, (giver, taker) in enumerate(holders):
            item, count, source, destination, single = numbers[5 * index :][:5]
            described.append([item, count, [source, *giver], [destination, *taker], single])
        return "exchange", described

    push_request(code, 5 * len(parts), describe)


def _push_part(code: OperandCompiler, part: ast.expr) -> list[tuple[str, ...]]:
    """Push a part's five numbers. Return the rest of its giver's and its taker's `Holder`."""
    word = EXCHANGE_PARTS[head_name(part) or ""]
    arguments = {
        parameter.name: (parameter, node) for parameter, node in bind_arguments(part, word)
    }
    code.scope.word, holders = word.name, list[tuple[str, ...]]()
    is_everything = is_everything_word(code.scope, arguments["item"][1])
    if is_everything:
        code.emit.push(EVERYTHING)
    else:
        push_argument(code, *arguments["item"], False)
    push_argument(code, *arguments["count"], False)
    for name in ("giver", "to"):
        node = arguments[name][1] if name in arguments else None
        if node is not None and is_data(code.scope, node):
            holders.append(_push_container(code, node))
            continue
        holders.append(())
        if name in arguments:
            push_argument(code, *arguments[name], False)
        else:
            code.emit.push(VOID)
    if word.name == "move" and arguments["giver"][1] is None and arguments["to"][1] is None:
        raise BrainError(f"{ast.unparse(part)} needs another entity as its `giver` or its `to`")
    single = arguments["id"][1] if "id" in arguments else None
    if (is_everything or single) and not holders[0]:
        raise BrainError(f"{ast.unparse(part)}: `everything` and `id` need a container as `giver`")
    code.expect(single or ast.Constant(0), ValueType.NUMBER)
    return holders


def is_everything_word(scope: Scope, node: ast.expr | None) -> bool:
    is_taken = "everything" in (*scope.symbols.names[ValueType.ITEM], *scope.arguments)
    return isinstance(node, ast.Name) and node.id == "everything" and not is_taken


def _push_container(code: OperandCompiler, node: ast.expr) -> tuple[str, ...]:
    if is_field(code.scope, node):
        of, name = _push_field(code, node)
        if code.scope.symbols.spec.records[of].fields[name].type != "container":
            raise BrainError(f"{ast.unparse(node)} should be a container")
        return name, of
    variable = collection_variable(code.scope, node)
    if variable is None or variable[1].type is not ValueType.CONTAINER:
        found = compile_typed(code, node)
        if found.type is ValueType.CONTAINER:
            raise BrainError(f"{ast.unparse(node)} is only a copy; name the container itself")
        raise BrainError(f"{ast.unparse(node)} is {found}, but should be an entity or a container")
    push_holder(code, split_owner(node)[0])
    return (variable[0],)


def _is_held_data(scope: Scope, target: ast.expr) -> bool:
    if old := find_old_value(scope, *split_owner(target)):
        return old[1].type.is_collection
    return is_field(scope, target) or collection_variable(scope, target) is not None
