"""Compiles `any`, `count`, `nearest` and the other queries over a group."""

import ast
import math

from ai.compiler.codegen.expressions.arguments import push_owner
from ai.compiler.codegen.expressions.emitter import OperandCompiler, allow_for_absence
from ai.compiler.parser import BrainError, bind_arguments, head_name
from ai.compiler.symbols.resolution import find_region, is_known
from ai.compiler.symbols.special_forms import GROUPS, SCANS
from ai.core.program import Op, RangeCheck
from world.core.values import ValueType
from world.parsing.diagnostics import unknown_name

MAX_SCANS_NESTED = 3


def compile_scan(code: OperandCompiler, owner: ast.expr | None, call: ast.expr) -> int:
    """Compile a query over a group, and return the address of its scan instruction."""
    scan, word = SCANS[head_name(call) or ""]
    (_, group), (_, condition), (_, within) = bind_arguments(call, word)
    if head_name(group) not in GROUPS or not isinstance(group, ast.Name):
        raise BrainError(unknown_name("group", ast.unparse(group or call), GROUPS))
    push_owner(code, owner)
    code.emit.push(GROUPS[group.id])
    _push_range(code, within, owner is not None)
    address, instruction = code.listing.address, code.emit.op(Op.SCAN, arity=scan)
    allow_for_absence(instruction, ValueType.TRUTH, False)
    if condition is not None:
        _compile_filter(code, condition)
    code.emit.patch_jump(instruction)
    return address


def push_it(code: OperandCompiler) -> None:
    if not code.scope.has_it:
        raise BrainError("`it` has a meaning only in a filter, or after `each` or `for`")
    code.scope.uses_of_it += 1
    code.emit.op(Op.IT)


def _compile_filter(code: OperandCompiler, condition: ast.expr) -> None:
    scope = code.scope
    if scope.filter_depth == MAX_SCANS_NESTED:
        raise BrainError(f"filters nest at most {MAX_SCANS_NESTED} deep")
    had_it, uses = scope.has_it, scope.uses_of_it
    scope.has_it = True
    scope.filter_depth += 1
    try:
        code.expect(condition, ValueType.TRUTH)
    finally:
        scope.has_it = had_it
        scope.filter_depth -= 1
    if scope.uses_of_it == uses:
        example = "it.health_pct < 50 and distance(it) < 10"
        raise BrainError(f"a filter calls the member `it`, as in `{example}`")
    code.emit.ret()


def _push_range(code: OperandCompiler, within: ast.expr | None, has_owner: bool) -> None:
    scope = code.scope
    if within is None:
        code.emit.push(math.inf)
    elif find_region(scope, within):
        code.expect(within, ValueType.REGION)
    elif head_name(within) and not is_known(scope, head_name(within) or ""):
        raise BrainError(
            unknown_name("region", ast.unparse(within), scope.symbols.names[ValueType.REGION])
        )
    elif not (scope.has_place or has_owner):
        raise BrainError(
            "`within` a distance needs a place: give the trigger `at`, or name a region"
        )
    else:
        code.expect(within, ValueType.AMOUNT)
        code.emit.check(within, RangeCheck.WEIGHT)
