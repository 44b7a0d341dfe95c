"""Records the points that are known at compile time, for the linter to check against maps."""

import ast
import math
import operator
from collections.abc import Callable, Mapping
from typing import Any

from ai.compiler.parser import bind_arguments, parse_expression
from ai.compiler.symbols.scope import ConstantPoint, Scope, Usage
from ai.core.vocabulary import Word

# Actions that move a body to a point, each with the argument that lets the body stop short.
_DESTINATIONS = dict.fromkeys(("approach", "seek", "arrive", "flock"), "within")
_DESTINATIONS |= {"wander": "radius"} | dict.fromkeys(
    ("move_to", "teleport", "spawn", "summon"), ""
)

_OPERATORS: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: lambda left, right: left / right if right else math.nan,
}


def record_point(scope: Scope, call: ast.expr, word: Word) -> None:
    """Record a call's point, if the word has `x` and `y` parameters and both are constant."""
    bound = {parameter.name: node for parameter, node in bind_arguments(call, word)}
    x, y = (_fold_constant(bound.get(name), scope.params) for name in "xy")
    if math.isfinite(x + y):
        point = ConstantPoint(x, y, None)
        scope.usages.append(Usage(f"at {scope.word}", None, "", scope.keys, scope.state, point))


def mark_destination(scope: Scope, call: ast.expr, word: Word, first: int) -> None:
    """Set `slack` on the points that this action moves a body to, from usage `first` onwards."""
    if word.name not in _DESTINATIONS:
        return
    slack = 0.0
    for parameter, bound in bind_arguments(call, word):
        if parameter.name == _DESTINATIONS[word.name]:
            slack = _fold_constant(bound or parse_expression(parameter.default or ""), scope.params)
    for index, each in enumerate(scope.usages[first:], first):
        if each.point and each.word == f"at {word.name}" and math.isfinite(slack):
            scope.usages[index] = each._replace(point=each.point._replace(slack=max(slack, 0)))


def _fold_constant(node: ast.expr | None, params: Mapping[str, Any]) -> float:
    """Evaluate a valid expression of numbers and parameters. Return NaN if it has anything else."""
    match node:
        case ast.Constant(value=int(number) | float(number)):
            return float(number)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -_fold_constant(operand, params)
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_fold_constant(left, params), _fold_constant(right, params))
        case ast.Name(id=name) if name in params:
            value, others = params[name], {k: each for k, each in params.items() if k != name}
            expansion = parse_expression(value) if isinstance(value, str) else ast.Constant(value)
            return _fold_constant(expansion, others)
    return math.nan
