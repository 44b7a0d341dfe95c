"""Compiles a brain's beliefs, operators and goals, for goal-oriented action planning."""

import ast
import re
from contextlib import suppress
from dataclasses import replace

from ai.compiler.codegen.actions.statements import sequence_steps, step_action
from ai.compiler.codegen.declarations.reasoning import add_subtask, add_value
from ai.compiler.codegen.expressions.expression_compiler import ExpressionCompiler
from ai.compiler.listing import Fields, RowSource
from ai.compiler.parser import BrainError, match_name, parse_expression, parse_statements
from ai.compiler.symbols.symbol_table import all_mob_variables
from ai.core.program import RangeCheck
from ai.goap.squad_assignments import ANYONE
from world.content.loader import World
from world.content.resolved.inheritance import ResolvedBrain
from world.content.specs.reasoning import OperatorSpec
from world.core.constants import NONE
from world.core.roles import Role
from world.core.values import ValueType
from world.parsing.diagnostics import KeyPath, unknown_name

ARRIVAL_DISTANCE = 1  # how near a mob walks to an operator's `at`


def add_goap(code: ExpressionCompiler, brain: ResolvedBrain, world: World) -> None:
    listing, scope, beliefs = code.listing, code.scope, {}
    for name, (text, keys) in brain.beliefs.items():
        value, beliefs[name] = add_value(code, text, keys, RangeCheck.ESTIMATE)
        listing.add("beliefs", {"value": value}, RowSource(name, keys, beliefs[name]))
        if name in scope.params:
            scope.error(keys, f"{name!r} is both a parameter and a belief")
    planner_code = ExpressionCompiler(listing, replace(scope, beliefs=beliefs))
    mirrored = {text.strip(): name for name, (text, _) in brain.beliefs.items()}
    for name, (operator, keys) in brain.operators.items():
        for word in re.findall(r"(?<![\w.])\w+", operator.when or ""):
            if word in mirrored and word not in beliefs:
                hint = f"the planner assumes that it never changes; use the belief {mirrored[word]}"
                scope.warn((*keys, "when"), f"{word} is not a belief, so {hint}")
        row = _add_operator_model(planner_code, operator, keys) | _add_operator_actions(
            code, operator, keys, world
        )
        listing.add("operators", {**row, "name": listing.text(name)}, RowSource(name, keys))
    for name, (text, keys) in brain.goals.items():
        condition = planner_code.add_text(text, keys, ValueType.TRUTH)
        listing.add(
            "goals", {"name": listing.text(name), "condition": condition}, RowSource(name, keys)
        )
        if condition != NONE and not _belief_mask(planner_code, parse_expression(text)):
            scope.error(
                keys, "this goal names none of the brain's `beliefs`, so no plan can meet it"
            )


def _add_operator_model(code: ExpressionCompiler, operator: OperatorSpec, keys: KeyPath) -> Fields:
    listing, first, reads, sets, adds = code.listing, len(code.listing.changes), 0, 0, 0
    condition = code.add_text(operator.when, (*keys, "when"), ValueType.TRUTH)
    cost = code.add_text(operator.cost, (*keys, "cost"), ValueType.AMOUNT, RangeCheck.WEIGHT)
    with suppress(BrainError):
        for text in (operator.when or "0", operator.cost):
            reads |= _belief_mask(code, parse_expression(text))
    with code.scope.catch_errors((*keys, "effect")):
        for statement in parse_statements(operator.effect):
            name, value, addend = _parse_effect(code, statement)
            number = list(code.scope.beliefs).index(name)
            if (sets | adds) >> number & 1:
                raise BrainError(f"this changes {name} twice")
            address = code.add(value, code.scope.beliefs[name], RangeCheck.ESTIMATE)
            listing.changes.append({"belief": number, "value": address})
            reads |= _belief_mask(code, addend or value)
            sets, adds = (sets, adds | 1 << number) if addend else (sets | 1 << number, adds)
    row: Fields = {"condition": condition, "cost": cost, "reads": reads, "sets": sets, "adds": adds}
    return row | {"first_change": first, "change_count": len(listing.changes) - first}


def _parse_effect(
    code: ExpressionCompiler, statement: ast.stmt
) -> tuple[str, ast.expr, ast.expr | None]:
    """Return an effect's belief, its new value, and the operand if it is a `+=` or a `-=`."""
    addend = None
    match statement:
        case ast.Assign(targets=[ast.Name(id=written)], value=value):
            pass
        case ast.AugAssign(target=ast.Name(id=written), op=op, value=operand):
            value = ast.BinOp(ast.Name(written), op, operand)
            addend = operand if isinstance(op, ast.Add | ast.Sub) else None
        case _:
            raise BrainError(f"{ast.unparse(statement)} should set a belief, as in `wood += 1`")
    if (name := match_name(written, code.scope.beliefs)) is None:
        raise BrainError(unknown_name("belief", written, code.scope.beliefs))
    return name, value, addend


def _belief_mask(code: ExpressionCompiler, node: ast.expr) -> int:
    """Return a mask of the beliefs that a node reads, even through parameters or fuzzy values."""
    scope, pending, words = code.scope, [node], set[str]()
    expansions = {name: each.value.of for name, each in scope.fuzzy.items()} | dict(scope.params)
    while pending:
        for word in {e.id for e in ast.walk(pending.pop()) if isinstance(e, ast.Name)} - words:
            words.add(word)
            with suppress(BrainError):
                pending += [parse_expression(str(expansions[word]))] if word in expansions else []
    named = {match_name(word, scope.beliefs) for word in words}
    return sum(1 << number for number, name in enumerate(scope.beliefs) if name in named)


def _add_operator_actions(
    code: ExpressionCompiler, operator: OperatorSpec, keys: KeyPath, world: World
) -> Fields:
    scope, role, walk = code.scope, NONE, list[ast.stmt]()
    if operator.by:
        roles = [*scope.symbols.names[ValueType.ROLE], "anyone"]
        if operator.by not in roles:
            scope.error((*keys, "by"), unknown_name("role", operator.by, roles))
        elif scope.role is not Role.SQUAD and any(m.brain == keys[1] for m in world.mobs.values()):
            scope.error(
                (*keys, "by"), "`by` works only in a squad's brain, but a mob uses this brain"
            )
        role = ANYONE if operator.by == "anyone" else code.listing.text(operator.by)
        members = replace(scope, role=Role.MOB, facts=scope.symbols.facts, brain_names={})
        members.variables, members.usages = all_mob_variables(world), code.listing.usages
        code = ExpressionCompiler(code.listing, members)
    place = code.add_text(operator.at, (*keys, "at"), ValueType.PLACE)
    if operator.at and place != NONE:
        arguments = [parse_expression(operator.at), ast.Constant(ARRIVAL_DISTANCE)]
        walk.append(ast.Expr(ast.Call(ast.Name("approach"), arguments, [])))
    sequence = add_subtask(code, operator.do, keys, walk)
    for word in (step_action(step).name for step in sequence_steps(code.listing, sequence)):
        if word == "stop" or (word == "achieve" and not operator.by):
            scope.error((*keys, "do"), f"an operator cannot {word}, which would end its own plan")
    return {"role": role, "place": place, "sequence": sequence}
