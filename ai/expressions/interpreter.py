"""The stack machine that evaluates a brain's expressions.

A number that cannot be known, such as the health of nobody, is NaN. Every comparison with it fails.
Where such a number would be used, an `Op.CHECK` reports a problem and sets `ThinkContext.failed`.
"""

import math

from ai.core.problems import Problem, ProblemSite, report_problem
from ai.core.program import Op, RangeCheck, ScanOp
from ai.core.scratch import COSTLY_CALL_WORK, TraceType, trace
from ai.core.subjects import subject_handle
from ai.core.zone import AiZone
from ai.expressions.fuzzy_sets import hedged_membership
from ai.expressions.terms.dispatch import TERM_NUMBERS, call_term
from ai.queries.groups import gather_group, reduce_group
from ai.queries.reach import find_ability_slot, get_ability
from world.agents.variables import variable_min, variable_slot
from world.core.constants import NONE
from world.core.outcomes import FIRST_REQUIREMENT, Outcome
from world.core.values import MAX_AMOUNT
from world.entities.handles import NOBODY, row_even_if_dead
from world.entities.random_rolls import roll
from world.gameplay.inventory import count_items
from world.gameplay.spellbook import knows_ability
from world.jit import call_python, compiled, inlined, kernel

MAX_ARGUMENT = float(MAX_AMOUNT)
LEAST_HEALTH = 1e-6  # that a cost must leave
READY_TERM = TERM_NUMBERS["ready"]  # the only term that evaluates other expressions


@compiled
def check_condition(zone: AiZone, row: int, condition: int) -> bool:
    """Return whether a condition is true. It is false if a script raises or a range check fails."""
    if condition == NONE:
        return True
    context = zone.scratch.context
    context.failed = 0
    return evaluate(zone, row, condition) != 0 and not context.failed


@compiled
def evaluate_or_zero(zone: AiZone, row: int, address: int) -> float:
    return 0.0 if address == NONE else evaluate(zone, row, address)


@kernel
def evaluate(zone: AiZone, row: int, address: int) -> float:
    code, stack, top = zone.program.code, zone.scratch.stack, zone.scratch.context.top - 1
    done = 0
    while code[address].op != Op.RETURN:  # jumps only go forwards
        op, value = code[address].op, code[address].value
        address, done = address + 1, done + 1
        if op == Op.PUSH:
            top += 1
            stack[top] = value
        elif op <= Op.IT:
            top = _run_lookup(zone, row, address - 1, top)
            address = int(value) if op == Op.SCAN else address
        elif op <= Op.JUMP_UNLESS:
            jumps = op == Op.JUMP or (stack[top] != 0) == (op == Op.OR)
            address = int(value) if jumps else address
            top -= op == Op.JUMP_UNLESS or not jumps
        elif op == Op.NOT:
            stack[top] = stack[top] == 0
        elif op == Op.CHECK:
            if not 0 <= stack[top] <= value:
                stack[top] = _check_range(zone, row, address - 1, stack[top])
        else:
            top -= 1
            stack[top] = _arithmetic(op, stack[top], stack[top + 1])
    zone.scratch.brain_costs[zone.entities[row].kind].instructions += done
    return stack[top]


@kernel
def _check_range(zone: AiZone, row: int, address: int, number: float) -> float:
    """Clamp or reject a number that is out of range, and return the value to use.

    A rejected number becomes 0, so that no bad value can reach a body.
    """
    use, limit = zone.program.code[address].arity, zone.program.code[address].value
    if use <= RangeCheck.WEIGHT and -math.inf < number < 0:
        return 0.0
    is_finite, is_known = math.isfinite(number), not math.isnan(number)
    clamps = is_finite and (use == RangeCheck.AMOUNT or use == RangeCheck.ARGUMENT)
    if (
        abs(number) <= limit
        or clamps
        or (is_known and RangeCheck.WEIGHT <= use <= RangeCheck.ESTIMATE)
    ):
        return min(max(number, 0.0 if use <= RangeCheck.WEIGHT else -limit), limit)
    if use == RangeCheck.ESTIMATE or (use == RangeCheck.PASS_THROUGH and not is_finite):
        report_problem(
            zone, row, Problem.UNKNOWN_PASSED_ON.value, ProblemSite.CODE.value, address, 0.0
        )
        return 0.0 if use == RangeCheck.ESTIMATE else number
    problem = Problem.TOO_LARGE.value if is_finite else Problem.UNKNOWN_NUMBER.value
    outcome = Outcome.UNKNOWN_NUMBER.value
    if use == RangeCheck.TEXT:
        problem, outcome = Problem.TOO_LONG.value, Outcome.TOO_LONG.value
    report_problem(zone, row, problem, ProblemSite.CODE.value, address, limit)
    if not zone.scratch.context.failed:
        zone.scratch.context.failed = outcome
    return 0.0


