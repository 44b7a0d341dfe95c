"""Evaluates a brain's expressions.

A number that cannot be known, such as the health of nobody, is NaN. Every comparison with it fails.
"""

import math

from ai.fuzzy.sets import degree_at
from ai.groups import gather_group, sum_up
from ai.program import Op, Scan
from ai.reach import ability_in, ability_slot
from ai.subjects import handle_for
from ai.terms.dispatch import TERM_NUMBERS, ask
from ai.workspace import DEAR_WORK, Noted, note
from ai.zone import ThinkingZone
from world.catalog import NONE
from world.chance import draw
from world.compiled import call_python, compiled, inlined, kernel
from world.entities import NOBODY, remains_of
from world.items import count_of
from world.values import MAX_AMOUNT
from world.variables import least_of, variable_slot

MAX_ARGUMENT = float(MAX_AMOUNT)
READY = TERM_NUMBERS["ready"]  # the one term that needs an expression worked out: the cost


@compiled
def holds(zone: ThinkingZone, row: int, condition: int) -> bool:
    """One in which a script raises does not."""
    if condition == NONE:
        return True
    thought = zone.space.thought
    thought.failed = False
    return evaluate(zone, row, condition) != 0 and not thought.failed


@compiled
def value_of(zone: ThinkingZone, row: int, address: int) -> float:
    return 0.0 if address == NONE else evaluate(zone, row, address)


@kernel
def evaluate(zone: ThinkingZone, row: int, address: int) -> float:
    code, stack, top = zone.program.code, zone.space.stack, zone.space.thought.top - 1
    done = 0
    while code[address].op != Op.RETURN:  # jumps only go forwards
        op, value = code[address].op, code[address].value
        address, done = address + 1, done + 1
        if op == Op.PUSH:
            top += 1
            stack[top] = value
        elif op <= Op.IT:
            top = _look_up(zone, row, address - 1, top)
            address = int(value) if op == Op.SCAN else address
        elif op <= Op.JUMP_UNLESS:
            jumps = op == Op.JUMP or (stack[top] != 0) == (op == Op.OR)
            address = int(value) if jumps else address
            top -= op == Op.JUMP_UNLESS or not jumps
        elif op == Op.NOT:
            stack[top] = stack[top] == 0
        elif op == Op.TAME:  # a division by 0, or the distance to nobody, must not reach a body
            stack[top] = (
                0.0 if math.isnan(stack[top]) else min(max(stack[top], value), MAX_ARGUMENT)
            )
        else:
            top -= 1
            stack[top] = _arithmetic(op, stack[top], stack[top + 1])
    zone.space.efforts[zone.entities[row].kind].instructions += done
    return stack[top]


@inlined
def _look_up(zone: ThinkingZone, row: int, address: int, top: int) -> int:
    """Replace an instruction's operands by its result, and return the new top."""
    instruction, stack = zone.program.code[address], zone.space.stack
    op, arity = instruction.op, instruction.arity
    if op == Op.TERM:
        top += 1 - arity
        stack[top] = ask(zone, row, int(instruction.value), stack[top], stack[top + 1])
    elif op == Op.IT:
        top += 1
        stack[top] = zone.space.thought.it
    elif op == Op.PICK:
        top += 1 - 2 * arity
        stack[top] = _pick(zone, row, top, arity)
    elif op == Op.DEGREE:
        top -= 4
        stack[top] = degree_at(stack, top, arity)
    elif op == Op.STASH:
        top += 1 - arity
        for index in range(arity):
            zone.space.extras[index] = stack[top + index]
        stack[top] = arity
    else:
        top -= 2 if op == Op.SCAN else arity
        stack[top] = _ask_of(zone, row, address, top)
    note(zone.space, row, Noted.VALUE, address, stack[top])
    return top


