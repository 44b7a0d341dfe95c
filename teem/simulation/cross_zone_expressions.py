"""Expressions and commands that name actors in several zones. Compiled code sees only one zone."""

import ast
import copy
import math
from collections.abc import Callable

from ai.compiler.parser import BrainError, parse_expression, parse_statements
from server.sim.zone.instance import ZoneInstance
from teem.simulation.actor_registry import ActorRegistry
from world.core.values import ValueType

Evaluate = Callable[[ZoneInstance, str], tuple[float, ValueType]]


def zones_named(registry: ActorRegistry, node: ast.AST) -> list[ZoneInstance]:
    """Return the zones of the actors that a syntax tree names, in source order."""
    names = [each for each in ast.walk(node) if isinstance(each, ast.Name)]
    names.sort(key=lambda each: (each.lineno, each.col_offset))
    return list(dict.fromkeys(filter(None, (registry.zone_of(each.id) for each in names))))


def actions_by_zone(
    registry: ActorRegistry, text: str, default: ZoneInstance
) -> dict[ZoneInstance, str]:
    """Split actions by the zone of the first actor that each names.

    An action that names no actor goes to the zone of the first actor in the whole text.
    """
    named = [(each, zones_named(registry, each)) for each in parse_statements(text)]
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
    registry: ActorRegistry, text: str, default: ZoneInstance, evaluate: Evaluate
) -> tuple[ZoneInstance, str]:
    """Return the first actor's zone, and the text with parts about other zones made constants."""
    zones = zones_named(registry, parse_expression(text))
    if len(zones) < 2:
        return zones[0] if zones else default, text
    filled = _RemoteValueInliner(registry, zones[0], evaluate).visit(
        copy.deepcopy(parse_expression(text))
    )
    return zones[0], ast.unparse(filled)


class _RemoteValueInliner(ast.NodeTransformer):
    def __init__(self, registry: ActorRegistry, home: ZoneInstance, evaluate: Evaluate) -> None:
        self._registry, self._home, self._evaluate = registry, home, evaluate

    def visit(self, node: ast.AST) -> ast.AST:
        zones = zones_named(self._registry, node)
        if len(zones) == 1 and zones[0] is not self._home and isinstance(node, ast.expr):
            value = self._value(zones[0], ast.unparse(node))
            if value is not None:
                return ast.Constant(value)
        if isinstance(node, ast.Call):  # the callee has no value by itself
            node.args = [self.visit(each) for each in node.args]  # type: ignore[misc]
            return node
        return self.generic_visit(node)

    def _value(self, zone: ZoneInstance, text: str) -> bool | float | str | None:
        """Evaluate the text in a zone. Return None if the value would mean nothing in another."""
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
