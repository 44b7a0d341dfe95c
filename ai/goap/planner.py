"""The cheapest plan, by Dijkstra's algorithm over states of belief.

No estimate guides it, since a cost may be any expression. Its nodes are a table, so it can go on in
a later tick.
"""

import math

import numpy as np

from ai.core.program import find_by_name
from ai.core.subjects import pack_point, subject_position, unpack_point
from ai.core.work_budget import read_work_meter, work_since
from ai.core.zone import AiZone, brain_of
from ai.expressions.interpreter import check_condition, evaluate
from ai.goap.beliefs import NEXT_STATE, PLACES, get_operator, preview_operator
from ai.goap.squad_assignments import has_member_for_role
from world.core.constants import NONE
from world.core.vectors import length
from world.entities.handles import kind_of
from world.entities.random_rolls import split_mix
from world.jit import compiled, kernel
from world.state.records.goap import MAX_PLAN_STEPS, PlanSearch

UNAVAILABLE = 1.0  # in place of an operator's place, which is a point or else 0


@kernel
def begin_plan_search(zone: AiZone, row: int, draft: PlanSearch) -> None:
    """From the supposed beliefs."""
    count, body = brain_of(zone, row).belief_count, zone.bodies[row]
    draft.count, draft.open_count, draft.best = 0, 0, NONE
    for cell in range(2 * draft.first, 2 * (draft.first + draft.room)):
        zone.node_index[cell] = 0
    for number in range(count):
        zone.scratch.units[NEXT_STATE, number] = zone.scratch.beliefs[number] + 0.0
    zone.scratch.units[NEXT_STATE, count] = pack_point(body.x, body.y)
    _add_node(zone, draft, count, NONE, 0, 0.0)


@compiled
def is_search_finished(draft: PlanSearch) -> bool:
    return not draft.open_count


@compiled
def is_search_full(draft: PlanSearch) -> bool:
    return draft.count == draft.room


@kernel
def continue_plan_search(
    zone: AiZone, row: int, draft: PlanSearch, goal: int, bans: int, work: int
) -> int:
    """Until it is finished, or has done that much. Returns the work done.

    Once its room is full it only looks for the goal among the states that it has reached.
    """
    reading, tried, count = read_work_meter(zone, row), 0, brain_of(zone, row).belief_count
    _locate_operators(zone, row, bans)
    while draft.open_count and (not tried or tried + work_since(zone, row, reading) < work):
        node = _pop(zone, draft)
        if zone.plan_nodes[node].is_beaten:
            continue
        for number in range(count):
            zone.scratch.beliefs[number] = zone.node_beliefs[node, number]
        tried += 1
        if check_condition(zone, row, zone.program.goals[goal].condition):
            draft.best, draft.open_count = node, 0
        elif zone.plan_nodes[node].depth < MAX_PLAN_STEPS and not is_search_full(draft):
            tried += _expand(zone, row, draft, node)
    return tried + work_since(zone, row, reading)


@compiled
def _locate_operators(zone: AiZone, row: int, bans: int) -> None:
    """An operator is closed if it is banned, or has nowhere or nobody to do it."""
    for number in range(brain_of(zone, row).operator_count):
        operator, place = get_operator(zone, row, number), 0.0
        if bans >> number & 1 or (
            operator.role != NONE and not has_member_for_role(zone, row, operator.role)
        ):
            place = UNAVAILABLE
        elif operator.place != NONE and operator.role == NONE:
            x, y = subject_position(zone, row, int(evaluate(zone, row, operator.place)))
            place = UNAVAILABLE if math.isinf(x) else float(pack_point(x, y))
        zone.scratch.units[PLACES, number] = place


