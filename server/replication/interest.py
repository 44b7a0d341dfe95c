"""Interest management: a view holds every entity in range or, in a crowd, the most relevant.

In a crowd each entity gets a priority, and the lowest numbers are kept. An entity that is already
in view counts as half as far away and wins ties with newcomers, so that the edge of a full view
does not flicker. Piles are prioritised in the same way, but come after everything else.
"""

import math

from ai.core.zone import AiZone
from server.replication.tables import (
    IS_PLAYER,
    MAX_SPAWN_POINTS,
    PRIORITIES,
    REPLACED,
    STAYS,
    WANTED,
    InterestLinks,
    SpawnPoint,
    ViewTables,
)
from world.core.cell_grid import window_around
from world.core.constants import NONE
from world.core.roles import Role
from world.entities.handles import ROW_BITS, kind_of
from world.entities.role_lists import PLAYERS
from world.jit import Table, compiled, inlined, prefetch
from world.state.zone import VIEW_HYSTERESIS

SELF, RELATED, ATTACKER, BYSTANDER = 0, 1, 2, 4  # the first priority of each class


@compiled
def update_interest_links(zone: AiZone, views: ViewTables) -> None:
    """Cache each player's leader and targets if there is a crowd. Call this once a tick, before any
    view is updated."""
    count = zone.list_lengths[PLAYERS]
    for place in range(count if count > views.limits[1] else 0):
        row = zone.lists[PLAYERS, place]
        links = views.links[row]
        links.leader, links.target = (
            zone.relations[row].leader,
            _handle_row(zone.brain_states[row].target),
        )
        links.subject = (
            _handle_row(zone.tasks[0, row].subject) if zone.task_queues[row].task_count else NONE
        )


@compiled
def is_interest_due(zone: AiZone, views: ViewTables, slot: int) -> bool:
    """Return whether to recompute this viewer's area of interest in this tick.

    Viewers take turns, but an entity that spawns nearby, such as a projectile, cannot wait. A
    player who joins a crowd does wait, or every join would make the whole crowd recompute.
    """
    viewer, draft = views.viewers[slot], views.draft
    return (
        _is_viewers_turn(zone, views, slot)
        or _is_any_near(zone, viewer.row, views.spawns, draft.spawns)
        or (not viewer.is_crowded and _is_any_near(zone, viewer.row, views.joins, draft.joins))
    )


@compiled
def update_interest(zone: AiZone, views: ViewTables, slot: int) -> None:
    """Mark entities as `KNOWN` and `WANTED` for this viewer, and list newcomers in `entering`."""
    viewer, marks = views.viewers[slot], views.marks
    for index in range(viewer.places):
        row = views.known[slot, index]
        marks[row] |= not marks[row] & REPLACED
    barred = IS_PLAYER * (viewer.is_crowded and not _is_viewers_turn(zone, views, slot))
    near, players = _mark_in_range(zone, views, viewer.row, barred)
    viewer.is_crowded = players > views.limits[1] or barred != 0
    if players > views.limits[1]:
        _cull_to_limit(zone, views, slot, IS_PLAYER, views.limits[1])
    if near - players > views.limits[0]:
        _cull_to_limit(zone, views, slot, 0, views.limits[0])


@compiled
def _is_viewers_turn(zone: AiZone, views: ViewTables, slot: int) -> bool:
    draft = views.draft
    is_due = draft.is_everyone_due or (zone.clock.tick + slot) % draft.period == 0
    return is_due or views.viewers[slot].needs_full_view


@compiled
def _is_any_near(zone: AiZone, viewer: int, spawns: Table[SpawnPoint], count: int) -> bool:
    for index in range(min(count, MAX_SPAWN_POINTS)):
        spawn, body = spawns[index], zone.bodies[viewer]
        if (spawn.x - body.x) ** 2 + (spawn.y - body.y) ** 2 <= kind_of(zone, viewer).sight ** 2:
            return True
    return count > MAX_SPAWN_POINTS


@compiled
def _mark_in_range(zone: AiZone, views: ViewTables, viewer: int, barred: int) -> tuple[int, int]:
    """Mark the entities in range as `WANTED`. Return their count, and how many are players. If
    `barred` is `IS_PLAYER`, no player may enter the view.

    Whether an entity is in range is unpredictable, so the loop is branchless.
    """
    grid, marks, entering, squares = zone.grid, views.marks, views.entering, views.squares
    x, y, reach = zone.bodies[viewer].x, zone.bodies[viewer].y, kind_of(zone, viewer).sight
    inner, outer = reach**2, (reach * VIEW_HYSTERESIS) ** 2
    window, near, players, newcomers = window_around(grid.cells, x, y, math.sqrt(outer)), 0, 0, 0
    for line in range(window.top, window.bottom, window.stride):
        below = min(line + window.stride, window.bottom - window.stride)
        for index in range(grid.starts[below + window.first], grid.starts[below + window.stop], 2):
            prefetch(grid.members[index])
        for index in range(grid.starts[line + window.first], grid.starts[line + window.stop]):
            member = grid.members[index]
            row, square = member.row, (member.x - x) ** 2 + (member.y - y) ** 2
            mark = int(marks[row])
            may_enter = int(square <= inner) & int(mark & barred == 0)
            is_near = may_enter | (int(square <= outer) & mark)
            marks[row], entering[newcomers], squares[newcomers] = (
                mark | WANTED * is_near,
                row,
                square,
            )
            newcomers += is_near & ~mark
            near += is_near
            players += is_near * (mark & IS_PLAYER)
    views.draft.entering = newcomers
    return near, players // IS_PLAYER


