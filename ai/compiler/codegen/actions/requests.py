"""Compiles the actions that Python performs: publishing, starting a transaction, and quests'."""

import ast
from collections.abc import Callable
from typing import Any

from ai.actions.dispatch import ACTIONS
from ai.compiler.codegen.actions.data_actions import push_request
from ai.compiler.codegen.actions.special_actions import push_message
from ai.compiler.codegen.expressions.arguments import (
    push_argument,
    push_arguments,
    push_holder,
    push_owner,
)
from ai.compiler.codegen.expressions.collections import CHARACTER, compile_typed, convert_character
from ai.compiler.codegen.expressions.expression_compiler import ExpressionCompiler
from ai.compiler.parser import (
    BrainError,
    bind_arguments,
    head_name,
    match_name,
    parse_expression,
    split_owner,
)
from ai.compiler.symbols.data_names import find_channel, is_data
from ai.compiler.symbols.resolution import find_variable, is_built_in
from ai.compiler.symbols.scope import Scope
from ai.core.subjects import SELF
from ai.core.vocabulary import Parameter, Word
from ai.data import channels
from ai.data.runtime import DataRuntime, known, raw_routine
from ai.quests.vocabulary import PLAYER_ACTIONS
from world.core.collections import DataType, character_id
from world.core.values import ValueType
from world.parsing.diagnostics import unknown_name

# Makes a payload from the runtime, the sender's row, the channel, its audience and some numbers.
Payload = Callable[..., list[Any]]


def find_request(code: ExpressionCompiler, call: ast.expr) -> Callable[[], None] | None:
    """If the call is one of these actions, return a function that pushes its request."""
    scope, (owner, rest) = code.scope, split_owner(call)
    name = head_name(rest) or ""
    if transaction := match_name(name, scope.symbols.spec.transactions):
        return lambda: _push_start(code, transaction, owner, rest)
    if name in PLAYER_ACTIONS:
        return lambda: _push_player_action(code, PLAYER_ACTIONS[name], owner, rest)
    if not isinstance(call, ast.Call) or owner is not None:
        return None
    if name == "chat":
        return lambda: _push_chat(code, call)
    if name == "send" and call.args and _is_audience(scope, call.args[0]):
        return lambda: _push_message(code, call)
    to = next(
        (each.value for each in call.keywords if each.arg == "to"), [None, *call.args[1:2]][-1]
    )
    if name == "signal" and to is not None and _is_audience(scope, to):
        return lambda: _push_signal(code, call, to)
    return None


def _push_player_action(
    code: ExpressionCompiler, word: Word, owner: ast.expr | None, call: ast.expr
) -> None:
    if owner is None and not code.scope.is_player:
        raise BrainError(f"only a player can {word.name}; write source.{ast.unparse(call)}")
    code.emit.push(SELF)
    push_owner(code, owner)
    push_arguments(code, call, word)
    push_request(code, 1 + len(word.parameters), lambda *numbers: (word.name, *numbers))


def _is_audience(scope: Scope, node: ast.expr) -> bool:
    """Return whether a recipient is a channel or characters, rather than an entity."""
    if find_channel(scope, node) or is_data(scope, node):
        return True
    owner, rest = split_owner(node)
    if not isinstance(rest, ast.Name):
        return False
    if owner is None and rest.id in scope.arguments:
        return scope.arguments[rest.id] is ValueType.CHARACTER
    return ValueType.CHARACTER in (find_variable(scope, owner, rest.id) or ())


def _push_chat(code: ExpressionCompiler, call: ast.Call) -> None:
    if len(call.args) != 2 or call.keywords:
        raise BrainError(f"{ast.unparse(call)} does not fit the form chat(channel, text)")
    if not find_channel(code.scope, call.args[0]):
        known_channels = code.scope.symbols.spec.channels
        raise BrainError(unknown_name("channel", ast.unparse(call.args[0]), known_channels))

    def payload(runtime: DataRuntime, row: int, channel: str, audience: Any, text: float) -> Any:
        return channels.chat_payload(runtime, row, channel, audience, runtime.values.text(text))

    finish = _begin_publication(code, call.args[0])
    code.scope.limits_text = True
    code.expect(call.args[1], ValueType.TEXT)
    code.scope.limits_text = False
    finish(1, payload)