@inlined
def _run_lookup(zone: AiZone, row: int, address: int, top: int) -> int:
    """Replace an instruction's operands with its result, and return the new top of the stack."""
    instruction, stack = zone.program.code[address], zone.scratch.stack
    op, arity = instruction.op, instruction.arity
    if op == Op.TERM:
        top += 1 - arity
        stack[top] = call_term(zone, row, int(instruction.value), stack[top], stack[top + 1])
    elif op == Op.IT:
        top += 1
        stack[top] = zone.scratch.context.it
    elif op == Op.UNDER:
        for index in range(top, top - arity, -1):
            stack[index + 1] = stack[index]
        stack[top + 1 - arity] = instruction.value
        top += 1
    elif op == Op.PICK:
        top += 1 - 2 * arity
        stack[top] = _weighted_pick(zone, row, top, arity)
    elif op == Op.DEGREE:
        top -= 4
        stack[top] = hedged_membership(stack, top, arity)
    elif op == Op.STASH:
        top += 1 - arity
        for index in range(arity):
            zone.scratch.extras[index] = stack[top + index]
        stack[top] = arity
    else:
        top -= 2 if op == Op.SCAN else arity
        stack[top] = _query_entity(zone, row, address, top)
    trace(zone.scratch, row, TraceType.VALUE, address, stack[top])
    return top


@kernel
def _query_entity(zone: AiZone, row: int, address: int, at: int) -> float:
    """Evaluate a term, script call or group scan for the entity at `stack[at]`.

    The arguments follow the entity on the stack.
    """
    instruction, stack, context = (
        zone.program.code[address],
        zone.scratch.stack,
        zone.scratch.context,
    )
    handle = subject_handle(zone, row, int(stack[at]))
    other = row_even_if_dead(zone, handle)
    if other == NONE:
        return instruction.if_nobody if handle == NOBODY else instruction.if_dead
    if instruction.op == Op.TERM_OF and instruction.value != READY_TERM:
        return call_term(zone, other, int(instruction.value), stack[at + 1], stack[at + 2])
    top, context.top = context.top, at + 1
    context.extra_work += COSTLY_CALL_WORK * (instruction.op != Op.TERM_OF)
    if instruction.op == Op.TERM_OF:
        result = 1.0 if is_ability_ready(zone, other, stack[at + 1]) else 0.0
    elif instruction.op == Op.CALL:
        result = call_python(context.python, int(instruction.value), other)
    else:
        first = gather_group(zone, other, int(stack[at + 1]), stack[at + 2])
        if instruction.value > address + 1:
            _filter_group(zone, row, first, address + 1)
        result = (
            first
            if instruction.arity == ScanOp.EACH
            else reduce_group(zone, other, first, instruction.arity)
        )
    context.top = top
    return result


@kernel
def is_ability_ready(zone: AiZone, row: int, ability: float) -> bool:
    """Return whether an ability is off cooldown, and could be used.

    Merely asking reports no problem, even if the cost is unknown.
    """
    is_off_cooldown, problem_count = (
        call_term(zone, row, READY_TERM, ability, 0.0) != 0,
        zone.scratch.problem_count.count,
    )
    is_ready = is_off_cooldown and can_use(zone, row, find_ability_slot(zone, row, int(ability)))
    zone.scratch.problem_count.count = problem_count
    return is_ready


@compiled
def can_use(zone: AiZone, row: int, slot: int) -> bool:
    return check_ability(zone, row, slot) == Outcome.RUNNING


@kernel
def check_ability(zone: AiZone, row: int, slot: int) -> int:
    """Return RUNNING if the ability could be used, apart from its cooldown, or else why not."""
    if not knows_ability(zone, row, slot):
        return Outcome.NO_ABILITY.value
    ability = get_ability(zone, row, slot)
    outcome = check_requirements(zone, row, ability.first_requirement, ability.requirement_count)
    if outcome != Outcome.RUNNING:
        return outcome
    if ability.charges and not zone.entities[row].speed:
        return Outcome.IMMOBILE.value
    return Outcome.RUNNING.value if _can_pay(zone, row, slot) else Outcome.CANNOT_PAY.value


