"""Compiles what a transaction adds to a command: its `let`, and each rule's commit step."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress

from ai.compiler.codegen.actions.data_actions import (
    find_change,
    is_field,
    push_container_exchange,
    push_delete,
    push_field_change,
)
from ai.compiler.codegen.actions.special_actions import exchange_parts
from ai.compiler.codegen.expressions.collections import add_inner_expression
from ai.compiler.codegen.expressions.expression_compiler import ExpressionCompiler
from ai.compiler.parser import BrainError, head_name, match_name, parse_expression, parse_statements
from ai.compiler.symbols.data_names import asks_the_world, find_channel, is_data
from ai.compiler.symbols.scope import Scope
from world.content.specs.commands import TransactionSpec
from world.core.collections import to_json
from world.core.values import ValueType
from world.parsing.diagnostics import KeyPath


def is_transaction(scope: Scope, command: TransactionSpec) -> bool:
    """Return whether a command needs anything that only a transaction has."""
    if command.let or any(each.type == "character" for each in command.args.values()):
        return True
    nodes = [node for text in command.texts for node in _nodes_in(text)]
    for call in [each for each in nodes if isinstance(each, ast.Call)]:
        if head_name(call) in ("chat", "send", "signal"):
            names = (
                find_channel(scope, e) for e in (*call.args, *(k.value for k in call.keywords))
            )
            for name in filter(None, names):
                nodes += _nodes_in(scope.symbols.spec.channels[name].members or "")
    return any(asks_the_world(scope, each) for each in nodes)


def add_lets(code: ExpressionCompiler, command: TransactionSpec, keys: KeyPath) -> None:
    """Compile the `let`, and bring each name into scope for those after it."""
    scope = code.scope
    for name, text in command.let.items():
        with scope.catch_errors((*keys, "let", name)):
            if name in scope.arguments:
                raise BrainError(f"{name!r} is also an argument; pick another name")
            address, found = add_inner_expression(code, parse_expression(text), None)
            if found.type in (ValueType.ENTITY, ValueType.PLACE):
                raise BrainError(f"`let` cannot name {found}")
            scope.lets = {**scope.lets, name: (found, address)}


def split_at_commit(
    scope: Scope, statements: list[ast.stmt]
) -> tuple[list[ast.stmt], list[ast.stmt]]:
    """Return the statements that commit together, and the actions that follow them."""
    are_atomic = [_is_exchange(each) or _changes_record(scope, each) for each in statements]
    count = [*are_atomic, False].index(False)
    if True in are_atomic and (deal := next(filter(None, map(dealing_word, statements)), None)):
        raise BrainError(
            f"`{deal}` has an exchange of its own, which cannot commit together with other "
            "changes; move those to one of `transactions`, and start that after it"
        )
    if True in are_atomic[count:]:
        late = ast.unparse(statements[are_atomic.index(True, count)])
        raise BrainError(
            f"put `{late}` before `{ast.unparse(statements[count])}`: changes to records and the "
            "exchange come first, and happen together or not at all"
        )
    if sum(map(_is_exchange, statements)) > 1:
        raise BrainError("a transaction has one exchange; put all the parts in it")
    return statements[:count], statements[count:]


def dealing_word(statement: ast.stmt) -> str | None:
    """Return the name of the statement's action, if it is one for which a player must pay."""
    call = getattr(statement, "value", None)
    function = call.func if isinstance(call, ast.Call) else None
    name = getattr(function, "id", getattr(function, "attr", None))
    return name if name in ("finish_quest", "buy_item", "sell_item") else None


def add_change(code: ExpressionCompiler, statement: ast.stmt) -> int:
    """Compile one of the statements that commit together. Return the address of its request."""
    address, call = code.listing.address, getattr(statement, "value", None)
    if change := find_change(code.scope, statement):
        push_field_change(code, change)
    elif isinstance(call, ast.Call) and head_name(call) == "delete":
        push_delete(code, call.args[0])
    else:
        push_container_exchange(code, exchange_parts(call or ast.Name("")))
    code.emit.ret()
    code.scope.writes_records |= _changes_record(code.scope, statement)
    return address


def commit_request(scope: Scope, statements: list[ast.stmt], changes: list[int]) -> str:
    """Return the request of a rule's commit step. It first evaluates each `let` that is used."""
    names = {e.id for each in statements for e in ast.walk(each) if isinstance(e, ast.Name)}
    used = {match_name(each, scope.lets) for each in names}
    lets = [[name, address] for name, (_, address) in scope.lets.items() if name in used]
    return to_json(["commit", lets, changes])


def _is_exchange(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and head_name(statement.value) == "exchange"


def _changes_record(scope: Scope, statement: ast.stmt) -> bool:
    if change := find_change(scope, statement):
        return is_field(scope, change.target)
    match statement:
        case ast.Expr(value=ast.Call(func=ast.Name(id="delete"), args=[record], keywords=[])):
            return is_data(scope, record)
        case ast.Expr(value=ast.Call(func=ast.Name(id="exchange"), args=parts)):
            calls = [each for each in parts if isinstance(each, ast.Call)]
            nodes = (e for part in calls for e in (*part.args, *(k.value for k in part.keywords)))
            return any(is_field(scope, each) for each in nodes)
    return False


def _nodes_in(text: str) -> Iterator[ast.AST]:
    """Yield the nodes of a condition or of actions, and of the values in their texts' braces."""
    statements: tuple[ast.AST, ...] = ()
    with suppress(BrainError):
        try:
            statements = parse_statements(text)
        except BrainError:
            statements = (parse_expression(text),)
    for node in (each for statement in statements for each in ast.walk(statement)):
        yield node
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            for inner in re.findall(r"\{([^{}]+)\}", node.value):
                yield from _nodes_in(inner)
