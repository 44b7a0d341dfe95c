"""The `obey` action, by which a member carries out its squad's orders."""

import math

from ai.actions.combat.attacks import keep_attacking
from ai.actions.social.squad_orders import has_squad
from ai.combat.casting import continue_cast
from ai.combat.costs import usable_abilities
from ai.core.subjects import subject_position
from ai.core.vocabulary import WordFlag, action
from ai.core.zone import AiZone
from ai.goap.squad_assignments import run_assigned_step
from ai.movement.chase import chase
from ai.movement.path_following import move_towards
from ai.queries.reach import longest_range
from ai.squads.formations import keep_formation, spacing_of
from ai.steering.locomotion import schedule_steering
from world.core.constants import NONE
from world.core.outcomes import Outcome
from world.core.vectors import cross, length, normalized
from world.entities.handles import NOBODY, kind_of, row_of
from world.entities.squad_membership import (
    is_in_squad_range,
    next_squad_member,
    squad_leader,
    squad_of,
)
from world.gameplay.factions import are_friends
from world.gameplay.stats import is_rooted
from world.gameplay.threat import choose_target, threat_slot
from world.jit import compiled
from world.movement.legs import stop_moving
from world.state.records.brains import Task
from world.state.records.squads import SquadOrder

FLANK_SECONDS = 6  # after this, a flanker attacks from wherever it has got to
FLANK_WIDTH = 3.0  # the least gap that a flanker leaves beside its victim


@action(WordFlag.NEEDS_BODY | WordFlag.ENDLESS, has_squad)
def obey(zone: AiZone, row: int, task: Task) -> int:
    """Carry out the mob's step of its squad's plan, or else the squad's latest order.

    Until there is an order, the mob keeps its place in the formation. When out of its squad's
    range, it fights its own target or goes to find its leader. Its `home` moves with its place in
    the formation.
    """
    squad, member, entity = squad_of(zone, row), zone.member_states[0, row], zone.entities[row]
    if squad == NONE:
        return Outcome.NO_SQUAD.value
    if zone.task_queues[row].casting and continue_cast(zone, row) == Outcome.RUNNING:
        return Outcome.RUNNING.value
    if len(zone.plan_assignments) and run_assigned_step(zone, row, squad, task):
        return Outcome.SUBTASK.value
    victim = _choose_victim(zone, row, squad)
    handle = NOBODY if victim == NONE else zone.entities[victim].handle
    if handle != member.engaged:
        stop_moving(zone, row)
        ticks = FLANK_SECONDS * zone.catalog.settings.tick_rate * (member.order == SquadOrder.FLANK)
        member.engaged, member.flank_until, member.kept_at = handle, zone.clock.tick + ticks, 0
    if victim != NONE:
        return _fight(zone, row, task, squad, victim)
    schedule_steering(zone, row)
    if not entity.speed or squad_leader(zone, squad) == NONE:
        return Outcome.RUNNING.value
    if member.order == SquadOrder.STAND and math.isfinite(
        subject_position(zone, squad, member.subject)[0]
    ):
        _move_to_station(zone, row, squad)
    elif is_in_squad_range(zone, squad, row):
        keep_formation(zone, row, squad)
        entity.home_x, entity.home_y = zone.bodies[row].x, zone.bodies[row].y
    else:
        chase(zone, row, squad_leader(zone, squad))
        schedule_steering(zone, row)
    return Outcome.RUNNING.value


@compiled
def _choose_victim(zone: AiZone, row: int, squad: int) -> int:
    """Return the row that the member should attack, or NONE.

    A taunt overrides any order. An ordered victim that is no longer on the member's threat list is
    ignored.
    """
    member, brain_state = zone.member_states[0, row], zone.brain_states[row]
    if not (brain_state.threat_count and kind_of(zone, row).weapons):
        return NONE
    choose_target(zone, row)
    is_on_its_own = kind_of(zone, squad).brain == NONE or not is_in_squad_range(zone, squad, row)
    if zone.clock.tick >= zone.fighters[row].taunted_until:
        if threat_slot(zone, row, member.victim) != NONE and not are_friends(
            zone, row, row_of(zone, member.victim)
        ):
            return row_of(zone, member.victim)
        if not is_on_its_own:
            return NONE
    return row_of(zone, brain_state.target)


@compiled
def _fight(zone: AiZone, row: int, task: Task, squad: int, victim: int) -> int:
    weapons = kind_of(zone, row).weapons
    is_flanking = zone.clock.tick < zone.member_states[0, row].flank_until and not is_rooted(
        zone, row
    )
    if is_flanking and _move_to_flank(zone, row, squad, victim):
        return Outcome.RUNNING.value
    return keep_attacking(zone, row, task, victim, usable_abilities(zone, row, weapons) or weapons)


@compiled
def _move_to_flank(zone: AiZone, row: int, squad: int, victim: int) -> bool:
    """Walk to a point beside and a little beyond the victim, as seen from the squad's head.

    Returns False once the member is there, or if it cannot move.
    """
    member = zone.member_states[0, row]
    body = zone.bodies[row]
    victim_body = zone.bodies[victim]
    head = zone.bodies[squad]
    # The member has just left its slot, so `x` and `y` now hold its direction from the victim.
    if member.kept_at >= 0:
        dx, dy = normalized(victim_body.x - head.x, victim_body.y - head.y)
        side = _flank_side(zone, row, squad, dx, dy)
        member.kept_at, member.x, member.y = (
            -1,
            0.45 * dx - 0.9 * side * dy,
            0.45 * dy + 0.9 * side * dx,
        )
    weapons = kind_of(zone, row).weapons
    reach = longest_range(zone, row, weapons & -weapons)
    width = max(reach, FLANK_WIDTH) + kind_of(zone, row).radius + kind_of(zone, victim).radius
    x, y = victim_body.x + member.x * width, victim_body.y + member.y * width
    if length(x - body.x, y - body.y) < 1 or not zone.entities[row].speed:
        member.flank_until = member.kept_at = 0
        return False
    move_towards(zone, row, x, y)
    schedule_steering(zone, row)
    return True


@compiled
def _flank_side(zone: AiZone, row: int, squad: int, dx: float, dy: float) -> float:
    """Return 1 to flank on the right, or -1 on the left.

    The half of the flankers who stand further right go right, so that no two cross paths.
    """
    body, other, balance = zone.bodies[row], next_squad_member(zone, squad), 0.0
    while other != NONE:
        if other != row and zone.member_states[0, other].order == SquadOrder.FLANK:
            aside = cross(dx, dy, body.x - zone.bodies[other].x, body.y - zone.bodies[other].y)
            balance += math.copysign(1.0, aside or row - other)
        other = next_squad_member(zone, other)
    own = cross(dx, dy, body.x - zone.bodies[squad].x, body.y - zone.bodies[squad].y)
    return math.copysign(1.0, balance or own)


@compiled
def _move_to_station(zone: AiZone, row: int, squad: int) -> None:
    """Walk to the member's spot at its station, on a sunflower spiral so that any number fit."""
    member, body = zone.member_states[0, row], zone.bodies[row]
    x, y = subject_position(zone, squad, member.subject)
    angle = 2.4 * member.place
    radius = 0.4 * spacing_of(zone, squad) * math.sqrt(member.place + 1)
    member.x, member.y = x + radius * math.cos(angle), y + radius * math.sin(angle)
    if length(member.x - body.x, member.y - body.y) > 0.3:
        move_towards(zone, row, member.x, member.y)
    schedule_steering(zone, row)
