"""The groups that an expression can range over, such as `enemies`, and their members."""

import math
from enum import IntEnum, auto

from ai.core.problems import Problem, ProblemSite, report_problem
from ai.core.program import ScanOp
from ai.core.zone import AiZone
from ai.queries.line_of_sight import can_see
from world.catalog.defs.kinds import PILE_MARK, PLAYER_MARK
from world.catalog.tables import find_by_name
from world.core.constants import NONE
from world.core.outcomes import Outcome
from world.core.roles import Role
from world.core.values import FIRST_ID
from world.core.vectors import length
from world.entities.handles import (
    NOBODY,
    distance_between,
    is_creature,
    kind_of,
    last_handle,
    row_of,
)
from world.entities.random_rolls import roll
from world.entities.role_lists import PLAYERS, SUMMONS
from world.entities.squad_membership import is_in_squad_range, next_squad_member, squad_in_range
from world.gameplay.factions import are_allies, is_enemy
from world.gameplay.piles import is_reserved_for_another
from world.jit import compiled, kernel
from world.movement.regions import is_in_region
from world.movement.spatial_grid import ANY_MARK, push_result, query_radius, release_results

# Nested group queries multiply. Past this many members in one think, the expression fails.
MAX_NESTED_WORK = 20_000


class Group(IntEnum):
    ENEMIES = 0
    ALLIES = auto()
    PLAYERS = auto()
    MOBS = auto()
    OTHERS = auto()
    ITEMS = auto()
    # Members of the groups below need not be in sight.
    THREATS = auto()
    PARTY = auto()
    SUMMONS = auto()
    MEMBERS = auto()


GROUP_HELP = {
    Group.ENEMIES: (
        "The players and mobs in sight that are among this entity's `enemies`, or that it is "
        "`hostile_to`. Members of its party never count."
    ),
    Group.ALLIES: (
        "The players and mobs in sight that share this entity's faction (or its kind, if it has "
        "no faction) or its party, or are linked to it by a summon."
    ),
    Group.PLAYERS: "The living players in sight.",
    Group.MOBS: "The other mobs in sight.",
    Group.OTHERS: "The other players and mobs in sight.",
    Group.ITEMS: (
        "The piles of items in sight. For a player or mob, piles that are reserved for someone "
        "else are left out."
    ),
    Group.THREATS: "The entities on this entity's threat list, in sight or not.",
    Group.PARTY: "The other living members of this entity's party in this zone, in sight or not.",
    Group.SUMMONS: "This entity's living summons, in sight or not.",
    Group.MEMBERS: (
        "The other living members of this squad, or of this entity's squad. Both the member and "
        "this entity must be in touch (within the squad's `range` of the leader)."
    ),
}


@kernel
def gather_group(zone: AiZone, row: int, group: int, within: float) -> int:
    """Push the rows of a group's members, and return where they begin.

    The results are held as in `world.movement.spatial_grid.query_radius`. `within` is a distance,
    or the name of a region.
    """
    grid, first = zone.grid, zone.grid.result_count.count
    region = (
        find_by_name(zone.catalog.regions, int(within)) if FIRST_ID <= within < math.inf else NONE
    )
    if region == NONE and FIRST_ID <= within < math.inf:
        return first
    context = zone.scratch.context
    if first and context.work > MAX_NESTED_WORK:
        context.failed, problem = Outcome.NO_ROOM.value, Problem.TOO_MANY_MEMBERS.value
        report_problem(zone, row, problem, ProblemSite.RULE.value, NONE, float(MAX_NESTED_WORK))
        return first
    _gather_candidates(zone, row, group, within, region)
    stop, grid.result_count.count = grid.result_count.count, first
    context.work += stop - first + 1 if first else 0
    zone.counters.groups_capped += first > 0 and context.work > MAX_NESTED_WORK
    needs_sight = group < Group.THREATS and zone.entities[row].role != Role.CONTROLLER
    for index in range(first, stop):
        other = grid.gathered[index]
        body = zone.bodies[other]
        if other == row or not _is_in_group(zone, row, group, other):
            continue
        if region == NONE:
            is_near = distance_between(zone, row, other) <= within
        else:
            is_near = is_in_region(zone, zone.catalog.regions[region], body.x, body.y)
        if is_near and (not needs_sight or can_see(zone, row, other)):
            push_result(zone, other)
    return first


