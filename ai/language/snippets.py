"""Single expressions and commands, from a scenario or from Python.

They are compiled for the spare room at the end of a zone's program, and run from there.
"""

import ast
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, NoReturn

import numpy as np
from numpy.typing import NDArray

from ai.actions.dispatch import ACTION_NUMBERS
from ai.language.compiler import Compiler
from ai.language.expressions import ExpressionCompiler
from ai.language.listing import Fields, Listing
from ai.language.parsing import BrainError, arguments_of, expression_in
from ai.language.sequences import ALIASES, action_in, compile_statement, read_statements
from ai.program import SPARE_INSTRUCTIONS, Instruction, RangeCheck
from ai.vocabulary import Parameter, Word
from world.catalog import table_of
from world.content.roster import Entry
from world.faults import Keys
from world.values import Type


class Request(NamedTuple):
    """What only a client can ask for: a world's command, or one of `forms.SCENARIO_ACTIONS`."""

    name: str
    arguments: dict[str, tuple[int, Type]]  # each one's address
    is_the_worlds: bool


_CLIENT_WORDS = {
    "choose": (Parameter("part", Type.TEXT),),
    "leave_game": (),
    "rejoin": (),
}


@dataclass(frozen=True)
class Snippet:
    listing: Listing
    type: Type | None = None  # of an expression, which begins at `listing.first_address`
    steps: tuple[Fields | Request, ...] = ()  # of commands

    @property
    def presence(self) -> str | None:
        """`leave_game` or `rejoin`, if it has one."""
        requests = (each for each in self.steps if isinstance(each, Request))
        return next((e.name for e in requests if not e.is_the_worlds and e.name != "choose"), None)

    @cached_property
    def code(self) -> NDArray[Any]:
        return np.asarray(table_of(Instruction, self.listing.code))


def compile_expression(
    compiler: Compiler, speaker: Entry, actors: Mapping[str, int], text: str, wanted: Type | None
) -> Snippet:
    """Raises `BrainError`."""
    code = _code_for(compiler, speaker, actors)
    if wanted:
        code.expect(expression_in(text), wanted)
    found = wanted or code.compile(expression_in(text), None)
    code.emit.ret()
    return _fitted(Snippet(code.listing, found))


def compile_commands(
    compiler: Compiler, speaker: Entry, actors: Mapping[str, int], text: str
) -> Snippet:
    """Raises `BrainError`."""
    code, steps = _code_for(compiler, speaker, actors), list[Fields | Request]()
    for statement in read_statements(code.scope, text):
        step = _request(compiler, code, statement) or compile_statement(code, statement)
        code.scope.has_it, words = False, ast.unparse(statement)
        waits = any(isinstance(each, dict) and not each["instant"] for each in steps)
        if isinstance(step, dict) and step["action"] == ACTION_NUMBERS["_script"]:
            raise BrainError(f"{words}: only a brain or a trigger can do a script's action")
        is_replaced = code.scope.is_player and _called(statement) in compiler.world.spec.commands
        is_request = is_replaced or isinstance(step, Request)
        if waits and (is_request or action_in(statement) == "exchange"):
            raise BrainError(f"{words} cannot wait its turn; give it a step of its own")
        steps.append(step)
    snippet = Snippet(code.listing, steps=tuple(steps))
    if snippet.presence and len(steps) > 1:
        raise BrainError(f"{snippet.presence}() needs a step of its own")
    return _fitted(snippet)


def _called(statement: ast.stmt) -> str:
    """By clients."""
    name = action_in(statement) or ""
    return "use" if name == "eat" else name


def _request(compiler: Compiler, code: ExpressionCompiler, statement: ast.stmt) -> Request | None:
    name, commands = action_in(statement) or "", compiler.world.spec.commands
    if not isinstance(statement, ast.Expr) or name not in (*commands, *_CLIENT_WORDS):
        return None
    if not code.scope.is_player:
        if ALIASES.get(name, name) in ACTION_NUMBERS:
            return None
        raise BrainError(f"only a player can {name}; say who does it with `as`")
    has_arguments = isinstance(statement.value, ast.Call) and bool(statement.value.args)
    built_in = compiler.world.built_in_commands.get(name)
    if built_in and built_in.fields is not None and has_arguments and not commands[name].args:
        return None  # the built-in form, which the step hands to the world's command
    parameters = _CLIENT_WORDS.get(name, ())
    if name in commands:
        parameters = tuple(
            Parameter(word, each.value_type, None if each.default is None else str(each.default))
            for word, each in commands[name].args.items()
        )
    arguments = {}
    for parameter, given in arguments_of(statement.value, Word(name, parameters, "", int)):
        if given is not None:
            arguments[parameter.name] = code.listing.address, parameter.type
            code.add(given, parameter.type, RangeCheck.EXACT)
    return Request(name, arguments, name in commands)


def _code_for(compiler: Compiler, speaker: Entry, actors: Mapping[str, int]) -> ExpressionCompiler:
    scope = replace(
        compiler.scope_of(speaker), fault=_refuse, warn=_ignore, actors=actors, in_scenario=True
    )
    scope.facts = compiler.lexicon.zone_facts if scope.is_director else compiler.lexicon.facts
    base = compiler.listing
    listing = Listing(first_address=base.address, first_routine=len(base.routines))
    scope.mentions = listing.mentions
    return ExpressionCompiler(listing, scope)


def _fitted(snippet: Snippet) -> Snippet:
    if len(snippet.listing.code) > SPARE_INSTRUCTIONS:
        raise BrainError(f"this needs more than {SPARE_INSTRUCTIONS:,} instructions")
    return snippet


def _refuse(_: Keys, message: str) -> NoReturn:
    raise BrainError(message)


def _ignore(_: Keys, __: str) -> None:
    pass
