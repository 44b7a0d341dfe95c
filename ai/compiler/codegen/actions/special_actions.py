"""Compiles the actions whose arguments do not fit a task's fields.

They are `exchange` and `send`, and `note` and `teach`, which record examples for `teem collect`.
"""

import ast
from collections.abc import Iterator

from ai.actions.items.exchange import PART_SIZE, VOID
from ai.compiler.codegen.expressions.arguments import push_argument
from ai.compiler.codegen.expressions.expression_compiler import ExpressionCompiler
from ai.compiler.codegen.expressions.records import compile_message_field, sent_as
from ai.compiler.parser import (
    BrainError,
    bind_arguments,
    head_name,
    match_name,
    parse_expression,
    parse_statements,
)
from ai.compiler.symbols.resolution import constant_value
from ai.compiler.symbols.scope import Scope
from ai.compiler.symbols.special_forms import EXCHANGE_PARTS, MAX_MESSAGE_FIELDS
from ai.core.program import Op, RangeCheck
from ai.core.subjects import SELF
from ai.scripting.routines import example_routine, message_routine
from world.content.specs.reasoning import CHOICE, MAX_SENSES, OWN_COLUMNS
from world.core.values import ValueType
from world.gameplay.item_exchange import MAX_PARTS
from world.parsing.diagnostics import unknown_name

NOTE = "note(name, field=value, ...)"
MAX_COLUMNS = MAX_SENSES + 1


def exchange_parts(call: ast.expr) -> list[ast.expr]:
    parts = call.args if isinstance(call, ast.Call) and not call.keywords else []
    if not 0 < len(parts) <= MAX_PARTS or any(
        head_name(each) not in EXCHANGE_PARTS for each in parts
    ):
        forms = ", ".join(map(str, EXCHANGE_PARTS.values()))
        raise BrainError(f"exchange takes 1 to {MAX_PARTS} parts, each one of {forms}")
    return parts


def push_exchange(code: ExpressionCompiler, call: ast.expr) -> None:
    """Emit code that leaves the parts of an `exchange` in `Scratch.extras`."""
    for part in (parts := exchange_parts(call)):
        _push_part(code, part)
    code.emit.op(Op.STASH, arity=PART_SIZE * len(parts))


def push_message(code: ExpressionCompiler, call: ast.Call) -> None:
    """Emit code that builds the message of `send(to, name, field=value, ...)`."""
    fields = {each.arg: each.value for each in call.keywords if each.arg}
    if len(call.args) != 2 or len(fields) != len(call.keywords) or len(fields) > MAX_MESSAGE_FIELDS:
        form = f"send(to, name, field=value, ...), with at most {MAX_MESSAGE_FIELDS} fields"
        raise BrainError(f"{ast.unparse(call)} does not fit the form {form}")
    name = str(constant_value(code.scope, call.args[1], ValueType.CUE))
    code.emit.push(SELF)
    types = {field: compile_message_field(code, value) for field, value in fields.items()}
    code.listing.messages.append((name, types))
    code.emit.call(message_routine(name, {field: sent_as(each) for field, each in types.items()}))
    code.emit.check(call, RangeCheck.TEXT)


def _push_part(code: ExpressionCompiler, part: ast.expr) -> None:
    word = EXCHANGE_PARTS[head_name(part) or ""]
    arguments = {
        parameter.name: (parameter, node) for parameter, node in bind_arguments(part, word)
    }
    code.scope.word = word.name
    if "id" in arguments and arguments["id"][1] is not None:
        raise BrainError(f"{ast.unparse(part)}: `id` needs a container as `giver`")
    for name in ("item", "count", "giver", "to"):
        if name in arguments:
            push_argument(code, *arguments[name], False)
        else:
            code.emit.push(VOID)
    if word.name == "move" and arguments["giver"][1] is None and arguments["to"][1] is None:
        raise BrainError(f"{ast.unparse(part)} needs another entity as its `giver` or its `to`")


def push_example(code: ExpressionCompiler, call: ast.expr) -> None:
    if not isinstance(call, ast.Call) or len(call.args) != 1 or not call.keywords:
        raise BrainError(f"{ast.unparse(call)} does not fit the form {NOTE}")
    names = [each.arg or "" for each in call.keywords]
    if len({*names} - {"", *OWN_COLUMNS}) != len(names) or len(names) > MAX_COLUMNS:
        taken = " or ".join(OWN_COLUMNS)
        raise BrainError(f"a note has up to {MAX_COLUMNS} different fields, none called {taken}")
    name = str(constant_value(code.scope, call.args[0], ValueType.CUE))
    code.emit.push(SELF)
    types = {each.arg or "": code.number_or_other(each.value) for each in call.keywords}
    if {ValueType.PLACE, ValueType.ENTITY} & {*types.values()}:
        raise BrainError("a note's fields are numbers, conditions, texts or names")
    code.emit.call(example_routine(name, types))


def expand_teach(scope: Scope, statement: ast.stmt) -> Iterator[ast.stmt]:
    """Expand `teach` into a `note` of the network's senses, followed by the choice's actions."""
    call = getattr(statement, "value", None)
    if not isinstance(call, ast.Call) or len(call.args) != 2 or call.keywords:
        raise BrainError(f"{ast.unparse(statement)} does not fit the form teach(network, choice)")
    name = str(constant_value(scope, call.args[0], ValueType.NETWORK))
    if name not in scope.networks:
        raise BrainError("only a brain that has the network can teach it")
    network, written = (
        scope.networks[name].value,
        str(constant_value(scope, call.args[1], ValueType.CUE)),
    )
    if (choice := match_name(written, network.choices)) is None:
        raise BrainError(unknown_name(f"choice of {name}", written, network.choices))
    fields = [ast.keyword(sense, parse_expression(text)) for sense, text in network.senses.items()]
    fields.append(ast.keyword(CHOICE, ast.Constant(choice)))
    yield ast.Expr(ast.Call(ast.Name("note"), [ast.Name(name)], fields))
    yield from parse_statements(network.choices[choice].do)
