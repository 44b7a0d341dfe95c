"""Finding the cheapest plan, by Dijkstra's algorithm over belief states.

There is no heuristic, because a cost may be any expression. The nodes are kept in a table, so a
search can continue in a later tick.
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

UNAVAILABLE = 1.0  # in place of an operator's place, which is otherwise a packed point or 0


@kernel
def begin_plan_search(zone: AiZone, row: int, search: PlanSearch) -> None:
    """Start a search from the working beliefs and the mob's position."""
    count, body = brain_of(zone, row).belief_count, zone.bodies[row]
    search.count, search.open_count, search.best = 0, 0, NONE
    for cell in range(2 * search.first, 2 * (search.first + search.room)):
        zone.node_index[cell] = 0
    for number in range(count):
        zone.scratch.work_rows[NEXT_STATE, number] = zone.scratch.beliefs[number] + 0.0
    zone.scratch.work_rows[NEXT_STATE, count] = pack_point(body.x, body.y)
    _add_node(zone, search, count, NONE, 0, 0.0)


@compiled
def is_search_finished(search: PlanSearch) -> bool:
    return not search.open_count


@compiled
def is_search_full(search: PlanSearch) -> bool:
    return search.count == search.room


@kernel
def continue_plan_search(
    zone: AiZone, row: int, search: PlanSearch, goal: int, bans: int, work: int
) -> int:
    """Search until finished, or until `work` units are spent. Returns the work done.

    Once the search has no room for more nodes, it only looks for the goal among the states that it
    has already reached. `bans` has a bit for each operator that must not be used.
    """
    reading, tried, count = read_work_meter(zone, row), 0, brain_of(zone, row).belief_count
    _locate_operators(zone, row, bans)
    while search.open_count and (not tried or tried + work_since(zone, row, reading) < work):
        node = _pop(zone, search)
        if zone.plan_nodes[node].is_beaten:
            continue
        for number in range(count):
            zone.scratch.beliefs[number] = zone.node_beliefs[node, number]
        tried += 1
        if check_condition(zone, row, zone.program.goals[goal].condition):
            search.best, search.open_count = node, 0
        elif zone.plan_nodes[node].depth < MAX_PLAN_STEPS and not is_search_full(search):
            tried += _expand(zone, row, search, node)
    return tried + work_since(zone, row, reading)


@compiled
def _locate_operators(zone: AiZone, row: int, bans: int) -> None:
    """Work out where each operator is done.

    An operator is UNAVAILABLE if it is banned, its place does not exist, or no member can do it.
    """
    for number in range(brain_of(zone, row).operator_count):
        operator, place = get_operator(zone, row, number), 0.0
        if bans >> number & 1 or (
            operator.role != NONE and not has_member_for_role(zone, row, operator.role)
        ):
            place = UNAVAILABLE
        elif operator.place != NONE and operator.role == NONE:
            x, y = subject_position(zone, row, int(evaluate(zone, row, operator.place)))
            place = UNAVAILABLE if math.isinf(x) else float(pack_point(x, y))
        zone.scratch.work_rows[PLACES, number] = place


@compiled
def _expand(zone: AiZone, row: int, search: PlanSearch, node: int) -> int:
    brain, units = brain_of(zone, row), zone.scratch.work_rows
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
            _add_node(zone, search, brain.belief_count, node, number, cost)
    return brain.operator_count


@compiled
def _add_node(
    zone: AiZone, search: PlanSearch, last: int, parent: int, step: int, cost: float
) -> None:
    """Add a node for the state in `NEXT_STATE`, unless that state has been reached as cheaply.

    The state's number at index `last` is the mob's place.
    """
    cell = _find_hash_cell(zone, search, last)
    known = zone.node_index[cell] - 1
    if is_search_full(search) or (known != NONE and zone.plan_nodes[known].cost <= cost):
        return
    if known != NONE:
        zone.plan_nodes[known].is_beaten = True
    index = search.first + search.count
    node, zone.node_index[cell], search.count = zone.plan_nodes[index], index + 1, search.count + 1
    node.cost, node.parent, node.operator, node.is_beaten = cost, parent, step, False
    node.depth = 0 if parent == NONE else zone.plan_nodes[parent].depth + 1
    for number in range(last + 1):
        zone.node_beliefs[index, number] = zone.scratch.work_rows[NEXT_STATE, number]
    _push(zone, search, index)


@compiled
def _find_hash_cell(zone: AiZone, search: PlanSearch, last: int) -> int:
    """Return the hash cell that holds the state in `NEXT_STATE`, or the empty cell for it."""
    units, bits, size = zone.scratch.work_rows, np.uint64(0), 2 * search.room
    for number in range(last + 1):
        bits = split_mix(bits, int(np.float64(units[NEXT_STATE, number]).view(np.int64)))
    offset = int(np.int64(bits % np.uint64(size)))
    while zone.node_index[2 * search.first + offset]:
        node, is_same = zone.node_index[2 * search.first + offset] - 1, True
        for number in range(last + 1):
            is_same &= zone.node_beliefs[node, number] == units[NEXT_STATE, number]
        if is_same:
            break
        offset = (offset + 1) % size
    return 2 * search.first + offset


@compiled
def _precedes(zone: AiZone, node: int, other: int) -> bool:
    cost, other_cost = zone.plan_nodes[node].cost, zone.plan_nodes[other].cost
    return cost < other_cost or (cost == other_cost and node < other)


@compiled
def _push(zone: AiZone, search: PlanSearch, node: int) -> None:
    heap, first, at = zone.open_nodes, search.first, search.open_count
    search.open_count += 1
    while at and _precedes(zone, node, heap[first + (at - 1) // 2]):
        heap[first + at], at = heap[first + (at - 1) // 2], (at - 1) // 2
    heap[first + at] = node


@compiled
def _pop(zone: AiZone, search: PlanSearch) -> int:
    heap, first, at = zone.open_nodes, search.first, 0
    search.open_count -= 1
    top, last, count = heap[first], heap[first + search.open_count], search.open_count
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
