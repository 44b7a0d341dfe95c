"""Beliefs: the planner's world state.

Operators and goals are evaluated against the working copy in `Scratch.beliefs`.
"""

from ai.core.program import OperatorRow
from ai.core.zone import AiZone, brain_of
from ai.expressions.interpreter import evaluate
from world.jit import compiled, kernel

PLACES = 0  # the row of `Scratch.work_rows` that holds where each operator is done
NEXT_STATE = 1  # the row that holds the beliefs after an operator, or the live beliefs


@kernel
def load_beliefs(zone: AiZone, row: int) -> None:
    """Set the working beliefs to their live values."""
    brain = brain_of(zone, row)
    for number in range(brain.belief_count):
        belief = zone.program.beliefs[brain.first_belief + number]
        zone.scratch.beliefs[number] = evaluate(zone, row, belief.value)


@compiled
def get_operator(zone: AiZone, row: int, number: int) -> OperatorRow:
    return zone.program.operators[brain_of(zone, row).first_operator + number]


@compiled
def apply_operator(zone: AiZone, row: int, operator: OperatorRow) -> None:
    for index in range(operator.first_change, operator.first_change + operator.change_count):
        change = zone.program.changes[index]
        zone.scratch.beliefs[change.belief] = evaluate(zone, row, change.value) + 0.0  # not -0.0


@compiled
def preview_operator(zone: AiZone, row: int, operator: OperatorRow) -> None:
    """Write the beliefs after the operator to `NEXT_STATE`, leaving the working beliefs as is."""
    units, beliefs, count = (
        zone.scratch.work_rows,
        zone.scratch.beliefs,
        brain_of(zone, row).belief_count,
    )
    for number in range(count):
        units[NEXT_STATE, number] = beliefs[number]
    apply_operator(zone, row, operator)
    for number in range(count):
        units[NEXT_STATE, number], beliefs[number] = beliefs[number], units[NEXT_STATE, number]
