"""Deciding whether one condition is certain to be true whenever another is."""

import ast
import operator
from collections.abc import Iterable
from typing import Any

from ai.compiler.parser import head_name, parse_expression
from ai.scripting.loader import Scripts

_RANDOM_TERMS = {"random", "chance", "one_of", "anyone", "random_threat"}
_BOUNDS: dict[type, tuple[int, bool]] = {  # the direction, and whether it is strict
    ast.Lt: (1, True),
    ast.LtE: (1, False),
    ast.Gt: (-1, True),
    ast.GtE: (-1, False),
}


def is_implied(
    conclusion: Iterable[str | None],
    premise: Iterable[str | None],
    params: dict[str, Any],
    scripts: Scripts,
) -> bool:
    """Return whether all the conditions in `premise` together imply all those in `conclusion`.

    Returns False when that cannot be decided.
    """
    needed, known = _conjuncts(conclusion), _conjuncts(premise)
    names = {
        head_name(node) for each in needed for node in ast.walk(each) if isinstance(node, ast.Name)
    }
    if names & {*_RANDOM_TERMS, *scripts.conditions} or any(
        isinstance(params.get(n or ""), str) for n in names
    ):
        return False
    return all(any(_implies(have, need, params) for have in known) for need in needed)


def _conjuncts(texts: Iterable[str | None]) -> list[ast.expr]:
    pending = [parse_expression(text) for text in texts if text]
    found = []
    while pending:
        node = pending.pop()
        if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.And):
            pending += node.values
        elif ast.unparse(node).lower() != "true":
            found.append(node)
    return found


def _implies(have: ast.expr, need: ast.expr, params: dict[str, Any]) -> bool:
    """Return whether `have` implies `need`, as `health < 20` does `health < 50`, or `a` does `a or
    b`.
    """
    if ast.dump(have) == ast.dump(need):
        return True
    if isinstance(need, ast.BoolOp) and isinstance(need.op, ast.Or):
        return any(_implies(have, each, params) for each in need.values)
    tight, loose = _bound(have, params), _bound(need, params)
    if tight is None or loose is None or tight[:2] != loose[:2]:
        return False
    within = operator.lt if loose[3] and not tight[3] else operator.le
    return bool(within(tight[2], loose[2]))


def _bound(node: ast.expr, params: dict[str, Any]) -> tuple[str, int, float, bool] | None:
    """Parse a comparison with a constant, or return None.

    Returns the left side, the direction, the limit times the direction, and whether it is strict.
    """
    match node:
        case ast.Compare(left=left, ops=[op], comparators=[right]) if type(op) in _BOUNDS:
            limit = (
                params.get(right.id)
                if isinstance(right, ast.Name)
                else getattr(right, "value", None)
            )
            direction, is_strict = _BOUNDS[type(op)]
            if isinstance(limit, int | float):
                return ast.dump(left), direction, direction * limit, is_strict
    return None
