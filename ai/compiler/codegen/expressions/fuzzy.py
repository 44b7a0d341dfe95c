"""Compiles fuzzy conditions: `and` is the minimum, `or` the maximum, and `not` the complement."""

import ast

from ai.compiler.codegen.expressions.emitter import OperandCompiler
from ai.compiler.listing import ValueLabel
from ai.compiler.parser import BrainError, head_name, match_name, parse_expression, split_owner
from ai.core.program import Op
from ai.expressions.fuzzy_sets import Hedge, trapezoid_corners
from world.core.values import ValueType
from world.parsing.diagnostics import unknown_name

HEDGES = {"very": Hedge.VERY, "somewhat": Hedge.SOMEWHAT}
TRUE_DEGREE = 0.5  # the degree at which a fuzzy condition counts as true


def compile_degree(code: OperandCompiler, node: ast.expr) -> None:
    """Emit code for the degree of truth, from 0 to 1, of a node for which `is_fuzzy` is true."""
    match node:
        case ast.Compare(ops=[ast.Is() | ast.IsNot()]):
            _compile_membership(code, node)
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            code.emit.push(1)
            code.expect(operand, ValueType.NUMBER)
            code.emit.op(Op.SUBTRACT)
        case ast.BoolOp(op=op, values=values):
            for index, value in enumerate(values):
                code.expect(value, ValueType.NUMBER if is_fuzzy(value) else ValueType.TRUTH)
                if index:
                    code.emit.term("min" if isinstance(op, ast.And) else "max", 2)


def compile_fuzzy_test(code: OperandCompiler, node: ast.Compare) -> None:
    _compile_membership(code, node)
    code.emit.push(TRUE_DEGREE)
    code.emit.op(Op.AT_LEAST)


def _compile_membership(code: OperandCompiler, node: ast.Compare) -> None:
    value, (member,), fuzzies = node.left, node.comparators, code.scope.fuzzy
    word = head_name(split_owner(value)[1]) or ast.unparse(value)
    if (name := match_name(word, fuzzies)) is None:
        problem = unknown_name("fuzzy value", word, fuzzies)
        raise BrainError(f"{problem}; `is` is for a brain's `fuzzy` sets, and == compares")
    fuzzy, hedges = fuzzies[name].value, Hedge.NOT * isinstance(node.ops[0], ast.IsNot)
    if isinstance(member, ast.Call) and head_name(member) in HEDGES and len(member.args) == 1:
        hedges, member = hedges | HEDGES[head_name(member) or ""], member.args[0]
    written = member.value if isinstance(member, ast.Constant) else ast.unparse(member)
    if (found := match_name("?" if "?" in fuzzy.sets else str(written), fuzzy.sets)) is None:
        raise BrainError(unknown_name(f"set of {name}", str(written), fuzzy.sets))
    if fuzzy.of is not None and not isinstance(value, ast.Name):
        raise BrainError(f"{name} has an `of`, so write it alone: {name} is {found}")
    code.expect(value if fuzzy.of is None else parse_expression(fuzzy.of), ValueType.NUMBER)
    for corner in trapezoid_corners(fuzzy.sets[found]):
        code.emit.push(corner)
    code.listing.labels[code.listing.address] = ValueLabel(node, ValueType.NUMBER)
    code.emit.op(Op.DEGREE, arity=hedges)


def is_fuzzy(node: ast.expr) -> bool:
    match node:
        case ast.Compare(ops=[ast.Is() | ast.IsNot()]):
            return True
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return is_fuzzy(operand)
        case ast.BoolOp(values=values):
            return any(map(is_fuzzy, values))
    return False