@kernel
def check_requirements(zone: AiZone, row: int, first: int, count: int) -> int:
    """Return RUNNING if the requirements are met, or else the outcome of the first that is not."""
    for index in range(first, first + count):
        condition = zone.catalog.requirements[index].condition
        if not formula_or_zero(zone, row, condition, 0.0, NOBODY):
            return FIRST_REQUIREMENT + index
    return Outcome.RUNNING.value


@compiled
def _can_pay(zone: AiZone, row: int, slot: int) -> bool:
    """Return whether the entity can pay for the ability in that slot.

    A variable can be spent down to its `min`, or to 0 if it has none.
    """
    ability = get_ability(zone, row, slot)
    for index in range(ability.first_cost, ability.first_cost + ability.cost_count):
        cost = zone.catalog.costs[index]
        amount = formula_or_nan(zone, row, cost.formula, cost.amount, NOBODY)
        variable = variable_slot(zone, row, cost.name)
        if cost.is_health:
            spare = zone.entities[row].health - LEAST_HEALTH
        elif variable == NONE:
            spare, amount = float(count_items(zone, row, cost.name)), amount - amount % 1
        else:
            least = variable_min(zone, row, variable)
            spare = zone.variables[variable, row] - (0.0 if math.isinf(least) else least)
        if not amount <= max(spare, 0.0):
            return False
    return True


@compiled
def formula_or_zero(zone: AiZone, row: int, address: int, plain: float, it: int) -> float:
    """Like `formula_or_nan`, but a failed formula gives 0. The problem is still reported.

    This is for callers that have no action to fail.
    """
    if address == NONE:
        return plain
    value = formula_or_nan(zone, row, address, plain, it)
    return 0.0 if math.isnan(value) else value


@compiled
def formula_or_nan(zone: AiZone, row: int, address: int, plain: float, it: int) -> float:
    """Evaluate one of a kind's formulas. Return NaN if it fails, or `plain` if there is none.

    It may be called during any entity's think, or outside a think.
    """
    if address == NONE:
        return plain
    context = zone.scratch.context
    before, tracing, work, failed = context.it, context.tracing, context.work, context.failed
    context.it, context.tracing, context.nearest_for, context.failed = it, False, NONE, 0
    context.work = work if zone.grid.result_count.count and context.top else 0
    value = evaluate(zone, row, address)
    value = math.nan if context.failed else value
    context.it, context.tracing, context.failed = before, tracing, failed
    return value


@compiled
def evaluate_cooldown(zone: AiZone, row: int, address: int) -> float:
    """Return a rule's or a command's cooldown in ticks.

    The rule or command must not fire if this leaves `ThinkContext.failed` set.
    """
    zone.scratch.context.failed = 0
    return evaluate_or_zero(zone, row, address) * zone.catalog.settings.tick_rate


@compiled
def _filter_group(zone: AiZone, row: int, first: int, condition: int) -> None:
    """Keep the gathered entities that meet the condition. Tracing is off: it would be too long."""
    grid, context = zone.grid, zone.scratch.context
    it, tracing, kept, stop = context.it, context.tracing, first, grid.result_count.count
    context.tracing = False
    for index in range(first, stop):
        member = grid.gathered[index]
        context.it = zone.entities[member].handle
        if evaluate(zone, row, condition) != 0:
            grid.gathered[kept] = member
            kept += 1
    context.it, context.tracing, grid.result_count.count = it, tracing, kept


@compiled
def _weighted_pick(zone: AiZone, row: int, at: int, count: int) -> float:
    stack, total = zone.scratch.stack, 0.0
    picked = stack[at]
    for index in range(at, at + 2 * count, 2):
        total += stack[index + 1]
        if reservoir_pick(zone, row, stack[index + 1], total):
            picked = stack[index]
    return picked


@compiled
def reservoir_pick(zone: AiZone, row: int, weight: float, total_so_far: float) -> bool:
    """Return whether a candidate replaces the one picked so far (weighted reservoir sampling)."""
    return weight > 0 and roll(zone, row) * total_so_far < weight


@inlined
def _arithmetic(op: int, a: float, b: float) -> float:
    if op == Op.ADD:
        return a + b
    if op == Op.SUBTRACT:
        return a - b
    if op == Op.MULTIPLY:
        return a * b
    if op == Op.DIVIDE:
        return a / b
    if op == Op.REMAINDER:
        return a % b
    return 1.0 if _compare(op, a, b) else 0.0


@inlined
def _compare(op: int, a: float, b: float) -> bool:
    if op == Op.LESS:
        return a < b
    if op == Op.AT_MOST:
        return a <= b
    if op == Op.GREATER:
        return a > b
    if op == Op.AT_LEAST:
        return a >= b
    return a == b if op == Op.EQUAL else a < b or a > b