@compiled
def _gather_candidates(zone: AiZone, row: int, group: int, within: float, region: int) -> None:
    kind = kind_of(zone, row)
    if group == Group.THREATS:
        for slot in range(zone.brain_states[row].threat_count):
            if row_of(zone, zone.threats[slot, row].handle) != NONE:
                push_result(zone, row_of(zone, zone.threats[slot, row].handle))
    elif group == Group.PARTY:
        _gather_party(zone, row)
    elif group == Group.MEMBERS:
        _gather_members(zone, row)
    elif group == Group.SUMMONS or (group == Group.PLAYERS and kind.role == Role.CONTROLLER):
        which = SUMMONS if group == Group.SUMMONS else PLAYERS
        for position in range(zone.list_lengths[which]):
            push_result(zone, zone.lists[which, position])
    elif group != Group.ENEMIES or kind.enemies or kind.hostility != NONE:
        x, y, reach = zone.bodies[row].x, zone.bodies[row].y, min(within, kind.sight)
        if region != NONE and kind.role == Role.CONTROLLER:
            box = zone.catalog.regions[region]
            x, y = (box.left + box.right) / 2, (box.top + box.bottom) / 2
            reach = length(box.right - box.left, box.bottom - box.top) / 2 + 1e-6
        query_radius(zone, x, y, reach, _group_mask(zone, row, group))


@compiled
def _gather_party(zone: AiZone, row: int) -> None:
    member = zone.relations[row].next_member
    while member != row:
        push_result(zone, member)
        member = zone.relations[member].next_member


@compiled
def _gather_members(zone: AiZone, row: int) -> None:
    squad = squad_in_range(zone, row)
    member = NONE if squad == NONE else next_squad_member(zone, squad)
    while member != NONE:
        if is_in_squad_range(zone, squad, member):
            push_result(zone, member)
        member = next_squad_member(zone, member)


@compiled
def _group_mask(zone: AiZone, row: int, group: int) -> int:
    if group == Group.ENEMIES:
        return kind_of(zone, row).enemies if kind_of(zone, row).hostility == NONE else ANY_MARK
    return (
        PLAYER_MARK if group == Group.PLAYERS else PILE_MARK if group == Group.ITEMS else ANY_MARK
    )


@compiled
def _is_in_group(zone: AiZone, row: int, group: int, other: int) -> bool:
    role = zone.entities[other].role
    if group == Group.ITEMS:
        is_body = zone.entities[row].role <= Role.MOB
        return role == Role.PILE and not (is_body and is_reserved_for_another(zone, other, row))
    if not is_creature(zone, other):
        return False
    if group == Group.ENEMIES:
        return is_enemy(zone, row, other)
    if group == Group.ALLIES:
        return are_allies(zone, row, other)
    if group == Group.SUMMONS:
        return zone.relations[other].summoner == last_handle(zone, row)
    if group == Group.PLAYERS or group == Group.MOBS:
        return (role == Role.PLAYER) == (group == Group.PLAYERS)
    return True


@kernel
def reduce_group(zone: AiZone, row: int, first: int, scan: int) -> float:
    """Reduce the gathered members to one value by the `ScanOp` `scan`, and release them."""
    grid, count = zone.grid, zone.grid.result_count.count - first
    release_results(zone, first)
    if scan == ScanOp.ANY or scan == ScanOp.COUNT:
        return count if scan == ScanOp.COUNT else min(count, 1)
    if not count:
        return NOBODY
    if scan == ScanOp.RANDOM:
        return zone.entities[grid.gathered[first + int(roll(zone, row) * count)]].handle
    best, least = NOBODY, math.inf
    for index in range(first, first + count):
        other = grid.gathered[index]
        entity, distance = zone.entities[other], distance_between(zone, row, other)
        score = -distance if scan == ScanOp.FURTHEST else distance
        if scan == ScanOp.WEAKEST:
            score = entity.health / entity.max_health + distance * 1e-12  # ties go to the nearer
        if score < least:
            best, least = entity.handle, score
    return best
