"""The production system, which derives facts by forward chaining over a brain's inferences."""

from ai.brains.sequences import begin_sequence
from ai.core.program import BrainRow
from ai.core.scratch import TraceType, trace
from ai.core.zone import AiZone
from ai.expressions.interpreter import check_condition, evaluate
from world.agents.task_queue import ENTRY
from world.core.constants import NONE
from world.entities.handles import NOBODY
from world.entities.role_lists import CONTROLLERS
from world.jit import compiled, kernel
from world.movement.spatial_grid import release_results

MAX_PASSES = 16  # over a brain's inferences, in one think


@kernel
def run_inferences(zone: AiZone, row: int, brain: BrainRow) -> None:
    """Apply the brain's inferences until a whole pass leaves the facts unchanged."""
    tracing, zone.scratch.context.tracing = zone.scratch.context.tracing, False
    for _ in range(MAX_PASSES):
        before = _hash_facts(zone, row)
        for index in range(brain.first_inference, brain.first_inference + brain.inference_count):
            _apply(zone, row, index, tracing)
        if _hash_facts(zone, row) == before:
            break
    else:
        zone.counters.inferences_capped += 1
    zone.scratch.context.tracing = tracing


@compiled
def _apply(zone: AiZone, row: int, index: int, tracing: bool) -> None:
    inference, grid, context = zone.program.inferences[index], zone.grid, zone.scratch.context
    first, count = grid.result_count.count, 1
    if inference.members != NONE:
        evaluate(zone, row, inference.members)
        count = grid.result_count.count - first
    for member in range(first, first + count):
        context.it = (
            NOBODY if inference.members == NONE else zone.entities[grid.gathered[member]].handle
        )
        if check_condition(zone, row, inference.condition):
            before = _hash_facts(zone, row) if tracing else 0
            begin_sequence(zone, row, inference.sequence, ENTRY, NONE)
            context.tracing = tracing and _hash_facts(zone, row) != before
            trace(zone.scratch, row, TraceType.INFERRED, index, float(context.it))
            context.tracing = False
    release_results(zone, first)


@compiled
def _hash_facts(zone: AiZone, row: int) -> int:
    """Return an order-independent hash of the mob's facts and the zone's. Overflow wraps around."""
    total, controller = 0, zone.lists[CONTROLLERS, 0]
    for holder in (row, controller):
        for slot in range(zone.memories[holder].fact_count):
            fact = zone.facts[slot, holder]
            mixed = (fact.name + holder) * 0x2545F4914F6CDD1D + fact.about
            total += (mixed ^ (mixed >> 29)) * 0x1B03738712FAD5C9
    return total
