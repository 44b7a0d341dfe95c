"""Single expressions and commands, from a scenario or from Python.

They are compiled for the spare room at the end of a zone's program, and run from there.
"""

import ast
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from ai.actions.dispatch import ACTION_NUMBERS
from ai.language.compiler import Compiler
from ai.language.listing import Fields, Listing
from ai.language.parsing import BrainError, expression_in
from ai.language.sequences import Sequences
from ai.program import SPARE_INSTRUCTIONS, Instruction
from world.catalog import table_of
from world.content.roster import Entry
from world.faults import Keys
from world.values import Type


@dataclass(frozen=True)
class Snippet:
    listing: Listing
    type: Type | None = None  # of an expression, which begins at `listing.first_address`
    steps: tuple[tuple[Fields, str], ...] = ()  # of commands, each with its text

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
    code.close(None)
    return _fitted(Snippet(code.listing, found))


def compile_commands(
    compiler: Compiler, speaker: Entry, actors: Mapping[str, int], text: str
) -> Snippet:
    """Raises `BrainError`."""
    code, steps = _code_for(compiler, speaker, actors), []
    for statement in code.statements(text):
        steps.append((code.step(statement), ast.unparse(statement)))
        code.scope.has_it = False
        if steps[-1][0]["action"] == ACTION_NUMBERS["_script"]:
            raise BrainError(f"{steps[-1][1]}: only a brain or a trigger can do a script's action")
    return _fitted(Snippet(code.listing, steps=tuple(steps)))


def _code_for(compiler: Compiler, speaker: Entry, actors: Mapping[str, int]) -> Sequences:
    scope = replace(
        compiler.scope_of(speaker), fault=_refuse, warn=_ignore, actors=actors, in_scenario=True
    )
    scope.facts = compiler.lexicon.zone_facts if scope.is_director else compiler.lexicon.facts
    base = compiler.listing
    return Sequences(Listing(first_address=base.address, first_routine=len(base.routines)), scope)


def _fitted(snippet: Snippet) -> Snippet:
    if len(snippet.listing.code) > SPARE_INSTRUCTIONS:
        raise BrainError(f"this needs more than {SPARE_INSTRUCTIONS:,} instructions")
    return snippet


def _refuse(_: Keys, message: str) -> NoReturn:
    raise BrainError(message)


def _ignore(_: Keys, __: str) -> None:
    pass
