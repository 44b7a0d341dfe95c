"""Compiles literals: numbers, texts, and the names of things."""

import ast
import re

from ai.compiler.codegen.expressions.emitter import OperandCompiler
from ai.compiler.parser import BrainError, head_name, parse_expression
from ai.compiler.symbols.resolution import (
    constant_value,
    find_region,
    is_known,
    resolve_name,
    yields_name,
)
from ai.core.program import Op, RangeCheck
from ai.core.subjects import SELF
from ai.scripting.routines import template_routine
from world.core.values import MAX_TEXT_CHARS, ValueType, is_chat_character

MAX_PLACEHOLDERS = 8

_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([^{}]+)\}")


def compile_literal(
    code: OperandCompiler, node: ast.expr, wanted: ValueType | None
) -> ValueType | None:
    if wanted is ValueType.ABILITIES:
        return _push_abilities(code, node)
    if wanted and wanted.is_name and not yields_name(code.scope, node, wanted):
        _push_name(code, node, wanted)
        return wanted
    if wanted is ValueType.PLACE and _push_named_place(code, node):
        return ValueType.PLACE
    match node:
        case ast.Constant(value=str(text)):
            return _push_text(code, text)
        case ast.Name(id=name) if wanted is ValueType.TEXT and not is_known(code.scope, name):
            is_item = name in code.scope.symbols.names[ValueType.ITEM]
            hint = "; or, to mean the item, give the argument or variable `type: item`" * is_item
            raise BrainError(f"{name} should be text in quotes{hint}")
        case ast.Constant(value=bool()) | ast.Name(id="true" | "false"):
            code.emit.push(ast.unparse(node).lower() == "true")
            return ValueType.TRUTH
        case ast.Constant(value=int(number) | float(number)) if number <= 1e18:
            _push_number(code, number, wanted)
            return ValueType.NUMBER
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int(n) | float(n))) if n <= 1e18:
            _push_number(code, -n, wanted)
            return ValueType.NUMBER
    return None


def _push_named_place(code: OperandCompiler, node: ast.expr) -> bool:
    for of_type, centre_term in ((ValueType.REGION, "_centre"), (ValueType.DOOR, "_door_place")):
        if find_region(code.scope, node, of_type):
            code.expect(node, of_type)
            code.emit.term(centre_term, 1)
            return True
    return False


def _push_number(code: OperandCompiler, number: float, wanted: ValueType | None) -> None:
    scope = code.scope
    if wanted is ValueType.AMOUNT and number < 0:
        scope.warn(scope.keys, f"{number:g} counts as 0 in {scope.word or 'this place'}")
    elif scope.word == "chance" and wanted is ValueType.AMOUNT and number > 1:
        scope.warn(scope.keys, f"chance is from 0 to 1; for {number:g}%, write {number / 100:g}")
    code.emit.push(number)


def _push_name(code: OperandCompiler, node: ast.expr, wanted: ValueType) -> None:
    scope = code.scope
    if scope.word == "goto" and head_name(node) == "previous" and "previous" not in scope.states:
        code.emit.push(-1 - scope.depth)
    else:
        code.emit.push_text(resolve_name(scope, node, wanted))


def _push_abilities(code: OperandCompiler, node: ast.expr) -> ValueType:
    """Push a mask of the abilities' slots. It is built at run time, as slots differ by kind."""
    listed = node.elts if isinstance(node, ast.List | ast.Tuple) else [node]
    code.emit.push(0)
    for name in dict.fromkeys(
        constant_value(code.scope, each, ValueType.ABILITY) for each in listed
    ):
        code.emit.push_text(str(name))
        code.emit.term("_ability_bit", 1)
        code.emit.op(Op.ADD)
    return ValueType.ABILITIES


def _push_text(code: OperandCompiler, text: str) -> ValueType:
    if not all(map(is_chat_character, text)) or len(text) > MAX_TEXT_CHARS:
        raise BrainError(f"text has at most {MAX_TEXT_CHARS} characters, all printable")
    pieces, fields = [""], []
    end = 0
    for found in _PLACEHOLDER.finditer(text):
        pieces[-1] += text[end : found.start()] + ("" if found[1] else found[0][0])
        end = found.end()
        if found[1]:
            fields.append(parse_expression(found[1]))
            pieces.append("")
    pieces[-1] += text[end:]
    if len(fields) > MAX_PLACEHOLDERS:
        raise BrainError(f"a text has at most {MAX_PLACEHOLDERS} values in braces")
    code.emit.push(SELF if fields else code.listing.text(pieces[0]))
    if fields:
        is_limited = code.scope.limits_text
        types = [code.compile(each, None) for each in fields]
        code.emit.call(template_routine(pieces, types, is_limited))
        if is_limited:
            code.emit.check(ast.Constant(text), RangeCheck.TEXT)
    return ValueType.TEXT
