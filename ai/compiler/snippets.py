"""Compiles single expressions and commands, from a scenario or from Python.

They are compiled to run from the spare instructions at the end of a zone's program.
"""

import ast
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, NoReturn

import numpy as np
from numpy.typing import NDArray

from ai.actions.dispatch import ACTION_NUMBERS
from ai.compiler.codegen.actions.statements import (
    ALIASES,
    action_name,
    compile_statement,
    read_statements,
)
from ai.compiler.codegen.expressions.expression_compiler import ExpressionCompiler
from ai.compiler.codegen.expressions.records import compile_message_field, sent_as
from ai.compiler.listing import Fields, Listing
from ai.compiler.parser import BrainError, bind_arguments, head_name, parse_expression
from ai.compiler.symbols.data_names import is_data
from ai.compiler.world_compiler import WorldCompiler
from ai.core.program import SPARE_INSTRUCTIONS, Instruction, RangeCheck
from ai.core.vocabulary import Parameter, Word
from world.content.resolved.kinds import KindEntry
from world.core.table_builder import build_table
from world.core.values import ValueType
from world.parsing.diagnostics import KeyPath


class ClientRequest(NamedTuple):
    """A request that only clients make: a world's command, or one of `SCENARIO_ACTIONS`."""

    name: str
    arguments: dict[str, tuple[int, ValueType]]  # the address and type of each
    is_world_command: bool


_CLIENT_WORDS = {
    "choose": (Parameter("part", ValueType.TEXT),),
    "ignore": (Parameter("who", ValueType.CHARACTER),),
    "leave_game": (),
    "rejoin": (),
}


@dataclass(frozen=True)
class Snippet:
    listing: Listing
    type: ValueType | None = None  # of an expression, which begins at `listing.first_address`
    steps: tuple[Fields | ClientRequest, ...] = ()  # only for commands

    @property
    def presence(self) -> str | None:
        """The snippet's `leave_game` or `rejoin` request, or None if it has neither."""
        requests = (each for each in self.steps if isinstance(each, ClientRequest))
        names = (each.name for each in requests if not each.is_world_command)
        return next((each for each in names if each in ("leave_game", "rejoin")), None)

    @cached_property
    def code(self) -> NDArray[Any]:
        return np.asarray(build_table(Instruction, self.listing.code))


def compile_expression(
    compiler: WorldCompiler,
    speaker: KindEntry,
    actors: Mapping[str, int],
    text: str,
    wanted: ValueType | None,
) -> Snippet:
    """Compile an expression as the speaker would evaluate it. Raises `BrainError`."""
    code, node = _new_compiler(compiler, speaker, actors), parse_expression(text)
    code.scope.in_transaction = True  # whoever evaluates it answers its lookups at once
    if wanted:
        code.expect(node, wanted)
    is_whole = not wanted and is_data(code.scope, node)
    found = wanted or (
        sent_as(compile_message_field(code, node)) if is_whole else code.compile(node, None)
    )
    code.emit.ret()
    return _check_size(Snippet(code.listing, found))


def compile_commands(
    compiler: WorldCompiler, speaker: KindEntry, actors: Mapping[str, int], text: str
) -> Snippet:
    """Compile actions for the speaker to perform. Raises `BrainError`."""
    code, steps = _new_compiler(compiler, speaker, actors), list[Fields | ClientRequest]()
    for statement in read_statements(code.scope, text):
        code.scope.in_transaction = True  # a command's arguments may read records
        request = _compile_request(compiler, code, statement)
        code.scope.in_transaction = False
        step = request or compile_statement(code, statement)
        code.scope.has_it, words = False, ast.unparse(statement)
        waits = any(isinstance(each, dict) and not each["instant"] for each in steps)
        if isinstance(step, dict) and step["action"] == ACTION_NUMBERS["_script"]:
            raise BrainError(f"{words}: only a brain or a trigger can do a script's action")
        is_replaced = (
            code.scope.is_player and _client_name(statement) in compiler.world.spec.commands
        )
        is_request = is_replaced or isinstance(step, ClientRequest)
        if waits and (is_request or action_name(statement) == "exchange"):
            raise BrainError(f"{words} cannot wait its turn; give it a step of its own")
        steps.append(step)
    snippet = Snippet(code.listing, steps=tuple(steps))
    if snippet.presence and len(steps) > 1:
        raise BrainError(f"{snippet.presence}() needs a step of its own")
    return _check_size(snippet)


def _client_name(statement: ast.stmt) -> str:
    """Return the name by which clients know the statement's action."""
    name = action_name(statement) or ""
    return "use" if name == "eat" else name


def _compile_request(
    compiler: WorldCompiler, code: ExpressionCompiler, statement: ast.stmt
) -> ClientRequest | None:
    name, commands = action_name(statement) or "", compiler.world.spec.commands
    if not isinstance(statement, ast.Expr) or name not in (*commands, *_CLIENT_WORDS):
        return None
    if not code.scope.is_player:
        if ALIASES.get(name, name) in ACTION_NUMBERS:
            return None
        raise BrainError(f"only a player can {name}; say who does it with `as`")
    has_arguments = isinstance(statement.value, ast.Call) and bool(statement.value.args)
    built_in = compiler.world.built_in_commands.get(name)
    if built_in and built_in.fields is not None and has_arguments and not commands[name].args:
        return None  # the built-in form, which the step forwards to the world's command
    parameters = _CLIENT_WORDS.get(name, ())
    if name in commands:
        parameters = tuple(
            Parameter(word, each.value_type, None if each.default is None else str(each.default))
            for word, each in commands[name].args.items()
        )
    arguments = {}
    for parameter, argument in bind_arguments(statement.value, Word(name, parameters, "", int)):
        of_type = parameter.type
        if of_type is ValueType.CHARACTER:  # a client sends its name, and it may be offline
            is_actor = isinstance(argument, ast.Name) and argument.id in code.scope.actors
            of_type, node = (
                ValueType.TEXT,
                ast.Constant(head_name(argument)) if is_actor else argument,
            )
        else:
            node = argument
        if node is not None:
            arguments[parameter.name] = code.listing.address, of_type
            code.add(node, of_type, RangeCheck.EXACT)
    return ClientRequest(name, arguments, name in commands)


def _new_compiler(
    compiler: WorldCompiler, speaker: KindEntry, actors: Mapping[str, int]
) -> ExpressionCompiler:
    scope = replace(
        compiler.new_scope(speaker),
        error=_raise_error,
        warn=_ignore,
        actors=actors,
        in_scenario=True,
    )
    scope.facts = compiler.symbols.zone_facts if scope.is_controller else compiler.symbols.facts
    base = compiler.listing
    listing = Listing(first_address=base.address, first_routine=len(base.routines))
    scope.usages = listing.usages
    return ExpressionCompiler(listing, scope)


def _check_size(snippet: Snippet) -> Snippet:
    if len(snippet.listing.code) > SPARE_INSTRUCTIONS:
        raise BrainError(f"this needs more than {SPARE_INSTRUCTIONS:,} instructions")
    return snippet


def _raise_error(_: KeyPath, message: str) -> NoReturn:
    raise BrainError(message)


def _ignore(_: KeyPath, __: str) -> None:
    pass
