"""A planner's beliefs. Operators and goals are asked about those in `Scratch.beliefs`."""

from ai.interpreter import evaluate
from ai.program import OperatorRow
from ai.zone import AiZone, brain_of
from world.compiled import compiled, kernel

PLACES = 0  # of `Scratch.units`: where each operator is done
SPARE = 1  # and the beliefs after an operator, or the live ones


@kernel
def believe(zone: AiZone, row: int) -> None:
    """Suppose what is really so."""
    brain = brain_of(zone, row)
    for number in range(brain.belief_count):
        belief = zone.program.beliefs[brain.first_belief + number]
        zone.scratch.beliefs[number] = evaluate(zone, row, belief.value)


@compiled
def operator_of(zone: AiZone, row: int, number: int) -> OperatorRow:
    return zone.program.operators[brain_of(zone, row).first_operator + number]


@compiled
def suppose_done(zone: AiZone, row: int, operator: OperatorRow) -> None:
    for index in range(operator.first_change, operator.first_change + operator.change_count):
        change = zone.program.changes[index]
        zone.scratch.beliefs[change.belief] = evaluate(zone, row, change.value) + 0.0  # not -0.0


@compiled
def foresee(zone: AiZone, row: int, operator: OperatorRow) -> None:
    """Into `SPARE`, leaving the supposed beliefs as they were."""
    units, beliefs, count = (
        zone.scratch.units,
        zone.scratch.beliefs,
        brain_of(zone, row).belief_count,
    )
    for number in range(count):
        units[SPARE, number] = beliefs[number]
    suppose_done(zone, row, operator)
    for number in range(count):
        units[SPARE, number], beliefs[number] = beliefs[number], units[SPARE, number]