@compiled
def _expand(zone: AiZone, row: int, draft: PlanSearch, node: int) -> int:
    brain, units = brain_of(zone, row), zone.scratch.units
    here = zone.node_beliefs[node, brain.belief_count]
    for number in range(brain.operator_count):
        operator, there = get_operator(zone, row, number), units[PLACES, number] or here
        if there != UNAVAILABLE and check_condition(zone, row, operator.condition):
            cost = zone.plan_nodes[node].cost + evaluate(zone, row, operator.cost)
            if there != here:
                (x, y), (to_x, to_y) = unpack_point(int(here)), unpack_point(int(there))
                cost += length(to_x - x, to_y - y) / max(zone.entities[row].speed, 0.01)
            preview_operator(zone, row, operator)
            units[NEXT_STATE, brain.belief_count] = there
            _add_node(zone, draft, brain.belief_count, node, number, cost)
    return brain.operator_count


@compiled
def _add_node(
    zone: AiZone, draft: PlanSearch, last: int, parent: int, step: int, cost: float
) -> None:
    """The state in `NEXT_STATE`, whose `last` number is the place."""
    cell = _find_hash_cell(zone, draft, last)
    known = zone.node_index[cell] - 1
    if is_search_full(draft) or (known != NONE and zone.plan_nodes[known].cost <= cost):
        return
    if known != NONE:
        zone.plan_nodes[known].is_beaten = True
    index = draft.first + draft.count
    node, zone.node_index[cell], draft.count = zone.plan_nodes[index], index + 1, draft.count + 1
    node.cost, node.parent, node.operator, node.is_beaten = cost, parent, step, False
    node.depth = 0 if parent == NONE else zone.plan_nodes[parent].depth + 1
    for number in range(last + 1):
        zone.node_beliefs[index, number] = zone.scratch.units[NEXT_STATE, number]
    _push(zone, draft, index)


@compiled
def _find_hash_cell(zone: AiZone, draft: PlanSearch, last: int) -> int:
    """That has that state, or else is empty."""
    units, bits, size = zone.scratch.units, np.uint64(0), 2 * draft.room
    for number in range(last + 1):
        bits = split_mix(bits, int(np.float64(units[NEXT_STATE, number]).view(np.int64)))
    offset = int(np.int64(bits % np.uint64(size)))
    while zone.node_index[2 * draft.first + offset]:
        node, is_same = zone.node_index[2 * draft.first + offset] - 1, True
        for number in range(last + 1):
            is_same &= zone.node_beliefs[node, number] == units[NEXT_STATE, number]
        if is_same:
            break
        offset = (offset + 1) % size
    return 2 * draft.first + offset


@compiled
def _precedes(zone: AiZone, node: int, other: int) -> bool:
    cost, others = zone.plan_nodes[node].cost, zone.plan_nodes[other].cost
    return cost < others or (cost == others and node < other)


@compiled
def _push(zone: AiZone, draft: PlanSearch, node: int) -> None:
    heap, first, at = zone.open_nodes, draft.first, draft.open_count
    draft.open_count += 1
    while at and _precedes(zone, node, heap[first + (at - 1) // 2]):
        heap[first + at], at = heap[first + (at - 1) // 2], (at - 1) // 2
    heap[first + at] = node


@compiled
def _pop(zone: AiZone, draft: PlanSearch) -> int:
    heap, first, at = zone.open_nodes, draft.first, 0
    draft.open_count -= 1
    top, last, count = heap[first], heap[first + draft.open_count], draft.open_count
    while 2 * at + 1 < count:
        child = 2 * at + 1
        child += child + 1 < count and _precedes(zone, heap[first + child + 1], heap[first + child])
        if not _precedes(zone, heap[first + child], last):
            break
        heap[first + at], at = heap[first + child], child
    heap[first + at] = last
    return int(top)


@compiled
def find_goal(zone: AiZone, row: int, name: int) -> int:
    if kind_of(zone, row).brain == NONE:
        return NONE
    brain = brain_of(zone, row)
    return find_by_name(zone.program.goals, brain.first_goal, brain.goal_count, name)
