"""What mobs see. A mob looks only when its state's rules ask about enemies.

A look first tests a bit mask in each cell within sight, so far from any enemy it touches no entity,
and its cost follows encounters rather than population.
"""

from ai.reach import can_reach
from ai.senses.dozing import is_asleep
from ai.zone import AiZone, has_line_of_sight
from world.catalog import NONE
from world.cells import window_around
from world.compiled import compiled, kernel
from world.entities import distance_between, gap_between, kind_of, row_of
from world.events import ANY, ENEMY_LOST, ENEMY_SPOTTED, listens_for, raise_event
from world.facing import is_in_field_of_view
from world.roles import Role
from world.sides import is_enemy
from world.squads import is_in_squad_range, next_squad_member
from world.threat import (
    add_threat,
    choose_target,
    drop_threat,
    lose_sight,
    set_last_seen,
    threat_slot,
    ticks_since_seen,
)
from world.vectors import length

SCANS_PER_SECOND = 5


@kernel
def scan_for_enemies(zone: AiZone) -> None:
    """Mobs that wait to spot or lose an enemy look round in turns, and spot one new one a look."""
    period = scan_period(zone)
    for row in range(zone.clock.tick % period, zone.clock.rows_used, period):
        if listens_for(zone, row, ENEMY_SPOTTED | ENEMY_LOST) and not zone.entities[row].evading:
            if is_asleep(zone, row):
                continue
            update_threats(zone, row)
            enemy = find_nearest_enemy(zone, row, True)
            if enemy != NONE:
                _aggro(zone, row, zone.entities[enemy].handle)
        elif zone.brain_states[row].threat_count and zone.brain_states[row].state == NONE:
            update_threats(zone, row)  # with no brain, it has no think in which to forget


@compiled
def scan_period(zone: AiZone) -> int:
    return max(zone.catalog.settings.tick_rate // SCANS_PER_SECOND, 1)


@compiled
def can_see(zone: AiZone, row: int, other: int) -> bool:
    if len(zone.member_states) and zone.entities[row].role == Role.SQUAD:
        return can_squad_see(zone, row, other, False)
    return can_see_directly(zone, row, other)


@compiled
def can_see_directly(zone: AiZone, row: int, other: int) -> bool:
    if distance_between(zone, row, other) > kind_of(zone, row).sight:
        return False
    body = zone.bodies[other]
    is_noticed = (
        is_in_field_of_view(zone, row, body.x, body.y) or gap_between(zone, row, other) <= 0
    )
    return is_noticed and has_line_of_sight_to(zone, row, other)


@kernel
def can_squad_see(zone: AiZone, squad: int, other: int, as_enemy: bool) -> bool:
    """A squad sees with the eyes of its members who are in touch."""
    row = next_squad_member(zone, squad)
    while row != NONE:
        can_report = is_in_squad_range(zone, squad, row) and not zone.entities[row].evading
        if (
            can_report
            and (not as_enemy or is_enemy(zone, row, other))
            and can_see_directly(zone, row, other)
        ):
            return True
        row = next_squad_member(zone, row)
    return False


@compiled
def has_line_of_sight_to(zone: AiZone, row: int, other: int) -> bool:
    a, b = zone.bodies[row], zone.bodies[other]
    return has_line_of_sight(zone, a.x, a.y, b.x, b.y)


@kernel
def update_threats(zone: AiZone, row: int) -> None:
    """Forget those whom the mob has not seen or felt for as long as it remembers."""
    if not zone.brain_states[row].threat_count:
        return
    kind = kind_of(zone, row)
    for slot in range(zone.brain_states[row].threat_count - 1, -1, -1):
        threat = zone.threats[slot, row]
        other = row_of(zone, threat.handle)
        if other == NONE:
            continue
        threat.unreachable = threat.unreachable and not can_reach(zone, row, other)
        if can_see(zone, row, other):
            set_last_seen(zone, row, slot, zone.bodies[other].x, zone.bodies[other].y)
            threat.seen = True
        else:
            lose_sight(zone, row, slot)
            if ticks_since_seen(zone, row, slot) > kind.memory_ticks:
                drop_threat(zone, row, slot)
    choose_target(zone, row)


@kernel
def find_nearest_enemy(zone: AiZone, row: int, unspotted_only: bool) -> int:
    grid, body, kind = zone.grid, zone.bodies[row], kind_of(zone, row)
    nearest, reach = NONE, kind.sight
    if kind.hostility != NONE:
        return _nearest_listed_enemy(zone, row, unspotted_only)
    window = window_around(grid.cells, body.x, body.y, reach)
    for line in range(window.top, window.bottom, window.stride):
        for cell in range(line + window.first, line + window.stop):
            if not grid.marks[cell] & kind.enemies:
                continue
            for index in range(grid.starts[cell], grid.starts[cell + 1]):
                member = grid.members[index]
                if member.marks & kind.enemies and member.row != row:
                    distance = length(member.x - body.x, member.y - body.y)
                    if distance <= reach and _can_notice(zone, row, member.row, unspotted_only):
                        nearest, reach = member.row, distance
    return nearest


@compiled
def _nearest_listed_enemy(zone: AiZone, row: int, unspotted_only: bool) -> int:
    nearest, reach = NONE, kind_of(zone, row).sight
    for slot in range(zone.relations[row].enemy_count):
        other = row_of(zone, zone.enemies[slot, row])
        is_nearer = other != NONE and distance_between(zone, row, other) <= reach
        if is_nearer and _can_notice(zone, row, other, unspotted_only):
            nearest, reach = other, distance_between(zone, row, other)
    return nearest


@compiled
def _can_notice(zone: AiZone, row: int, other: int, unspotted_only: bool) -> bool:
    handle = zone.entities[other].handle
    # Since the grid was sorted, the row may have passed to a newcomer somewhere else.
    is_squad = len(zone.member_states) > 0 and zone.entities[row].role == Role.SQUAD
    if not handle or not (is_squad or is_enemy(zone, row, other)):
        return False
    if unspotted_only:
        slot = threat_slot(zone, row, handle)
        if slot != NONE and zone.threats[slot, row].spotted:
            return False
    return can_squad_see(zone, row, other, True) if is_squad else can_see_directly(zone, row, other)


@compiled
def _aggro(zone: AiZone, row: int, handle: int) -> None:
    add_threat(zone, row, handle, 0.0)
    slot = threat_slot(zone, row, handle)
    if slot != NONE:
        zone.threats[slot, row].spotted = zone.threats[slot, row].seen = True
        raise_event(zone, row, ENEMY_SPOTTED, ANY, handle, 0.0)
