"""Evaluates a brain's expressions, and turns its sequences into tasks."""

import math

from ai.brains import terms
from ai.program import Op
from ai.vocabulary import declared_in
from ai.zone import ThinkingZone
from world.catalog import NONE
from world.compiled import compiled, switch
from world.entities import NOBODY
from world.tasks import make_room, write_task

MAX_ARGUMENT = 1e7

TERMS = declared_in(terms)
_call_term = switch([word.run for word in TERMS.values()], float)


@compiled
def begin_thought(zone: ThinkingZone) -> None:
    zone.program.thought.source, zone.program.thought.nearest_enemy = NOBODY, NONE


@compiled
def evaluate(zone: ThinkingZone, row: int, address: int) -> float:
    if address == NONE:
        return 0.0
    code, stack, top = zone.program.code, zone.program.stack, -1
    while code[address].op != Op.RETURN:  # jumps only go forwards
        op, value = code[address].op, code[address].value
        address += 1
        if op == Op.PUSH:
            top += 1
            stack[top] = value
        elif op == Op.NOT:
            stack[top] = stack[top] == 0
        elif op == Op.AND or op == Op.OR:
            if (stack[top] != 0) == (op == Op.OR):
                address = int(value)
            else:
                top -= 1
        elif op == Op.TERM:
            top -= 1
            stack[top] = _call_term(int(value), (zone, row, stack[top], stack[top + 1]))
        else:
            top -= 1
            stack[top] = _arithmetic(op, stack[top], stack[top + 1])
    return stack[top]


@compiled
def start_sequence(zone: ThinkingZone, row: int, index: int, rule: int, insertion: int) -> None:
    """Put a sequence on the task list, with its arguments as they are now."""
    sequence = zone.program.sequences[index]
    first = make_room(zone, row, sequence.step_count, insertion)
    if first == NONE:
        zone.counters.tasks_dropped += sequence.step_count
        return
    for offset in range(sequence.step_count):
        step = zone.program.steps[sequence.first_step + offset]
        task = write_task(zone, row, first + offset, step.action, rule)
        task.subject = int(evaluate(zone, row, step.subject))
        task.choice = int(evaluate(zone, row, step.choice))
        task.amount = max(_tame(evaluate(zone, row, step.amount)), 0.0)
        task.x, task.y = _tame(evaluate(zone, row, step.x)), _tame(evaluate(zone, row, step.y))


@compiled
def _tame(number: float) -> float:
    """A division by 0, or the distance to nobody, must not put a body at infinity."""
    return 0.0 if math.isnan(number) else min(max(number, -MAX_ARGUMENT), MAX_ARGUMENT)


@compiled
def _arithmetic(op: int, a: float, b: float) -> float:
    if op == Op.ADD:
        return a + b
    if op == Op.SUBTRACT:
        return a - b
    if op == Op.MULTIPLY:
        return a * b
    if op == Op.DIVIDE:
        return a / b
    return 1.0 if _compare(op, a, b) else 0.0


@compiled
def _compare(op: int, a: float, b: float) -> bool:
    if op == Op.LESS:
        return a < b
    if op == Op.AT_MOST:
        return a <= b
    if op == Op.GREATER:
        return a > b
    if op == Op.AT_LEAST:
        return a >= b
    return a == b if op == Op.EQUAL else a != b
