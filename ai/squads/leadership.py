"""A squad's leader, its members' formation slots, and its march speed."""

from ai.core.zone import AiZone
from ai.movement.placement import place_at_home, teleport_near
from ai.squads.formations import spacing_of
from ai.squads.orders import EVERY_ROLE, deliver_order, give_order
from ai.steering.locomotion import steer_period
from world.agents.task_queue import suspend_task
from world.core.constants import NONE
from world.core.vectors import length, normalized
from world.entities.handles import NOBODY, distance_between, kind_of
from world.entities.squad_membership import (
    is_in_squad_range,
    next_squad_member,
    squad_in_range,
    squad_leader,
)
from world.events.event_queue import drop_events, raise_event
from world.events.event_types import ANY, COMBAT_EVENTS, MEMBER_DIED, NEW_LEADER, TOLD
from world.gameplay.combat import add_health
from world.gameplay.lifecycle import reset_encounter
from world.gameplay.stats import is_disabled
from world.gameplay.threat import clear_threat
from world.jit import compiled, kernel
from world.movement.legs import MIN_SPEED, change_speed, velocity_of
from world.state.records.squads import SquadOrder

LAG_SPACINGS = 1.5  # a member is lagging when it is this many spacings from its slot
LOST_SPACINGS = 4.0


@kernel
def init_squad(zone: AiZone, squad: int) -> None:
    """Reset the squad's state, with its current position as its base."""
    squad_state, body = zone.squad_states[0, squad], zone.bodies[squad]
    squad_state.leader = squad_state.count = squad_state.order_count = squad_state.formation = (
        NOBODY
    )
    squad_state.base_x, squad_state.base_y, squad_state.spacing = body.x, body.y, 0.0
    squad_state.heading_x, squad_state.heading_y = 1.0, 0.0


@kernel
def report_member_death(zone: AiZone, row: int, handle: int, killer: int) -> None:
    """Tell the squad and its members in range that a member has died.

    If that was the last member, no event is raised, because the squad starts afresh.
    """
    squad = squad_in_range(zone, row)
    if squad != NONE and squad != row and next_squad_member(zone, squad) != NONE:
        _raise_in_all(zone, squad, MEMBER_DIED, handle, float(killer))


@compiled
def is_leader_disabled(zone: AiZone, squad: int) -> bool:
    """Return whether the leader is disabled. A squad moves only where its leader does."""
    return squad_leader(zone, squad) != NONE and is_disabled(zone, squad_leader(zone, squad))


@compiled
def choose_leader(zone: AiZone, squad: int) -> bool:
    """Make the highest-ranking member in range the leader. A living leader stays through a fight.

    Returns True if the last member has just died, so that the squad must disband.
    """
    squad_state, before = zone.squad_states[0, squad], squad_leader(zone, squad)
    if before != NONE and zone.brain_states[squad].threat_count:
        return False
    first = leader = next_squad_member(zone, squad)
    while leader != NONE and not is_in_squad_range(zone, squad, leader):
        leader = next_squad_member(zone, leader)
    leader = first if leader == NONE else leader
    old_leader = squad_state.leader
    squad_state.leader = NOBODY if leader == NONE else zone.entities[leader].handle
    if old_leader and leader != NONE and leader != before:
        _raise_in_all(zone, squad, NEW_LEADER, squad_state.leader, 0.0)
    return old_leader != NOBODY and leader == NONE


@compiled
def share_resets(zone: AiZone, squad: int) -> None:
    """Share a reset across the squad.

    When the leader goes home, the squad and its members in range give up the fight. When the squad
    itself goes home, they are also healed and ordered back into formation.
    """
    leader, is_evading = squad_leader(zone, squad), zone.entities[squad].evading
    if not (is_evading or (leader != NONE and zone.entities[leader].evading)):
        return
    if is_evading:
        give_order(zone, squad, SquadOrder.KEEP.value, NOBODY, EVERY_ROLE)
    row = squad
    while row != NONE:
        if row == squad or is_in_squad_range(zone, squad, row):
            clear_threat(zone, row)
            drop_events(zone, row, COMBAT_EVENTS, ANY)
            if is_evading:
                add_health(zone, row, zone.entities[row].max_health)
        row = next_squad_member(zone, row)


@compiled
def disband(zone: AiZone, squad: int) -> None:
    """Reset a squad whose members have all died. It waits at its base for them to respawn."""
    squad_state = zone.squad_states[0, squad]
    reset_encounter(zone, squad)
    drop_events(zone, squad, MEMBER_DIED | NEW_LEADER | TOLD, ANY)
    suspend_task(zone, squad)
    place_at_home(zone, squad, squad_state.base_x, squad_state.base_y)
    init_squad(zone, squad)
    patrol = zone.patrol_states[squad]
    zone.brain_states[squad].waypoint = patrol.route = patrol.backwards = False


@compiled
def _raise_in_all(zone: AiZone, squad: int, event: int, source: int, detail: float) -> None:
    row = squad
    while row != NONE:
        if row == squad or is_in_squad_range(zone, squad, row):
            raise_event(zone, row, event, ANY, source, detail)
        row = next_squad_member(zone, row)


@compiled
def assign_formation_slots(zone: AiZone, squad: int) -> None:
    row, leader, count = next_squad_member(zone, squad), squad_leader(zone, squad), 1
    while row != NONE:
        if is_in_squad_range(zone, squad, row):
            zone.member_states[0, row].place = 0 if row == leader else count
            count += row != leader
            deliver_order(zone, squad, row)
        row = next_squad_member(zone, row)
    zone.squad_states[0, squad].count = 0 if leader == NONE else count


@compiled
def set_march_speed(zone: AiZone, squad: int) -> None:
    """Set the squad's speed: it waits for a lagging leader, and slows for other lagging members.

    If the leader is busy elsewhere, the squad's body is moved to the leader.
    """
    squad_state = zone.squad_states[0, squad]
    leader = squad_leader(zone, squad)
    spacing = spacing_of(zone, squad)
    vx, vy = velocity_of(zone, squad)
    if vx or vy:
        squad_state.heading_x, squad_state.heading_y = normalized(vx, vy)
    share, row = 0.0 if leader == NONE else 1.0, next_squad_member(zone, squad)
    while row != NONE:
        member, body = zone.member_states[0, row], zone.bodies[row]
        if (
            _is_in_formation(zone, row)
            and length(member.x - body.x, member.y - body.y) > LAG_SPACINGS * spacing
        ):
            share = min(share, 0.0 if row == leader else 0.5)
        row = next_squad_member(zone, row)
    if leader != NONE:
        apart = distance_between(zone, squad, leader)
        share = share if _is_in_formation(zone, leader) or apart < spacing else 0.0
        if apart > (LOST_SPACINGS if _is_in_formation(zone, leader) else 1.0) * spacing:
            suspend_task(zone, squad)
            teleport_near(zone, squad, zone.bodies[leader].x, zone.bodies[leader].y)
            zone.act_at[squad], zone.trail_states[0, squad].broken = 0.0, True
    speed = kind_of(zone, squad).speed
    speed = max(share * speed, min(speed, MIN_SPEED))
    if speed != zone.entities[squad].speed:
        change_speed(zone, squad, speed)


@compiled
def _is_in_formation(zone: AiZone, row: int) -> bool:
    kept_at = zone.member_states[0, row].kept_at
    return kept_at > 0 and zone.clock.tick - kept_at <= 2 * steer_period(zone)
