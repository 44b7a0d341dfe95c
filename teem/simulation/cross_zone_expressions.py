"""Expressions and commands that name actors in several zones. Compiled code knows only one."""

import ast
import copy
import math
from collections.abc import Callable

from ai.compiler.parser import BrainError, parse_expression, parse_statements
from server.sim.zone.instance import ZoneInstance
from teem.simulation.actor_registry import ActorRegistry
from world.core.values import ValueType

Evaluate = Callable[[ZoneInstance, str], tuple[float, ValueType]]


def zones_named(cast: ActorRegistry, node: ast.AST) -> list[ZoneInstance]:
    """Those of its actors, in the order in which they are written."""
    names = [each for each in ast.walk(node) if isinstance(each, ast.Name)]
    names.sort(key=lambda each: (each.lineno, each.col_offset))
    return list(dict.fromkeys(filter(None, (cast.zone_of(each.id) for each in names))))


def actions_by_zone(
    cast: ActorRegistry, text: str, default: ZoneInstance
) -> dict[ZoneInstance, str]:
    """Each action goes where its first actor is; or, if it names none, where the text's is."""
    named = [(each, zones_named(cast, each)) for each in parse_statements(text)]
    default = next((zones[0] for _, zones in named if zones), default)
    found: dict[ZoneInstance, list[str]] = {}
    for statement, zones in named:
        found.setdefault(zones[0] if zones else default, []).append(ast.unparse(statement))
    return (
        {zone: "; ".join(each) for zone, each in found.items()}
        if len(found) > 1
        else {default: text}
    )


def localize(
    cast: ActorRegistry, text: str, default: ZoneInstance, evaluate: Evaluate
) -> tuple[ZoneInstance, str]:
    """The zone of its first actor; and the text, with the values of the parts about other zones."""
    zones = zones_named(cast, parse_expression(text))
    if len(zones) < 2:
        return zones[0] if zones else default, text
    filled = _RemoteValueInliner(cast, zones[0], evaluate).visit(
        copy.deepcopy(parse_expression(text))
    )
    return zones[0], ast.unparse(filled)


class _RemoteValueInliner(ast.NodeTransformer):
    def __init__(self, cast: ActorRegistry, home: ZoneInstance, evaluate: Evaluate) -> None:
        self._cast, self._home, self._evaluate = cast, home, evaluate

    def visit(self, node: ast.AST) -> ast.AST:
        zones = zones_named(self._cast, node)
        if len(zones) == 1 and zones[0] is not self._home and isinstance(node, ast.expr):
            value = self._value(zones[0], ast.unparse(node))
            if value is not None:
                return ast.Constant(value)
        if isinstance(node, ast.Call):  # what is called has no value by itself
            node.args = [self.visit(each) for each in node.args]  # type: ignore[misc]
            return node
        return self.generic_visit(node)

    def _value(self, zone: ZoneInstance, text: str) -> bool | float | str | None:
        """None if it would mean nothing in another zone."""
        try:
            number, of_type = self._evaluate(zone, text)
        except BrainError:  # it is part of a filter
            return None
        if of_type is ValueType.TRUTH:
            return bool(number)
        if of_type in (ValueType.NUMBER, ValueType.AMOUNT):
            return float(number) if math.isfinite(number) else None
        if of_type is ValueType.TEXT:
            return zone.values.text(number).replace("{", "{{").replace("}", "}}")
        return (zone.values.display(number, of_type) or None) if of_type.is_name else None
