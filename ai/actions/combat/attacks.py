"""Actions that attack, use an ability, and call for help."""

from ai.combat.ability_choice import (
    attack_enemy_in_reach,
    cannot_intercept,
    face_target,
    find_enemy_in_reach,
    first_usable_ability,
)
from ai.combat.casting import continue_cast, use_ability
from ai.combat.costs import check_use, usable_abilities
from ai.combat.ground_targeting import cast_at_place
from ai.combat.patience import switch_to_reachable_target, tick_patience
from ai.core.event_delivery import try_listener
from ai.core.subjects import TARGET, is_point, subject_row
from ai.core.vocabulary import WordFlag, action
from ai.core.zone import AiZone
from ai.movement.chase import chase
from ai.navigation.mesh.point_queries import TOLERANCE
from ai.perception.hostility import is_friend_now, recheck_hostility, recheck_if_list_full
from ai.queries.line_of_sight import has_line_of_sight_to
from ai.queries.reach import (
    can_reach_from,
    find_ability_slot,
    get_ability,
    is_out_of_view,
    longest_range,
)
from ai.steering.surround import is_repositioning, move_to_free_spot, should_reposition
from world.core.constants import NONE
from world.core.outcomes import FIRST_REQUIREMENT, Outcome
from world.core.values import ValueType
from world.entities.handles import gap_between, is_creature, is_player, kind_of, row_of
from world.events.event_queue import listens_for, raise_event
from world.events.event_types import ANY, CALLED
from world.gameplay.combat import OUT_OF_COMBAT_SECONDS
from world.gameplay.cooldowns import is_off_cooldown
from world.gameplay.factions import are_allies, are_friends
from world.gameplay.spellbook import known_weapons, knows_ability
from world.gameplay.stats import is_rooted
from world.gameplay.threat import add_threat, choose_target, threat_slot
from world.jit import compiled, kernel
from world.movement.facing import can_aim_at
from world.movement.legs import RouteStage, entity_time, stop_moving
from world.movement.spatial_grid import ANY_MARK, query_radius, release_results
from world.state.records.brains import Task

# A chaser stops this far inside its range, so that it does not stop and start at every step.
RANGE_MARGIN = 0.5


@compiled
def can_attack(zone: AiZone, row: int, task: Task) -> int:
    victim = subject_row(zone, row, task.subject)
    if not is_creature(zone, victim) or is_out_of_view(zone, row, victim):
        return Outcome.NO_TARGET
    if is_friend_now(zone, row, victim):
        return Outcome.FRIENDLY
    weapons, outcome = known_weapons(zone, row) & task.choice, Outcome.NO_ABILITY.value
    for slot in range(kind_of(zone, row).ability_count - 1, -1, -1):
        if weapons >> slot & 1:
            outcome = check_use(zone, row, slot) if is_player(zone, row) else Outcome.RUNNING.value
            if outcome < FIRST_REQUIREMENT:  # anything else may pass during the fight
                return Outcome.RUNNING
    return outcome


@action(
    WordFlag.NEEDS_BODY, can_attack, victim=ValueType.ENTITY, using=(ValueType.ABILITIES, "all")
)
def attack(zone: AiZone, row: int, task: Task) -> int:
    """Fight the victim until it dies (auto-attack).

    The mob moves into range of the first ability in `using`, and uses any of them that is ready.
    """
    if zone.task_queues[row].casting and continue_cast(zone, row) == Outcome.RUNNING:
        return Outcome.RUNNING.value
    if task.subject == TARGET:
        choose_target(zone, row)
    victim = subject_row(zone, row, task.subject)
    if victim == NONE:
        return Outcome.DONE.value
    weapons = known_weapons(zone, row) & task.choice
    if not weapons and task.choice & kind_of(zone, row).weapons:  # they have been taken away
        return Outcome.NO_ABILITY.value
    return keep_attacking(zone, row, task, victim, usable_abilities(zone, row, weapons) or weapons)


@compiled
def keep_attacking(zone: AiZone, row: int, task: Task, victim: int, abilities: int) -> int:
    """Call `engage`, but keep the task running after a hit.

    A mob that cannot move also attacks any other enemy that is in reach.
    """
    outcome = engage(zone, row, task, victim, abilities)
    if outcome == Outcome.RUNNING and not zone.entities[row].speed:
        attack_enemy_in_reach(zone, row, victim, abilities & kind_of(zone, row).weapons)
    return Outcome.RUNNING.value if outcome == Outcome.DONE else outcome


@compiled
def can_cast(zone: AiZone, row: int, task: Task) -> int:
    slot = find_ability_slot(zone, row, task.choice)
    if slot == NONE or not knows_ability(zone, row, slot):
        return Outcome.NO_ABILITY
    ability = get_ability(zone, row, slot)
    if is_point(task.subject):
        if not ability.ground_target:
            return Outcome.NEEDS_TARGET
    else:
        other = _cast_target(zone, row, task, slot)
        if not is_creature(zone, other) or is_out_of_view(zone, row, other):
            return Outcome.NO_TARGET
        if not (ability.helpful or ability.around_self) and is_friend_now(zone, row, other):
            return Outcome.FRIENDLY
    if not is_off_cooldown(zone, row, slot):
        return Outcome.COOLDOWN
    return check_use(zone, row, slot)


