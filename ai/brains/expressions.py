"""Compiles the text of conditions and actions. It is parsed with `ast`, and never run as Python."""

import ast
import unicodedata
import warnings
from dataclasses import dataclass, field

from ai.brains.interpreter import TERMS
from ai.program import STACK_DEPTH, Op
from ai.vocabulary import Type, Word
from world.catalog import indexes
from world.faults import unknown

MAX_NESTING = STACK_DEPTH // 2  # each level keeps at most one value waiting
MAX_TEXT_CHARS = 500
MAX_INSTRUCTIONS = 1_000_000

_TERM_NUMBERS = indexes(TERMS)
_ARITHMETIC: dict[type, Op] = {
    ast.Add: Op.ADD,
    ast.Sub: Op.SUBTRACT,
    ast.Mult: Op.MULTIPLY,
    ast.Div: Op.DIVIDE,
}
_COMPARISONS: dict[type, Op] = {
    ast.Lt: Op.LESS,
    ast.LtE: Op.AT_MOST,
    ast.Gt: Op.GREATER,
    ast.GtE: Op.AT_LEAST,
    ast.Eq: Op.EQUAL,
    ast.NotEq: Op.UNEQUAL,
}
_HINTS = {
    "&&": "write `and`",
    "||": "write `or`",
    " = ": "compare with ==",
    "%": "leave out the %",
    "“": "use straight quotes",
    "!": "write `not`",
}


class BrainError(Exception):
    """A fault in one line of a brain. The caller knows where that line is."""


def parse(text: str, mode: str) -> ast.AST:
    try:
        with warnings.catch_warnings(action="ignore"):  # they would speak of Python
            return ast.parse(text, mode=mode)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        hints = [hint for mark, hint in _HINTS.items() if mark in text.replace("!=", "")]
        problem = hints[0] if hints else getattr(error, "msg", "it is nested too deeply")
        raise BrainError(f"cannot read {text!r}: {problem}") from None


def arguments_of(call: ast.expr, word: Word) -> list[ast.expr]:
    """One for each parameter, whether given by position, by name or by default."""
    names = [parameter.name for parameter in word.parameters]
    positional, keywords = (call.args, call.keywords) if isinstance(call, ast.Call) else ([], [])
    given: dict[str | None, ast.expr] = dict(zip(names, positional, strict=False))
    given |= {keyword.arg: keyword.value for keyword in keywords if keyword.arg in names}
    defaults = {
        p.name: ast.parse(p.default, mode="eval").body for p in word.parameters if p.default
    }
    if len(given) != len(positional) + len(keywords) or set(names) - {*given, *defaults}:
        raise BrainError(f"{ast.unparse(call)} does not fit the form {word}")
    return [given.get(name) or defaults[name] for name in names]


def word_in(node: ast.expr) -> str | None:
    """`wander` from `wander(8)`, and `idle` from `idle`."""
    name = node.func if isinstance(node, ast.Call) else node
    return name.id if isinstance(name, ast.Name) else None