def _push_message(code: ExpressionCompiler, call: ast.Call) -> None:
    finish, code.scope.word = _begin_publication(code, call.args[0]), "send"
    push_message(code, call)
    finish(1, lambda runtime, *rest: [channels.MESSAGE, runtime.values.text(rest[-1])])


def _push_signal(code: ExpressionCompiler, call: ast.Call, to: ast.expr) -> None:
    name, _, amount, within = bind_arguments(call, ACTIONS["signal"])
    if within[1] is not None:
        raise BrainError("a signal to a channel or to characters has no `within`")
    finish, code.scope.word = _begin_publication(code, to), "signal"
    push_argument(code, *name, False)
    push_argument(code, *amount, False)
    finish(2, lambda run, *rest: [channels.SIGNAL, run.values.text(rest[-2]), known(rest[-1])])


def _begin_publication(code: ExpressionCompiler, to: ast.expr) -> Callable[[int, Payload], None]:
    """Push the audience. Return a function to call once the payload's numbers are pushed too."""
    channel = find_channel(code.scope, to) or ""
    members = code.scope.symbols.spec.channels[channel].members if channel else None
    node = parse_expression(members) if members else None if channel else to
    code.emit.push(SELF)
    of_type = None if node is None else _push_characters(code, node)

    def finish(arity: int, payload: Payload) -> None:
        def run(runtime: DataRuntime, row: int, *numbers: float) -> float:
            audience = None
            if of_type:
                value = runtime.decode(numbers[0], of_type)
                keys = [value] if isinstance(value, str) else value.members
                audience = sorted({*map(character_id, keys)} - {0})
            made = payload(runtime, row, channel, audience, *numbers[-arity:])
            return runtime.request("publish", channel, audience, made)

        code.emit.call(raw_routine(arity + bool(of_type), ValueType.TEXT, run))

    return finish


def _push_characters(code: ExpressionCompiler, node: ast.expr) -> DataType:
    found = compile_typed(code, node)
    if convert_character(code, found.type, ValueType.CHARACTER):
        return CHARACTER
    if CHARACTER not in (found, found.member):
        raise BrainError(f"{ast.unparse(node)} is {found}, but should be one or more characters")
    return found


def _push_start(
    code: ExpressionCompiler, name: str, owner: ast.expr | None, call: ast.expr
) -> None:
    scope, declared = code.scope, code.scope.symbols.spec.transactions[name].args
    is_leaving = any(each.name == "left_game" for each in scope.events)
    if is_leaving and not is_built_in(scope, owner, "zone") and (owner or scope.is_player):
        raise BrainError(f"the player is leaving, so have the zone do it: zone.{name}(...)")
    parameters = tuple(
        Parameter(word, each.value_type, None if each.default is None else str(each.default))
        for word, each in declared.items()
    )
    code.emit.push(SELF)
    push_holder(code, owner)
    for parameter, node in bind_arguments(call, Word(name, parameters, "", int)):
        default = declared[parameter.name].default
        is_nobody = parameter.type is ValueType.CHARACTER
        code.expect(
            node or (ast.Name("nobody") if is_nobody else ast.Constant(default)), parameter.type
        )

    def run(runtime: DataRuntime, row: int, subject: float, *numbers: float) -> float:
        values = {
            each.name: known(runtime.decode(number, DataType(each.type)))
            for each, number in zip(parameters, numbers, strict=True)
        }
        return runtime.request("start", subject, name, values)

    code.emit.call(raw_routine(1 + len(parameters), ValueType.TEXT, run))
