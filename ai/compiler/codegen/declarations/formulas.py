"""Compiles a kind's expressions outside its brain, such as ability damage and hostility."""

import ast
from collections.abc import Iterator

from ai.compiler.codegen.expressions.expression_compiler import ExpressionCompiler
from ai.compiler.parser import parse_expression
from ai.core.program import Op, RangeCheck
from world.catalog.builders.kind_extras import kind_formulas
from world.catalog.builders.kinds import HOSTILITY
from world.catalog.builders.species import species_formulas
from world.content.resolved.inheritance import Located
from world.content.resolved.kinds import KindEntry
from world.content.specs.abilities import HIT_FORMULAS
from world.content.specs.formulas import refusal_texts
from world.content.specs.world import WorldSpec
from world.content.specs.zones import PortalSpec
from world.core.values import ValueType
from world.parsing.diagnostics import KeyPath


def list_formulas(spec: WorldSpec, entry: KindEntry) -> Iterator[tuple[KeyPath, str]]:
    for name in (each for each in entry.stats.abilities if each in spec.abilities):
        ability, keys = spec.abilities[name], ("abilities", name)
        written: dict[KeyPath, float | str] = {
            (*keys, key): getattr(ability, key) for key in HIT_FORMULAS
        }
        written |= {(*keys, "cost", what): amount for what, amount in ability.cost.items()}
        written |= {(*keys, "requires", each): each for each in ability.requires}
        yield from ((at, text) for at, text in written.items() if isinstance(text, str))
    for name, item in spec.items.items() if entry.keys == ("player",) else ():
        yield from ((("items", name, "requires", each), each) for each in item.requires)
    yield from (
        ((*entry.keys, *at), text)
        for at, text in (*kind_formulas(entry), *species_formulas(entry))
        if isinstance(text, str)
    )


def has_hostility_rules(entry: KindEntry) -> bool:
    return any(getattr(entry.stats, key, None) for key in ("hostile_to", "peaceful_to"))


def add_formulas(code: ExpressionCompiler, spec: WorldSpec, entry: KindEntry) -> None:
    scope, listing, error = code.scope, code.listing, code.scope.error
    scope.error = lambda keys, message: error(keys, f"for {entry.name!r}: {message}")
    for keys, text in list_formulas(spec, entry):
        key = keys[2] if keys[0] in ("abilities", "items") else ""
        scope.precondition = {"cost": "cost", "requires": "requirement"}.get(str(key), "")
        scope.has_it = key in HIT_FORMULAS
        listing.formulas[entry.keys, keys] = listing.address
        with scope.catch_errors(keys):
            # A cost that is unknown must stay unknown, so that it cannot be paid.
            use = RangeCheck.PASS_THROUGH if key == "cost" else RangeCheck.AMOUNT
            if key == "requires":
                _add_requirement(code, spec, keys)
            else:
                code.add(parse_expression(text), ValueType.AMOUNT, use)
    scope.error, scope.precondition, scope.has_it = error, "", True
    if has_hostility_rules(entry):
        listing.formulas[entry.keys, HOSTILITY] = listing.address
        code.emit.op(Op.IT)
        code.emit.term("_hates_faction", 1)
        _add_clause(code, entry, "peaceful_to", Op.AND)
        _add_clause(code, entry, "hostile_to", Op.OR)
        code.emit.ret()


def add_portal_conditions(code: ExpressionCompiler, portal: Located[PortalSpec]) -> None:
    spec, keys = portal
    code.scope.precondition, code.scope.has_it = "requirement", False
    for condition, text in refusal_texts(spec.to, spec.when).items():
        code.listing.formulas[("player",), (*keys, "when", condition)] = code.listing.address
        code.listing.text(text)
        with code.scope.catch_errors((*keys, "when", condition)):
            code.add(parse_expression(condition), ValueType.TRUTH)


def _add_requirement(code: ExpressionCompiler, spec: WorldSpec, keys: KeyPath) -> None:
    section, name, _, condition = map(str, keys)
    code.listing.text(refusal_texts(name, getattr(spec, section)[name].requires)[condition])
    code.add(parse_expression(condition), ValueType.TRUTH)


def _add_clause(code: ExpressionCompiler, entry: KindEntry, key: str, op: Op) -> None:
    if text := getattr(entry.stats, key):
        jump = code.emit.op(op)
        with code.scope.catch_errors((*entry.keys, key)):
            clause = parse_expression(text)
            code.expect(clause if op is Op.OR else ast.UnaryOp(ast.Not(), clause), ValueType.TRUTH)
        code.emit.patch_jump(jump)
