"""Attacking, and calling for help."""

from ai.navigation.locating import TOLERANCE
from ai.perception import nothing_between
from ai.reach import could_strike_from, loses_patience, turn_from
from ai.subjects import TARGET, subject_row
from ai.vocabulary import Type, action
from ai.walking import head_for, walk
from ai.zone import ThinkingZone
from world.catalog import NONE
from world.cells import window_round
from world.combat import are_friends, longest_range, try_strike
from world.compiled import compiled
from world.entities import distance_between, gap_between, is_player, kind_of, row_of
from world.events import CALLED, listens_for, raise_event
from world.legs import Stage, halt, now
from world.outcomes import Outcome
from world.threat import add_threat, choose_target
from world.vectors import length
from world.zone import VIEW_HYSTERESIS, Task

STEP_IN = 0.5  # a chaser stops this far inside its range, so that it does not stop at every step
# A chase is re-routed once its target has left the route's goal by this much:
DRIFT = 1.0
DRIFT_SHARE = 0.2  # of the distance still to go, if that is more


@compiled
def can_attack(zone: ThinkingZone, row: int, task: Task) -> Outcome:
    victim = subject_row(zone, row, task.subject)
    if victim == NONE or _out_of_view(zone, row, victim):
        return Outcome.NO_TARGET
    if are_friends(zone, row, victim):
        return Outcome.FRIENDLY
    return Outcome.RUNNING if kind_of(zone, row).ability_count else Outcome.NO_ABILITY


@action(can_attack, victim=Type.ENTITY)
def attack(zone: ThinkingZone, row: int, task: Task) -> Outcome:
    """Close to the range of the first ability, and use any that is ready, until the victim dies."""
    if not task.started and is_player(zone, row):
        zone.minds[row].thwarted_at = 0
    if task.subject == TARGET:
        choose_target(zone, row)
    victim = subject_row(zone, row, task.subject)
    if victim == NONE:
        return Outcome.DONE
    if _out_of_view(zone, row, victim):
        return Outcome.NO_TARGET

    gap, reach = gap_between(zone, row, victim), _reach(zone, row)
    can_strike = gap <= longest_range(zone, row) and nothing_between(zone, row, victim)
    walking = zone.routes[row].stage == Stage.WALKING
    if can_strike and gap <= (max(reach - STEP_IN, reach / 2) if walking else reach):
        halt(zone, row)
    elif zone.entities[row].speed > 0:
        _chase(zone, row, victim)
    zone.act_at[row] = now(zone, row)  # every tick

    if can_strike:
        try_strike(zone, row, victim, gap)
    if can_strike or _leads_within_range(zone, row, victim):
        zone.minds[row].thwarted_at = 0
    elif not _awaits_first_route(zone, row) and loses_patience(zone, row):
        return _give_up(zone, row, task, victim)
    return Outcome.RUNNING


@compiled
def _give_up(zone: ThinkingZone, row: int, task: Task, victim: int) -> Outcome:
    if is_player(zone, row):
        return Outcome.UNREACHABLE
    if not turn_from(zone, row, victim):
        return Outcome.GAVE_UP
    return Outcome.RUNNING if task.subject == TARGET else Outcome.UNREACHABLE


@compiled
def _reach(zone: ThinkingZone, row: int) -> float:
    return zone.catalog.abilities[kind_of(zone, row).first_ability].range


@compiled
def _out_of_view(zone: ThinkingZone, row: int, other: int) -> bool:
    """A player can attack only what its client is told about."""
    limit = kind_of(zone, row).sight * VIEW_HYSTERESIS
    return is_player(zone, row) and distance_between(zone, row, other) > limit


@compiled
def _chase(zone: ThinkingZone, row: int, victim: int) -> None:
    route, prey = zone.routes[row], zone.bodies[victim]
    allowed = 0.0
    if route.stage == Stage.WALKING:
        allowed = max(DRIFT, DRIFT_SHARE * distance_between(zone, row, victim))
    if route.stage == Stage.IDLE or length(prey.x - route.goal_x, prey.y - route.goal_y) > allowed:
        head_for(zone, row, prey.x, prey.y)
    walk(zone, row)


@compiled
def _awaits_first_route(zone: ThinkingZone, row: int) -> bool:
    return zone.routes[row].wanted and zone.routes[row].stage == Stage.IDLE


@compiled
def _leads_within_range(zone: ThinkingZone, row: int, victim: int) -> bool:
    """Whether it has a route, and that ends where a blow could be struck."""
    route = zone.routes[row]
    return route.stage != Stage.IDLE and (
        route.shortfall < TOLERANCE
        or could_strike_from(zone, row, route.end_x, route.end_y, victim)
    )


@action(radius=Type.NUMBER)
def call_for_help(zone: ThinkingZone, row: int, task: Task) -> Outcome:
    """Raise `called` in mobs of the same faction (or kind, if it has none) within the radius."""
    grid, body, target = zone.grid, zone.bodies[row], zone.minds[row].target
    if row_of(zone, target) == NONE:
        return Outcome.DONE
    window = window_round(grid.cells, body.x, body.y, task.amount)
    for line in range(window.top, window.bottom, window.stride):
        for index in range(grid.starts[line + window.first], grid.starts[line + window.stop]):
            ally = grid.members[index].row
            if (
                _answers(zone, ally, row, target)
                and distance_between(zone, row, ally) <= task.amount
            ):
                add_threat(zone, ally, target, 0.0)
                raise_event(zone, ally, CALLED, target)
    return Outcome.DONE


@compiled
def _answers(zone: ThinkingZone, ally: int, caller: int, target: int) -> bool:
    entity, faction = zone.entities[ally], kind_of(zone, caller).faction
    if ally == caller or entity.handle == target or entity.evading:
        return False
    if not listens_for(zone, ally, CALLED):
        return False
    return (
        kind_of(zone, ally).faction == faction
        if faction
        else entity.kind == zone.entities[caller].kind
    )
