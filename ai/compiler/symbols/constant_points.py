"""Notes the points that are known before the world runs, for the checker to hold against a map."""

import ast
import math
import operator
from collections.abc import Callable, Mapping
from typing import Any

from ai.compiler.parser import bind_arguments, parse_expression
from ai.compiler.symbols.scope import ConstantPoint, Scope, Usage
from ai.core.vocabulary import Word

# The actions that put a body at their place, each with the argument that lets it stop short.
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
    """If the word has an `x` and a `y`, and both are plain numbers."""
    given = {parameter.name: node for parameter, node in bind_arguments(call, word)}
    x, y = (_fold_constant(given.get(name), scope.params) for name in "xy")
    if math.isfinite(x + y):
        point = ConstantPoint(x, y, None)
        scope.usages.append(Usage(f"at {scope.word}", None, "", scope.keys, scope.state, point))


def mark_destination(scope: Scope, call: ast.expr, word: Word, first: int) -> None:
    """Give a slack to the points, from that mention on, to which this action takes a body."""
    if word.name not in _DESTINATIONS:
        return
    slack = 0.0
    for parameter, given in bind_arguments(call, word):
        if parameter.name == _DESTINATIONS[word.name]:
            slack = _fold_constant(given or parse_expression(parameter.default or ""), scope.params)
    for index, each in enumerate(scope.usages[first:], first):
        if each.point and each.word == f"at {word.name}" and math.isfinite(slack):
            scope.usages[index] = each._replace(point=each.point._replace(slack=max(slack, 0)))


def _fold_constant(node: ast.expr | None, params: Mapping[str, Any]) -> float:
    """NaN if it depends on anything but parameters. The expression has been compiled."""
    match node:
        case ast.Constant(value=int(number) | float(number)):
            return float(number)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -_fold_constant(operand, params)
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_fold_constant(left, params), _fold_constant(right, params))
        case ast.Name(id=name) if name in params:
            value, others = params[name], {k: each for k, each in params.items() if k != name}
            meaning = parse_expression(value) if isinstance(value, str) else ast.Constant(value)
            return _fold_constant(meaning, others)
    return math.nan
