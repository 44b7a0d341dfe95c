"""Emits instructions for the interpreter's stack machine."""

import ast
import math
from contextlib import AbstractContextManager
from typing import Protocol

from ai.compiler.listing import CheckSource, Fields, Listing
from ai.compiler.parser import BrainError
from ai.compiler.symbols.scope import Scope
from ai.core.program import Op, RangeCheck
from ai.core.subjects import LEADER, SELF, TARGET
from ai.core.vocabulary import WordFlag
from ai.expressions.terms.dispatch import TERM_NUMBERS, TERMS
from ai.scripting.routines import Routine
from world.core.collections import DataType
from world.core.values import MAX_AMOUNT, MAX_NUMBER, ValueType

MAX_INSTRUCTIONS = 1_000_000

LIVE_WORDS = {"self": SELF, "target": TARGET, "leader": LEADER}
LIMITS = (
    dict.fromkeys(RangeCheck, MAX_NUMBER)
    | dict.fromkeys((RangeCheck.AMOUNT, RangeCheck.COUNT, RangeCheck.ARGUMENT), MAX_AMOUNT)
    | {RangeCheck.TEXT: math.inf}
)


class Emitter:
    """Appends instructions to a listing. The scope says which line they come from."""

    def __init__(self, listing: Listing, scope: Scope) -> None:
        self._listing, self._scope = listing, scope

    def op(self, op: Op, value: float = 0, arity: int = 0) -> Fields:
        code = self._listing.code
        if len(code) >= MAX_INSTRUCTIONS:
            raise BrainError(f"a world's brains have at most {MAX_INSTRUCTIONS:,} instructions")
        code.append({"op": op, "value": value, "arity": arity, "if_nobody": 0, "if_dead": 0})
        return code[-1]

    def push(self, value: float) -> None:
        self.op(Op.PUSH, value)

    def push_text(self, text: str) -> None:
        """Intern a text or a name, and push its id."""
        self.push(self._listing.text(text))

    def ret(self) -> None:
        self.op(Op.RETURN)

    def patch_jump(self, jump: Fields) -> None:
        """Make an earlier instruction jump to the next one that is emitted."""
        jump["value"] = self._listing.address

    def term(self, name: str, arity: int, of_type: ValueType | None = None) -> None:
        """Emit a call to a built-in term.

        If `of_type` is given, the term is evaluated for the entity below its arguments on the
        stack.
        """
        op = Op.TERM if of_type is None else Op.TERM_OF
        instruction = self.op(op, TERM_NUMBERS[name], arity)
        if of_type is not None:
            allow_for_absence(instruction, of_type, WordFlag.ZERO_IF_DEAD in TERMS[name].flags)

    def check(self, node: ast.expr, use: RangeCheck) -> None:
        """Range-check, at run time, the value that `node` has left on the stack."""
        self._listing.checks[self._listing.address] = CheckSource(self._scope.keys, node)
        self.op(Op.CHECK, LIMITS[use], use)

    def call_on_top(self, routine: Routine) -> None:
        """Call a routine for the acting entity, when only its arguments have been pushed."""
        self.op(Op.UNDER, SELF, len(routine.types))
        self.call(routine)

    def call(self, routine: Routine) -> None:
        """Call a Python routine, whose entity and arguments have been pushed."""
        number, word = self._listing.routine(routine), routine.word
        if routine.file and (what := self._scope.precondition):
            raise BrainError(f"a {what} cannot call a script, as {word.name} does")
        instruction = self.op(Op.CALL, number, len(routine.types))
        allow_for_absence(instruction, word.result or ValueType.TRUTH, False)


class OperandCompiler(Protocol):
    """The interface through which each form of expression compiles its operands.

    `ExpressionCompiler` implements it. That class imports the forms' modules, so they cannot import
    it.
    """

    listing: Listing
    scope: Scope
    emit: Emitter

    def compile(self, node: ast.expr, wanted: ValueType | None) -> ValueType:
        """Emit code that leaves a value, and return its type."""

    def expect(self, node: ast.expr, wanted: ValueType) -> None:
        """Emit code that leaves a value of that type."""

    def typed(self, node: ast.expr) -> DataType:
        """Like `compile`, but return the whole type of a collection or a record."""

    def nested(self) -> AbstractContextManager[None]:
        """Count one more level and part of the expression against their limits."""


def unknown_value(of_type: ValueType) -> float:
    return math.nan if of_type is ValueType.NUMBER else 0


def allow_for_absence(instruction: Fields, of_type: ValueType, zero_if_dead: bool) -> None:
    instruction["if_nobody"] = unknown_value(of_type)
    instruction["if_dead"] = 0 if zero_if_dead else unknown_value(of_type)