@compiled
def _cull_to_limit(zone: AiZone, views: ViewTables, slot: int, player_bit: int, limit: int) -> None:
    """Keep only the `limit` most relevant players, if `player_bit` is `IS_PLAYER`, or the most
    relevant other entities, if it is 0."""
    viewer, marks = views.viewers[slot], views.marks
    priorities = PRIORITIES if player_bit == IS_PLAYER else 2 * PRIORITIES
    for priority in range(priorities):
        views.priority_counts[priority] = 0
    _prioritise_all(zone, views, slot, player_bit)
    for priority in range(priorities):  # each count becomes the quota for that priority
        views.priority_counts[priority] = min(views.priority_counts[priority], limit)
        limit -= views.priority_counts[priority]

    for index in range(viewer.places):
        if marks[views.known[slot, index]] & (STAYS | IS_PLAYER) == STAYS | player_bit:
            _claim_place(views, views.known[slot, index])
    kept, entering, squares = 0, views.entering, views.squares
    for index in range(views.draft.entering):
        row = entering[kept] = entering[index]
        squares[kept] = squares[index]
        kept += marks[row] & IS_PLAYER != player_bit or _claim_place(views, row)
    views.draft.entering = kept


@compiled
def _prioritise_all(zone: AiZone, views: ViewTables, slot: int, player_bit: int) -> None:
    """Give each candidate a priority, and count the candidates at each priority.

    Most players in a crowd are bystanders, which the cached links show without a full check.
    """
    viewer, marks, links = views.viewers[slot].row, views.marks, views.links
    entering, squares, priorities, priority_counts = (
        views.entering,
        views.squares,
        views.priorities,
        views.priority_counts,
    )
    own, body, sight = links[viewer], zone.bodies[viewer], kind_of(zone, viewer).sight
    leader = own.leader if own.leader != NONE else len(marks)  # a row that matches no leader
    speaker = (
        _handle_row(zone.conversations[0, viewer].speaker) if len(zone.conversations) else NONE
    )
    others = own.subject, own.target, speaker, _handle_row(zone.trades[viewer].partner)
    for index in range(views.viewers[slot].places):
        row = views.known[slot, index]
        if marks[row] & (STAYS | IS_PLAYER) == STAYS | player_bit:
            square = (body.x - zone.bodies[row].x) ** 2 + (body.y - zone.bodies[row].y) ** 2
            priority = _distance_priority(square / 4, sight)
            if not player_bit or _may_be_linked(links[row], row, viewer, leader, others):
                priority = _priority(zone, viewer, row, priority)
            priorities[row] = priority
            priority_counts[priority] += 1
    for index in range(views.draft.entering):
        row = entering[index]
        if marks[row] & IS_PLAYER == player_bit:
            priority = _distance_priority(squares[index], sight) + 1
            if not player_bit or _may_be_linked(links[row], row, viewer, leader, others):
                priority = _priority(zone, viewer, row, priority)
            priorities[row] = priority
            priority_counts[priority] += 1


@inlined
def _distance_priority(square: float, sight: float) -> int:
    """Return a bystander's priority at a squared distance. It is even; a newcomer adds 1."""
    share = min(math.sqrt(square) / sight, 1.0) if square else 0.0
    return BYSTANDER + 2 * int(share * ((PRIORITIES - BYSTANDER) // 2 - 1))


@inlined
def _may_be_linked(
    links: InterestLinks, row: int, viewer: int, leader: int, others: tuple[int, int, int, int]
) -> bool:
    is_viewers_target = (
        (row == others[0]) | (row == others[1]) | (row == others[2]) | (row == others[3])
    )
    targets_viewer = (links.subject == viewer) | (links.target == viewer)
    return is_viewers_target | targets_viewer | (row == viewer) | (links.leader == leader)


@compiled
def _handle_row(handle: int) -> int:
    """Return the row in a handle, even if the handle is stale."""
    return handle & ((1 << ROW_BITS) - 1) if handle > 0 else NONE


@inlined
def _claim_place(views: ViewTables, row: int) -> bool:
    if not views.priority_counts[views.priorities[row]]:
        views.marks[row] &= ~WANTED
        return False
    views.priority_counts[views.priorities[row]] -= 1
    return True


@compiled
def _priority(zone: AiZone, viewer: int, row: int, as_bystander: int) -> int:
    priority = as_bystander
    if row == viewer:
        priority = SELF
    elif _is_related(zone, viewer, row):
        priority = RELATED
    elif _is_targeting(zone, row, viewer):
        priority = ATTACKER + as_bystander % 2
    if zone.entities[row].role != Role.PILE:
        return priority
    return PRIORITIES + (
        min(priority, ATTACKER)
        if zone.relations[row].owner == zone.entities[viewer].id
        else priority
    )


@compiled
def _is_related(zone: AiZone, viewer: int, row: int) -> bool:
    """Return whether the entity is in the viewer's party, is its summon, or is someone that it
    attacks, follows, trades with or talks to."""
    own, relations, handle = zone.relations[viewer], zone.relations[row], zone.entities[row].handle
    if zone.entities[viewer].bonded:
        is_summon = relations.summoner != 0 and relations.summoner == zone.entities[viewer].handle
        if is_summon or (own.leader != NONE and relations.leader == own.leader):
            return True
    is_speaker = len(zone.conversations) > 0 and zone.conversations[0, viewer].speaker == handle
    is_partner = is_speaker or zone.trades[viewer].partner == handle
    return (is_partner and handle != 0) or _is_targeting(zone, viewer, row)


@compiled
def _is_targeting(zone: AiZone, row: int, other: int) -> bool:
    """Return whether `other` is the entity's target or, as for a player, its first task's
    subject."""
    handle = zone.entities[other].handle
    is_busy = zone.task_queues[row].task_count > 0 and zone.tasks[0, row].subject == handle
    return handle != 0 and (is_busy or zone.brain_states[row].target == handle)
