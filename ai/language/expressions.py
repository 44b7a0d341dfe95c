"""Code for an expression: constants, names of things, and the operators between its words."""

import ast
import re
from collections.abc import Iterator
from contextlib import contextmanager

from ai.language.forms import MAX_OPTIONS
from ai.language.listing import Label
from ai.language.parsing import BrainError, as_declared, expression_in, split_owner, word_in
from ai.language.words import Words
from ai.program import Op
from ai.scripts.routines import template_routine
from ai.subjects import SELF
from ai.terms.dispatch import TERMS
from world.faults import unknown
from world.schema import MAX_NAME_CHARS
from world.values import MAX_AMOUNT, MAX_TEXT_CHARS, Type

MAX_NESTING = 32
MAX_PARTS = 2000
MAX_PLACEHOLDERS = 8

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
_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([^{}]+)\}")


class Expressions(Words):
    _depth = 0
    _parts = 0  # of the outermost expression, so far

    def add(self, node: ast.expr, wanted: Type) -> int:
        """Compile an expression, and return its address. A number is made finite."""
        address = self.listing.address
        self.expect(node, wanted)
        self.close(wanted)
        return address

    def close(self, of_type: Type | None) -> None:
        if of_type in (Type.NUMBER, Type.AMOUNT):
            self.listing.emit(Op.TAME, 0 if of_type is Type.AMOUNT else -MAX_AMOUNT)
        self.listing.emit(Op.RETURN)

    def expect(self, node: ast.expr, wanted: Type) -> None:
        found = self.compile(node, wanted)
        wanted = Type.NUMBER if wanted is Type.AMOUNT else wanted
        if found is not wanted and (found, wanted) != (Type.ENTITY, Type.PLACE):
            text = ast.unparse(node)
            hint = f"; try exists({text})" if (found, wanted) == (Type.ENTITY, Type.TRUTH) else ""
            found_words = found.value.partition(",")[0]
            raise BrainError(f"{text} is {found_words}, but should be {wanted.value}{hint}")

    def compile(self, node: ast.expr, wanted: Type | None) -> Type:
        """What is wanted decides how a bare name or a quoted one is read."""
        if isinstance(node, ast.Name) and (name := as_declared(node.id, self.scope.params)):
            with self._parameter(name, wanted) as meaning:
                return self.compile(meaning, wanted)
        with self._nested():
            if isinstance(node, ast.IfExp):
                return self._either(node, wanted)
            if isinstance(node, ast.Call) and word_in(node) == "one_of":
                return self._one_of(node, wanted)
            return self._literal(node, wanted) or self._operation(node)

    def meaning_of(self, name: str, wanted: Type | None) -> ast.expr:
        """A parameter's text is an expression, except where text or a name is wanted."""
        value = self.scope.params[name]
        if not isinstance(value, str) or wanted is Type.TEXT or (wanted and wanted.is_name):
            return ast.Constant(value)
        return ast.Constant(value) if self.region_in(ast.Constant(value)) else expression_in(value)

    def constant(self, node: ast.expr, wanted: Type) -> str | float:
        """A name or a number that is known before the world runs."""
        if isinstance(node, ast.Name) and (parameter := as_declared(node.id, self.scope.params)):
            node = self.meaning_of(parameter, wanted)
        if wanted.is_name:
            return self._name(node, wanted)
        if isinstance(node, ast.Constant) and type(node.value) in (int, float):
            return float(ast.literal_eval(node)) if abs(ast.literal_eval(node)) < 1e18 else 1e18
        raise BrainError(f"{ast.unparse(node)} should be a plain number, or a parameter")

    def _literal(self, node: ast.expr, wanted: Type | None) -> Type | None:
        if wanted is Type.ABILITIES:
            return self._abilities(node)
        if wanted and wanted.is_name and not self._gives_a_name(node, wanted):
            self._push_name(node, wanted)
            return wanted
        if wanted is Type.PLACE and self.region_in(node):
            self.expect(node, Type.REGION)
            self.emit_term("_centre", 1)
            return Type.PLACE
        match node:
            case ast.Constant(value=str(text)):
                return self._text(text)
            case ast.Name(id=name) if wanted is Type.TEXT and not self.is_known(name):
                raise BrainError(f"{name} should be text in quotes")
            case ast.Constant(value=bool()) | ast.Name(id="true" | "false"):
                self.listing.emit(Op.PUSH, ast.unparse(node).lower() == "true")
                return Type.TRUTH
            case ast.Constant(value=int(number) | float(number)) if number <= 1e18:
                self._push_number(number, wanted)
                return Type.NUMBER
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int(n) | float(n))) if (
                n <= 1e18
            ):
                self._push_number(-n, wanted)
                return Type.NUMBER
        return None

    def _push_number(self, number: float, wanted: Type | None) -> None:
        scope = self.scope
        if wanted is Type.AMOUNT and number < 0:
            scope.warn(scope.keys, f"{number:g} counts as 0 in {scope.word or 'this place'}")
        elif scope.word == "chance" and wanted is Type.AMOUNT and number > 1:
            scope.warn(
                scope.keys, f"chance is from 0 to 1; for {number:g}%, write {number / 100:g}"
            )
        self.listing.emit(Op.PUSH, number)

    def _gives_a_name(self, node: ast.expr, wanted: Type) -> bool:
        """As `kind` and `target.state` do."""
        owner, rest = split_owner(node)
        name = word_in(rest) or ""
        is_term = name in TERMS and TERMS[name].result is wanted
        return is_term and (owner is not None or name not in self.scope.lexicon.names[wanted])

    def _push_name(self, node: ast.expr, wanted: Type) -> None:
        scope = self.scope
        if scope.word == "goto" and word_in(node) == "previous" and "previous" not in scope.states:
            self.listing.emit(Op.PUSH, -1 - scope.depth)
        else:
            self.listing.emit(Op.PUSH, self.listing.text(self._name(node, wanted)))

    def _name(self, node: ast.expr, wanted: Type) -> str:
        """It may be quoted, and must be if it is not one word."""
        scope, name = (
            self.scope,
            node.id if isinstance(node, ast.Name) else getattr(node, "value", 0),
        )
        if (
            not isinstance(name, str)
            or not 0 < len(name) <= MAX_NAME_CHARS
            or not name.isprintable()
        ):
            hint = "quote a name that is not a plain word"
            raise BrainError(f"{ast.unparse(node)} should be {wanted.value}; {hint}")
        known = scope.lexicon.names.get(wanted)
        if wanted is Type.STATE and scope.word != "_in_state":
            known = scope.states
        declared = name if known is None else as_declared(name, known)
        if declared is None:
            raise BrainError(unknown(wanted.noun, name, known or ()))
        scope.mention(wanted, declared)
        return declared

    def _abilities(self, node: ast.expr) -> Type:
        """The bits of their slots, which differ from one kind of mob to the next."""
        listed = node.elts if isinstance(node, ast.List | ast.Tuple) else [node]
        self.listing.emit(Op.PUSH, 0)
        for name in dict.fromkeys(self.constant(each, Type.ABILITY) for each in listed):
            self.listing.emit(Op.PUSH, self.listing.text(str(name)))
            self.emit_term("_ability_bit", 1)
            self.listing.emit(Op.ADD)
        return Type.ABILITIES

    def _text(self, text: str) -> Type:
        if not text.isprintable() or len(text) > MAX_TEXT_CHARS:
            raise BrainError(f"text has at most {MAX_TEXT_CHARS} characters, all printable")
        pieces, fields = [""], []
        end = 0
        for found in _PLACEHOLDER.finditer(text):
            pieces[-1] += text[end : found.start()] + ("" if found[1] else found[0][0])
            end = found.end()
            if found[1]:
                fields.append(expression_in(found[1]))
                pieces.append("")
        pieces[-1] += text[end:]
        if len(fields) > MAX_PLACEHOLDERS:
            raise BrainError(f"a text has at most {MAX_PLACEHOLDERS} values in braces")
        self.listing.emit(Op.PUSH, SELF if fields else self.listing.text(pieces[0]))
        if fields:
            self.emit_call(template_routine(pieces, [self.compile(each, None) for each in fields]))
        return Type.TEXT

    def _operation(self, node: ast.expr) -> Type:
        match node:
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return self._binary(ast.Constant(0), Op.SUBTRACT, operand)
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _ARITHMETIC:
                return self._binary(left, _ARITHMETIC[type(op)], right)
            case ast.Name() | ast.Call() | ast.Attribute():
                return self.word(node)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                self.expect(operand, Type.TRUTH)
                self.listing.emit(Op.NOT)
            case ast.BoolOp(op=op, values=values):
                self._chain(Op.AND if isinstance(op, ast.And) else Op.OR, values)
            case ast.Compare(left=left, ops=[op], comparators=[right]) if type(op) in _COMPARISONS:
                self._compare(left, _COMPARISONS[type(op)], right)
            case ast.Compare(left=left, ops=[_, _, *_] as ops, comparators=rights):
                links = zip([left, *rights], ops, rights, strict=False)
                self._chain(Op.AND, [ast.Compare(a, [op], [b]) for a, op, b in links])
            case _:
                hint = (
                    "; try contains(text, ...), or == with `or`"
                    if " in " in ast.unparse(node)
                    else ""
                )
                raise BrainError(f"{ast.unparse(node)} is not part of the brain language{hint}")
        return Type.TRUTH

    def _binary(self, left: ast.expr, op: Op, right: ast.expr) -> Type:
        self.expect(left, Type.NUMBER)
        self.expect(right, Type.NUMBER)
        self.listing.emit(op)
        return Type.NUMBER

    def _compare(self, left: ast.expr, op: Op, right: ast.expr) -> None:
        if op not in (Op.EQUAL, Op.UNEQUAL):
            self._binary(left, op, right)
            return
        if self._is_only_a_name(left):  # its type is the other's
            left, right = right, left
        owner, rest = split_owner(left)
        asks_state = word_in(rest) == "state" if owner else self.is_built_in(rest, "state")
        if asks_state and not self._gives_a_name(right, Type.STATE):
            self._in_state(left, right)
            if op is Op.UNEQUAL:
                self.listing.emit(Op.NOT)
        else:
            self.expect(right, self.compile(left, None))
            self.listing.emit(op)

    def _is_only_a_name(self, node: ast.expr) -> bool:
        if isinstance(node, ast.Name):
            names = self.scope.lexicon.names.values()
            return not self.is_known(node.id) and any(node.id in each for each in names)
        return isinstance(node, ast.Constant) and isinstance(node.value, str)

    def _in_state(self, state: ast.expr, name: ast.expr) -> None:
        owner, outer = split_owner(state)[0], self.scope.word
        self.word(state)  # only so that an explanation can show it
        self.listing.emit(Op.JUMP_UNLESS, self.listing.address + 1)
        if owner is not None:
            self.expect(owner, Type.ENTITY)
        self.scope.word = "state" if owner is None else "_in_state"
        self.expect(name, Type.STATE)
        self.scope.word = outer
        self.emit_term("_in_state", 1, None if owner is None else Type.TRUTH)

    def _chain(self, op: Op, values: list[ast.expr]) -> None:
        jumps = []
        for value in values[:-1]:
            self.expect(value, Type.TRUTH)
            jumps.append(self.listing.emit(op))
        self.expect(values[-1], Type.TRUTH)
        for jump in jumps:
            jump["value"] = self.listing.address

    def _option(self, node: ast.expr, wanted: Type | None) -> Type:
        if wanted is None:
            return self.compile(node, None)
        self.expect(node, wanted)
        return Type.NUMBER if wanted is Type.AMOUNT else wanted

    def _either(self, node: ast.IfExp, wanted: Type | None) -> Type:
        self.expect(node.test, Type.TRUTH)
        to_other = self.listing.emit(Op.JUMP_UNLESS)
        found = self._option(node.body, wanted)
        to_end = self.listing.emit(Op.JUMP)
        to_other["value"] = self.listing.address
        self.expect(node.orelse, found)
        to_end["value"] = self.listing.address
        return found

    def _one_of(self, call: ast.Call, wanted: Type | None) -> Type:
        options: list[tuple[ast.expr, ast.expr]] = [(each, ast.Constant(1)) for each in call.args]
        options += [(ast.Name(each.arg or "**"), each.value) for each in call.keywords]
        if not 0 < len(options) <= MAX_OPTIONS:
            raise BrainError(f"one_of takes 1 to {MAX_OPTIONS} values")
        for value, weight in options:
            wanted = self._option(value, wanted)
            self.expect(weight, Type.AMOUNT)
            self.listing.emit(Op.TAME, 0)
        assert wanted
        self.listing.labels[self.listing.address] = Label(call, wanted)
        self.listing.emit(Op.PICK, arity=len(options))
        return wanted

    @contextmanager
    def _nested(self) -> Iterator[None]:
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
    def _parameter(self, name: str, wanted: Type | None) -> Iterator[ast.expr]:
        """Its own name means nothing within it, so that `home: home` is the built-in word."""
        params = self.scope.params
        try:
            meaning = self.meaning_of(name, wanted)
            self.scope.params = {key: value for key, value in params.items() if key != name}
            with self._nested():
                yield meaning
        except BrainError as error:
            where = (
                ""
                if "(the parameter" in str(error)
                else f" (the parameter {name} is {params[name]!r})"
            )
            raise BrainError(f"{error}{where}") from None
        finally:
            self.scope.params = params
