"""The `consult` action, which asks a neural network what to do."""

import math

from ai.core.program import NetworkRow, find_by_name
from ai.core.scratch import TraceType, begin_think, trace_if_watched
from ai.core.vocabulary import WordFlag, action
from ai.core.work_budget import read_work_meter, request_work, spend_work, work_since
from ai.core.zone import AiZone, brain_of
from ai.expressions.interpreter import MAX_ARGUMENT, check_condition, evaluate
from world.agents.task_queue import SubtaskStatus
from world.core.constants import NONE
from world.core.outcomes import Outcome
from world.core.values import ValueType
from world.entities.handles import kind_of
from world.jit import compiled, kernel
from world.state.records.brains import Task


@action(WordFlag.NONE, network=ValueType.NETWORK)
def consult(zone: AiZone, row: int, task: Task) -> Outcome:
    """Ask a [neural network](../topics/learning.md#neural-networks) what to do.

    Of the choices that are available, the mob carries out the one that the network rates highest.
    """
    if task.subtask != SubtaskStatus.NONE:
        return Outcome.DONE
    if kind_of(zone, row).brain == NONE:
        return Outcome.UNTRAINED
    brain = brain_of(zone, row)
    index = find_by_name(
        zone.program.networks, brain.first_network, brain.network_count, task.choice
    )
    if index == NONE or not zone.program.networks[index].layer_count:
        return Outcome.UNTRAINED
    if not request_work(zone, row, zone.program.networks[index].work):
        return Outcome.RUNNING
    reading = read_work_meter(zone, row)
    output = choose_output(zone, row, index)
    spend_work(zone, zone.program.networks[index].work + work_since(zone, row, reading))
    if output == NONE:
        return Outcome.NO_MOVE
    zone.scratch.context.subtask = zone.program.outputs[output].sequence
    return Outcome.SUBTASK


@kernel
def choose_output(zone: AiZone, row: int, index: int) -> int:
    network, scratch, best = zone.program.networks[index], zone.scratch, NONE
    begin_think(scratch, row)
    scratch.context.tracing = False
    for number in range(network.input_count):
        sense = zone.program.senses[network.first_input + number]
        value = evaluate(zone, row, sense.value)
        # the same substitution as in the training examples
        value = value if abs(value) < MAX_ARGUMENT else sense.missing
        scratch.work_rows[0, number] = (value - sense.shift) / sense.scale
        trace_if_watched(scratch, row, TraceType.INPUT, network.first_input + number, value)
    side, highest = _feed_forward(zone, network), -math.inf
    for number in range(network.output_count):
        output, rating = network.first_output + number, scratch.work_rows[side, number]
        if check_condition(zone, row, zone.program.outputs[output].condition):
            trace_if_watched(scratch, row, TraceType.SCORED, output, rating)
            best, highest = (output, rating) if rating > highest else (best, highest)
    trace_if_watched(scratch, row, TraceType.CONSULTED, best, float(index))
    return best


@compiled
def _feed_forward(zone: AiZone, network: NetworkRow) -> int:
    """Run the network's layers. Return which row of `Scratch.work_rows` holds the outputs."""
    units, weights, side, inputs = (
        zone.scratch.work_rows,
        zone.program.weights,
        0,
        network.input_count,
    )
    for depth in range(network.layer_count):
        layer = zone.program.layers[network.first_layer + depth]
        for unit in range(layer.width):
            first = layer.first_weight + unit * (1 + inputs)
            total = weights[first]
            for number in range(inputs):
                total += weights[first + 1 + number] * units[side, number]
            units[1 - side, unit] = total if depth == network.layer_count - 1 else max(total, 0.0)
        side, inputs = 1 - side, layer.width
    return side
