"""Compiles expressions: operators, conditionals, `one_of` and brain parameters."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial

from ai.compiler.codegen.expressions.collections import (
    compile_typed,
    convert_character,
    expect_typed,
)
from ai.compiler.codegen.expressions.emitter import Emitter
from ai.compiler.codegen.expressions.fuzzy import compile_degree, compile_fuzzy_test, is_fuzzy
from ai.compiler.codegen.expressions.literals import compile_literal
from ai.compiler.codegen.expressions.references import compile_reference
from ai.compiler.listing import Listing, ValueLabel
from ai.compiler.parser import BrainError, head_name, match_name, parse_expression, split_owner
from ai.compiler.symbols.data_names import is_data
from ai.compiler.symbols.resolution import (
    check_choice,
    expand_parameter,
    is_built_in,
    type_of_name,
    yields_name,
)
from ai.compiler.symbols.scope import Scope
from ai.compiler.symbols.special_forms import MAX_OPTIONS
from ai.core.program import Op, RangeCheck
from ai.core.subjects import SELF
from ai.data.record_words import character_named
from ai.data.runtime import raw_routine
from world.core.collections import DataType
from world.core.constants import NONE
from world.core.values import ValueType
from world.parsing.diagnostics import KeyPath

MAX_NESTING = 32
MAX_PARTS = 2000

RANGES = {ValueType.NUMBER: RangeCheck.ARGUMENT, ValueType.AMOUNT: RangeCheck.AMOUNT}
EXACT_RANGES = {ValueType.NUMBER: RangeCheck.EXACT, ValueType.AMOUNT: RangeCheck.COUNT}

_ARITHMETIC: dict[type, Op] = {
    ast.Add: Op.ADD,
    ast.Sub: Op.SUBTRACT,
    ast.Mult: Op.MULTIPLY,
    ast.Div: Op.DIVIDE,
    ast.Mod: Op.REMAINDER,
}
_COMPARISONS: dict[type, Op] = {
    ast.Lt: Op.LESS,
    ast.LtE: Op.AT_MOST,
    ast.Gt: Op.GREATER,
    ast.GtE: Op.AT_LEAST,
    ast.Eq: Op.EQUAL,
    ast.NotEq: Op.UNEQUAL,
}


class ExpressionCompiler:
    """Compiles the expressions of one scope into a listing.

    It handles operators and parameters itself, and hands literals, references and fuzzy conditions
    to their own modules, which call back through `OperandCompiler` for their operands.
    """

    def __init__(self, listing: Listing, scope: Scope) -> None:
        self.listing, self.scope, self.emit = listing, scope, Emitter(listing, scope)
        self._depth = 0
        self._parts = 0  # nodes compiled so far in the outermost expression

    def add_text(
        self, text: str | None, keys: KeyPath, wanted: ValueType, use: RangeCheck | None = None
    ) -> int:
        """Parse and compile an expression. Return its address, or NONE if absent or invalid."""
        if text is not None:
            self.scope.word = ""
            with self.scope.catch_errors(keys):
                return self.add(parse_expression(text), wanted, use)
        return NONE

    def add(self, node: ast.expr, wanted: ValueType, use: RangeCheck | None = None) -> int:
        """Compile an expression, and return its address.

        A number is range-checked as `use` says, or by default like an action's argument.
        """
        address = self.listing.address
        self.expect(node, wanted)
        if wanted in RANGES:
            self.emit.check(node, RANGES[wanted] if use is None else use)
        self.emit.ret()
        return address

    def expect(self, node: ast.expr, wanted: ValueType) -> None:
        is_actor = self.scope.in_transaction and head_name(node) in self.scope.actors
        if wanted is ValueType.CHARACTER and is_actor:
            self.emit.push(SELF)  # by name, as the actor may be offline or in another zone
            self.emit.call(raw_routine(0, wanted, partial(character_named, head_name(node) or "")))
            return
        found = self.compile(node, wanted)
        wanted = ValueType.NUMBER if wanted is ValueType.AMOUNT else wanted
        if wanted is ValueType.TEXT and found.is_name:  # a name can be used as text
            if found is ValueType.ITEM:
                self.emit.term("_name_of", 1)
        elif (found, wanted) == (ValueType.DOOR, ValueType.PLACE):
            self.emit.term("_door_place", 1)
        elif convert_character(self, found, wanted):
            return
        elif found is not wanted and (found, wanted) != (ValueType.ENTITY, ValueType.PLACE):
            text = ast.unparse(node)
            hint = (
                f"; try exists({text})"
                if (found, wanted) == (ValueType.ENTITY, ValueType.TRUTH)
                else ""
            )
            found_words = found.value.partition(",")[0]
            raise BrainError(f"{text} is {found_words}, but should be {wanted.value}{hint}")

    def compile(self, node: ast.expr, wanted: ValueType | None) -> ValueType:
        """Compile a node and return its type. `wanted` decides how a name is interpreted."""
        if wanted is not ValueType.ABILITIES and is_data(self.scope, node):
            return compile_typed(self, node).type
        if isinstance(node, ast.Name) and (name := match_name(node.id, self.scope.params)):
            with self._parameter(name, wanted) as expansion:
                return self.compile(expansion, wanted)
        with self.nested():
            if isinstance(node, ast.IfExp):
                return self._conditional(node, wanted)
            if isinstance(node, ast.Call) and head_name(node) == "one_of":
                return self._one_of(node, wanted)
            if wanted in (ValueType.NUMBER, ValueType.AMOUNT) and is_fuzzy(node):
                compile_degree(self, node)
                return ValueType.NUMBER
            return compile_literal(self, node, wanted) or self._operation(node)

    def typed(self, node: ast.expr) -> DataType:
        return compile_typed(self, node)

    def number_or_other(self, node: ast.expr) -> ValueType:
        """Compile a node as its own type, except that a fuzzy condition yields its degree."""
        return self.compile(node, ValueType.NUMBER if is_fuzzy(node) else None)

    def _operation(self, node: ast.expr) -> ValueType:
        match node:
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return self._binary(ast.Constant(0), Op.SUBTRACT, operand)
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _ARITHMETIC:
                return self._binary(left, _ARITHMETIC[type(op)], right)
            case ast.Name() | ast.Call() | ast.Attribute():
                return compile_reference(self, node)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                self.expect(operand, ValueType.TRUTH)
                self.emit.op(Op.NOT)
            case ast.BoolOp(op=op, values=values):
                self._chain(Op.AND if isinstance(op, ast.And) else Op.OR, values)
            case ast.Compare(left=left, ops=[op], comparators=[right]) if type(op) in _COMPARISONS:
                self._compare(left, _COMPARISONS[type(op)], right)
            case ast.Compare(ops=[ast.Is() | ast.IsNot()]):
                compile_fuzzy_test(self, node)
            case ast.Compare(left=left, ops=[_, _, *_] as ops, comparators=rights):
                links = zip([left, *rights], ops, rights, strict=False)
                self._chain(Op.AND, [ast.Compare(a, [op], [b]) for a, op, b in links])
            case _:
                raise BrainError(f"{ast.unparse(node)} is not part of the brain language")
        return ValueType.TRUTH

    def _binary(self, left: ast.expr, op: Op, right: ast.expr) -> ValueType:
        self.expect(left, ValueType.NUMBER)
        self.expect(right, ValueType.NUMBER)
        self.emit.op(op)
        return ValueType.NUMBER

    def _compare(self, left: ast.expr, op: Op, right: ast.expr) -> None:
        if op not in (Op.EQUAL, Op.UNEQUAL):
            self._binary(left, op, right)
            return
        if _is_plain_text(left) and _is_plain_text(right):
            self.scope.record_comparison(ast.unparse(left), ast.unparse(right))
        # A bare name, an entity or a collection that is written out takes the other's type.
        if self._is_only_a_name(left) or (
            is_data(self.scope, right) and not is_data(self.scope, left)
        ):
            left, right = right, left
        owner, rest = split_owner(left)
        asks_state = head_name(rest) == "state" if owner else is_built_in(self.scope, rest, "state")
        if asks_state and not yields_name(self.scope, right, ValueType.STATE):
            self._in_state(left, right)
            if op is Op.UNEQUAL:
                self.emit.op(Op.NOT)
            return
        check_choice(self.scope, left, right)
        if is_data(self.scope, left):
            expect_typed(self, right, whole_type := compile_typed(self, left))
            found = whole_type.type
        else:
            self.expect(right, found := self.compile(left, None))
        if found is ValueType.ITEM:
            self.emit.term("_same_item", 2)
            self.emit.push(True)
        self.emit.op(op)

    def _is_only_a_name(self, node: ast.expr) -> bool:
        if isinstance(node, ast.Name):
            return type_of_name(self.scope, node) is not None
        return isinstance(node, ast.Constant) and isinstance(node.value, str)

    def _in_state(self, state: ast.expr, name: ast.expr) -> None:
        owner, outer = split_owner(state)[0], self.scope.word
        compile_reference(self, state)  # only so that an explanation can show it
        self.emit.op(Op.JUMP_UNLESS, self.listing.address + 1)
        if owner is not None:
            self.expect(owner, ValueType.ENTITY)
        self.scope.word = "state" if owner is None else "_in_state"
        self.expect(name, ValueType.STATE)
        self.scope.word = outer
        self.emit.term("_in_state", 1, None if owner is None else ValueType.TRUTH)

    def _chain(self, op: Op, values: list[ast.expr]) -> None:
        jumps = []
        for index, value in enumerate(values):
            if index:
                jumps.append(self.emit.op(op))
            # At the top level, an error in one operand must not hide errors in the next.
            with self.scope.catch_errors(self.scope.keys) if self._depth == 1 else nullcontext():
                self.expect(value, ValueType.TRUTH)
        for jump in jumps:
            self.emit.patch_jump(jump)

    def _option(self, node: ast.expr, wanted: ValueType | None) -> ValueType:
        if wanted is None:
            return self.compile(node, None)
        self.expect(node, wanted)
        return ValueType.NUMBER if wanted is ValueType.AMOUNT else wanted

    def _conditional(self, node: ast.IfExp, wanted: ValueType | None) -> ValueType:
        self.expect(node.test, ValueType.TRUTH)
        to_other = self.emit.op(Op.JUMP_UNLESS)
        found = self._option(node.body, wanted)
        to_end = self.emit.op(Op.JUMP)
        self.emit.patch_jump(to_other)
        self.expect(node.orelse, found)
        self.emit.patch_jump(to_end)
        return found

    def _one_of(self, call: ast.Call, wanted: ValueType | None) -> ValueType:
        options: list[tuple[ast.expr, ast.expr]] = [(each, ast.Constant(1)) for each in call.args]
        options += [(ast.Name(each.arg or "**"), each.value) for each in call.keywords]
        if not 0 < len(options) <= MAX_OPTIONS:
            raise BrainError(f"one_of takes 1 to {MAX_OPTIONS} values")
        for value, weight in options:
            wanted = self._option(value, wanted)
            self.expect(weight, ValueType.AMOUNT)
            self.emit.check(weight, RangeCheck.WEIGHT)
        assert wanted
        self.listing.labels[self.listing.address] = ValueLabel(call, wanted)
        self.emit.op(Op.PICK, arity=len(options))
        return wanted

    @contextmanager
    def nested(self) -> Iterator[None]:
        self._parts = self._parts + 1 if self._depth else 1
        if self._depth > MAX_NESTING:
            raise BrainError(f"an expression nests at most {MAX_NESTING} deep")
        if self._parts > MAX_PARTS:
            raise BrainError(f"an expression has at most {MAX_PARTS:,} parts, with its parameters")
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1

    @contextmanager
    def _parameter(self, name: str, wanted: ValueType | None) -> Iterator[ast.expr]:
        """Yield the expression that a brain parameter stands for.

        The parameter is hidden inside its own value, so `home: home` means the built-in word.
        """
        params = self.scope.params
        try:
            expansion = expand_parameter(self.scope, name, wanted)
            self.scope.params = {key: value for key, value in params.items() if key != name}
            with self.nested():
                yield expansion
        except BrainError as error:
            where = (
                ""
                if "(the parameter" in str(error)
                else f" (the parameter {name} is {params[name]!r})"
            )
            raise BrainError(f"{error}{where}") from None
        finally:
            self.scope.params = params


def _is_plain_text(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str) and "{" not in node.value