@kernel
def _ask_of(zone: ThinkingZone, row: int, address: int, at: int) -> float:
    """The entity is at that place on the stack, and the arguments follow it."""
    instruction, stack, thought = zone.program.code[address], zone.space.stack, zone.space.thought
    handle = handle_for(zone, row, int(stack[at]))
    other = remains_of(zone, handle)
    if other == NONE:
        return instruction.of_nobody if handle == NOBODY else instruction.of_the_dead
    if instruction.op == Op.TERM_OF and instruction.value != READY:
        return ask(zone, other, int(instruction.value), stack[at + 1], stack[at + 2])
    top, thought.top = thought.top, at + 1
    thought.dear += DEAR_WORK * (instruction.op != Op.TERM_OF)
    if instruction.op == Op.TERM_OF:
        result = 1.0 if is_ready(zone, other, stack[at + 1]) else 0.0
    elif instruction.op == Op.CALL:
        result = call_python(thought.python, int(instruction.value), other)
    else:
        first = gather_group(zone, other, int(stack[at + 1]), stack[at + 2])
        if instruction.value > address + 1:
            _sift(zone, row, first, address + 1)
        result = (
            first
            if instruction.arity == Scan.EACH
            else sum_up(zone, other, first, instruction.arity)
        )
    thought.top = top
    return result


@kernel
def is_ready(zone: ThinkingZone, row: int, ability: float) -> bool:
    is_cool = ask(zone, row, READY, ability, 0.0) != 0
    return is_cool and can_pay(zone, row, ability_slot(zone, row, int(ability)))


@kernel
def can_pay(zone: ThinkingZone, row: int, slot: int) -> bool:
    """For that one of its abilities. A variable can be spent down to its `min`, or else to 0."""
    ability = ability_in(zone, row, slot)
    for index in range(ability.first_cost, ability.first_cost + ability.cost_count):
        cost = zone.catalog.costs[index]
        amount = formula(zone, row, cost.formula, cost.amount, NOBODY)
        variable = variable_slot(zone, row, cost.name)
        if variable == NONE:
            spare, amount = float(count_of(zone, row, cost.name)), amount - amount % 1
        else:
            least = least_of(zone, row, variable)
            spare = zone.variables[variable, row] - (0.0 if math.isinf(least) else least)
        if not amount <= max(spare, 0.0):
            return False
    return True


@compiled
def formula(zone: ThinkingZone, row: int, address: int, plain: float, it: int) -> float:
    """An ability's number. It may be asked in the middle of anyone's thought, or of none."""
    if address == NONE:
        return plain
    thought = zone.space.thought
    before, tracing, work = thought.it, thought.tracing, thought.work
    thought.it, thought.tracing, thought.nearest_for = it, False, NONE
    thought.work = work if zone.grid.height.count and thought.top else 0
    value = evaluate(zone, row, address)
    thought.it, thought.tracing = before, tracing
    return value


@compiled
def _sift(zone: ThinkingZone, row: int, first: int, condition: int) -> None:
    """Keep those gathered for whom the condition holds. Its values are too many to trace."""
    grid, thought = zone.grid, zone.space.thought
    it, tracing, kept, stop = thought.it, thought.tracing, first, grid.height.count
    thought.tracing = False
    for index in range(first, stop):
        member = grid.gathered[index]
        thought.it = zone.entities[member].handle
        if evaluate(zone, row, condition) != 0:
            grid.gathered[kept] = member
            kept += 1
    thought.it, thought.tracing, grid.height.count = it, tracing, kept


@compiled
def _pick(zone: ThinkingZone, row: int, at: int, count: int) -> float:
    stack, total = zone.space.stack, 0.0
    picked = stack[at]
    for index in range(at, at + 2 * count, 2):
        total += stack[index + 1]
        if is_drawn(zone, row, stack[index + 1], total):
            picked = stack[index]
    return picked


@compiled
def is_drawn(zone: ThinkingZone, row: int, weight: float, total_so_far: float) -> bool:
    """Whether a newcomer takes the place of the one drawn so far: a reservoir of one."""
    return weight > 0 and draw(zone, row) * total_so_far < weight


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