@action(WordFlag.NEEDS_BODY, can_cast, ability=ValueType.ABILITY, on=(ValueType.PLACE, "target"))
def cast(zone: AiZone, row: int, task: Task) -> int:
    """Move into range and use one ability, once.

    By default, the mob uses a helpful ability on itself. For an ability with `around: self`, the
    mob stays where it is and turns to face the `on` entity. For an ability with
    `ground_target`, `on` can be any place.
    """
    if zone.task_queues[row].casting:
        outcome = continue_cast(zone, row)
    else:
        outcome = _begin_cast(zone, row, task, find_ability_slot(zone, row, task.choice))
    if outcome == Outcome.DONE and is_player(zone, row):
        _extend_player_target(zone, row, task)
    return outcome


@compiled
def _begin_cast(zone: AiZone, row: int, task: Task, slot: int) -> int:
    if task.started and task.amount:  # a cast had begun, and was cut short
        return Outcome.INTERRUPTED.value
    outcome = check_use(zone, row, slot)
    if outcome != Outcome.RUNNING:
        return outcome
    if is_point(task.subject):
        outcome = cast_at_place(zone, row, task, slot)
        task.amount = zone.task_queues[row].casting
        return outcome
    other = _cast_target(zone, row, task, slot)
    if other == NONE:
        return Outcome.NO_TARGET.value
    if get_ability(zone, row, slot).around_self and not _face_subject(zone, row, task, slot):
        zone.act_at[row] = entity_time(zone, row)  # run again next tick
        return Outcome.RUNNING.value
    if not (zone.entities[row].speed or is_player(zone, row)):
        other = _cast_target_in_reach(zone, row, task, slot, other)
        if other == NONE:
            return Outcome.IMMOBILE.value
    is_in_range = gap_between(zone, row, other) <= get_ability(zone, row, slot).range
    if is_in_range and cannot_intercept(zone, row, slot, other):
        return Outcome.NO_INTERCEPT.value
    outcome = engage(zone, row, task, other, 1 << slot)
    task.amount = zone.task_queues[row].casting
    return outcome


@compiled
def _cast_target(zone: AiZone, row: int, task: Task, slot: int) -> int:
    ability = get_ability(zone, row, slot)
    if ability.only_self or ability.around_self or (ability.helpful and task.subject == TARGET):
        return row
    return subject_row(zone, row, task.subject)


@compiled
def _cast_target_in_reach(zone: AiZone, row: int, task: Task, slot: int, other: int) -> int:
    """Return the row that a mob that cannot move should cast at.

    If the task is aimed at `target` and that is out of reach, any enemy in reach will do. Returns
    NONE if there is none and the mob must wait for a root to end.
    """
    body, reach = zone.bodies[row], get_ability(zone, row, slot).range
    if other == row or can_reach_from(zone, row, body.x, body.y, other, reach):
        return other
    nearer = find_enemy_in_reach(zone, row, 1 << slot) if task.subject == TARGET else NONE
    return nearer if nearer != NONE or is_rooted(zone, row) else other


@compiled
def _face_subject(zone: AiZone, row: int, task: Task, slot: int) -> bool:
    """Turn towards the task's subject. Return True once facing it, or if there is none to face."""
    other, is_helpful = subject_row(zone, row, task.subject), get_ability(zone, row, slot).helpful
    if not is_creature(zone, other) or other == row or (is_helpful and task.subject == TARGET):
        return True
    if not (task.started or is_helpful or are_friends(zone, row, other)) and is_player(zone, row):
        _set_player_target(zone, row, other)
    face_target(zone, row, other)
    return can_aim_at(zone, row, zone.bodies[other].x, zone.bodies[other].y)


@compiled
def _set_player_target(zone: AiZone, row: int, other: int) -> None:
    """Make `other` a player's target. `ai.players.targeting` clears it later."""
    if zone.brain_states[row].target != zone.entities[other].handle:
        zone.brain_states[row].target, zone.fighters[row].taunted_until = (
            zone.entities[other].handle,
            0,
        )


@compiled
def _extend_player_target(zone: AiZone, row: int, task: Task) -> None:
    """Keep a player's target for a while after a cast.

    A cast may be over in one tick, which is too soon for any rule to have seen the target.
    """
    if task.subject == TARGET or task.subject == zone.brain_states[row].target:
        ticks = OUT_OF_COMBAT_SECONDS * zone.catalog.settings.tick_rate
        zone.fighters[row].taunted_until = zone.clock.tick + ticks