@dataclass
class Assembler:
    """Collects the code of every expression in a world."""

    items: dict[str, int]
    states: dict[str, int] = field(default_factory=dict)  # of the brain being compiled
    has_event: bool = False  # the rule being compiled
    texts: dict[str, int] = field(default_factory=dict)
    code: list[dict[str, float]] = field(default_factory=list)

    def add(self, node: ast.expr, wanted: Type) -> int:
        """Compile an expression, and return its address."""
        address = len(self.code)
        self._expect(node, wanted, 0)
        self._emit(Op.RETURN)
        return address

    def number_of(self, node: ast.expr, wanted: Type) -> int:
        """An item, a state or a text. A name may be quoted, and must be if it is not one word."""
        match node:
            case ast.Constant(value=str(text)) if wanted is Type.TEXT:
                if not text.isprintable() or not 0 < len(text) <= MAX_TEXT_CHARS:
                    raise BrainError(f"text is 1 to {MAX_TEXT_CHARS} printable characters")
                return self.texts.setdefault(text, len(self.texts))
            case ast.Constant(value=str(name)) | ast.Name(id=name) if wanted is not Type.TEXT:
                known = self.items if wanted is Type.ITEM else self.states
                for candidate, number in known.items():  # `ast` normalises the names it reads
                    if name in (candidate, unicodedata.normalize("NFKC", candidate)):
                        return number
                raise BrainError(unknown(wanted.name.lower(), name, known))
        hint = "" if wanted is Type.TEXT else "; quote a name that is not a plain word"
        raise BrainError(f"{ast.unparse(node)} should be {wanted.value}{hint}")

    def _expect(self, node: ast.expr, wanted: Type, depth: int) -> None:
        if depth > MAX_NESTING:
            raise BrainError(f"an expression nests at most {MAX_NESTING} deep")
        if wanted in (Type.ITEM, Type.STATE, Type.TEXT):
            self._emit(Op.PUSH, self.number_of(node, wanted))
            return
        found = self._compile(node, depth + 1)
        if found is not wanted and (found, wanted) != (Type.ENTITY, Type.PLACE):
            text = ast.unparse(node)
            hint = f"; try exists({text})" if (found, wanted) == (Type.ENTITY, Type.TRUTH) else ""
            found_words = found.value.partition(",")[0]
            raise BrainError(f"{text} is {found_words}, but should be {wanted.value}{hint}")

    def _compile(self, node: ast.expr, depth: int) -> Type:
        match node:
            case ast.Constant(value=bool()) | ast.Name(id="true" | "false"):
                self._emit(Op.PUSH, ast.unparse(node).lower() == "true")
                return Type.TRUTH
            case ast.Constant(value=int(number) | float(number)) if number <= 1e18:
                self._emit(Op.PUSH, number)
                return Type.NUMBER
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return self._binary(ast.Constant(0), Op.SUBTRACT, operand, depth)
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _ARITHMETIC:
                return self._binary(left, _ARITHMETIC[type(op)], right, depth)
            case ast.Name() | ast.Call(func=ast.Name()):
                return self._term(node, depth)
        self._logic(node, depth)
        return Type.TRUTH

    def _logic(self, node: ast.expr, depth: int) -> None:
        match node:
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                self._expect(operand, Type.TRUTH, depth)
                self._emit(Op.NOT)
            case ast.BoolOp(op=op, values=values):
                self._chain(Op.AND if isinstance(op, ast.And) else Op.OR, values, depth)
            case ast.Compare(left=left, ops=[op], comparators=[right]) if type(op) in _COMPARISONS:
                self._binary(left, _COMPARISONS[type(op)], right, depth)
            case ast.Compare(left=left, ops=[_, _, *_] as ops, comparators=rights):
                links = zip([left, *rights], ops, rights, strict=False)
                self._chain(Op.AND, [ast.Compare(a, [op], [b]) for a, op, b in links], depth)
            case _:
                raise BrainError(f"{ast.unparse(node)} is not part of the brain language")

    def _binary(self, left: ast.expr, op: Op, right: ast.expr, depth: int) -> Type:
        self._expect(left, Type.NUMBER, depth)
        self._expect(right, Type.NUMBER, depth)
        self._emit(op)
        return Type.NUMBER

    def _chain(self, op: Op, values: list[ast.expr], depth: int) -> None:
        jumps = []
        for value in values[:-1]:
            self._expect(value, Type.TRUTH, depth)
            jumps.append(self._emit(op))
        self._expect(values[-1], Type.TRUTH, depth)
        for jump in jumps:
            jump["value"] = len(self.code)

    def _term(self, node: ast.expr, depth: int) -> Type:
        name = word_in(node) or ""
        if name not in TERMS:
            raise BrainError(unknown("word", name, TERMS))
        if name == "source" and not self.has_event:
            raise BrainError("`source` has a meaning only in a rule with an `event`")
        word = TERMS[name]
        for argument, parameter in zip(arguments_of(node, word), word.parameters, strict=True):
            self._expect(argument, parameter.type, depth)
        for _ in range(2 - len(word.parameters)):
            self._emit(Op.PUSH)
        self._emit(Op.TERM, _TERM_NUMBERS[name])
        assert word.result
        return word.result

    def _emit(self, op: Op, value: float = 0) -> dict[str, float]:
        if len(self.code) >= MAX_INSTRUCTIONS:
            raise BrainError(f"a world's brains have at most {MAX_INSTRUCTIONS:,} instructions")
        self.code.append({"op": op, "value": value})
        return self.code[-1]