@kernel
def engage(zone: AiZone, row: int, task: Task, other: int, abilities: int) -> int:
    """Move into range of `other` and use the first usable ability in the `abilities` bit mask.

    Returns DONE once an ability has hit.
    """
    if is_out_of_view(zone, row, other):
        return Outcome.NO_TARGET
    if not task.started and abilities & kind_of(zone, row).weapons:
        recheck_hostility(zone, row, other)
    recheck_if_list_full(zone, row, other)
    if other != row and abilities & kind_of(zone, row).weapons and are_friends(zone, row, other):
        return Outcome.FRIENDLY  # they have joined the same party since the attack began
    if not task.started:
        _begin_attack(zone, row, other, abilities)
    gap, longest = gap_between(zone, row, other), longest_range(zone, row, abilities)
    reach = longest_range(zone, row, abilities & -abilities)  # the first ability's range
    can_strike = gap <= longest and has_line_of_sight_to(zone, row, other)
    walking = zone.routes[row].stage == RouteStage.WALKING
    if can_strike and gap <= (max(reach - RANGE_MARGIN, reach / 2) if walking else reach):
        _hold_position(zone, row, other, reach)
    elif zone.entities[row].speed > 0:
        chase(zone, row, other)
    if can_strike:
        face_target(zone, row, other)
    zone.act_at[row] = entity_time(zone, row)  # run again next tick

    if can_strike or _route_ends_in_range(zone, row, other, longest):
        zone.fighters[row].unreachable_at = 0
    elif not _is_waiting_to_move(zone, row) and tick_patience(zone, row):
        return _give_up(zone, row, task, other)
    slot = first_usable_ability(zone, row, other, abilities, gap) if can_strike else NONE
    return Outcome.RUNNING.value if slot == NONE else use_ability(zone, row, slot, other)


@compiled
def _hold_position(zone: AiZone, row: int, other: int, reach: float) -> None:
    """Stop in range of `other`. A mob whose spot is taken moves to a free one; players do not."""
    spreads = other != row and not is_player(zone, row) and zone.entities[row].speed > 0
    if not (spreads and is_repositioning(zone, row)):
        stop_moving(zone, row)
        if spreads and should_reposition(zone, row, other):
            move_to_free_spot(zone, row, other, reach)


@compiled
def _begin_attack(zone: AiZone, row: int, other: int, abilities: int) -> None:
    handle = zone.entities[other].handle
    if is_player(zone, row):
        zone.fighters[row].unreachable_at = 0
        if other != row and abilities & kind_of(zone, row).weapons:
            _set_player_target(zone, row, other)
    elif abilities & kind_of(zone, row).weapons and threat_slot(zone, row, handle) == NONE:
        add_threat(zone, row, handle, 0.0)


@compiled
def _give_up(zone: AiZone, row: int, task: Task, victim: int) -> int:
    if is_player(zone, row) or are_allies(zone, row, victim):
        return Outcome.UNREACHABLE.value
    if not switch_to_reachable_target(zone, row, victim):
        return Outcome.GAVE_UP.value
    return Outcome.RUNNING.value if task.subject == TARGET else Outcome.UNREACHABLE.value


@compiled
def _is_waiting_to_move(zone: AiZone, row: int) -> bool:
    """Return whether the entity has lost its speed for now, or is waiting for its first route."""
    if not zone.entities[row].speed:
        return kind_of(zone, row).speed > 0 or is_rooted(zone, row)
    return zone.routes[row].wanted and zone.routes[row].stage == RouteStage.IDLE


@compiled
def _route_ends_in_range(zone: AiZone, row: int, other: int, reach: float) -> bool:
    """Return whether the entity has a route that ends within `reach` of `other`."""
    route = zone.routes[row]
    return route.stage != RouteStage.IDLE and (
        route.shortfall < TOLERANCE
        or can_reach_from(zone, row, route.end_x, route.end_y, other, reach)
    )


@action(
    WordFlag.INSTANT
    | WordFlag.TRANSIENT
    | WordFlag.SPOKEN
    | WordFlag.NEEDS_BODY
    | WordFlag.SENDS_EVENTS,
    radius=ValueType.AMOUNT,
)
def call_for_help(zone: AiZone, row: int, task: Task) -> Outcome:
    """Call allies within `radius` into the fight (social aggro).

    Each ally that listens for `called` gets that event, and the caller's target is added to its
    threat list.
    """
    grid, body, target = zone.grid, zone.bodies[row], zone.brain_states[row].target
    if row_of(zone, target) == NONE:
        return Outcome.DONE
    first = query_radius(zone, body.x, body.y, task.amount, ANY_MARK)
    zone.clock.broadcast_work += grid.result_count.count - first
    for index in range(first, grid.result_count.count):
        ally = grid.gathered[index]
        is_free = zone.entities[ally].handle != target and not zone.entities[ally].evading
        if listens_for(zone, ally, CALLED) and is_free and _will_assist(zone, ally, row):
            recheck_hostility(zone, ally, row_of(zone, target))
            add_threat(zone, ally, target, 0.0)
            if try_listener(zone, ally, CALLED):
                raise_event(zone, ally, CALLED, ANY, target, 0.0)
    release_results(zone, first)
    return Outcome.DONE


@compiled
def _will_assist(zone: AiZone, ally: int, caller: int) -> bool:
    """Return whether `ally` answers. Members of one faction do, even if it is its own enemy."""
    faction = kind_of(zone, caller).faction
    return are_allies(zone, caller, ally) or (
        ally != caller and faction & kind_of(zone, ally).faction != 0
    )
