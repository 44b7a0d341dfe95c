"""A squad's orders and messages, and a member's obeying them. An order stands until the next, and
reaches only those in touch. A member in touch can give one too."""

import math

from ai.abilities import go_on_casting
from ai.actions.fighting import engage
from ai.chasing import chase
from ai.costs import affordable
from ai.reach import longest_range
from ai.squads.formations import keep_place, make_for
from ai.squads.targets import pass_on_target
from ai.steering.driving import steer_again
from ai.subjects import TARGET, handle_for, subject_place
from ai.telling import offer
from ai.vocabulary import Trait, action
from ai.zone import ThinkingZone
from world.catalog import NONE
from world.compiled import compiled, kernel
from world.entities import NOBODY, distance_between, is_creature, kind_of, nature_of, row_of
from world.events import TOLD
from world.instincts import Order
from world.legs import halt
from world.outcomes import Outcome
from world.records import Task
from world.sides import are_friends, is_enemy
from world.squads import is_in_touch, leader_of, member_after, squad_in_touch, squad_of, voice_of
from world.threat import choose_target, pass_on_threat, threat_slot
from world.values import Type
from world.vectors import cross, length, unit

FLANK_SECONDS = 6  # after which it attacks from wherever it has got to
FLANK_WIDTH = 3.0  # beyond its reach

_ORDER = Trait.INSTANT | Trait.OF_SQUADS
_ROLE = Type.ROLE, "all"


@compiled
def can_command(zone: ThinkingZone, row: int, task: Task) -> Outcome:
    return Outcome.NO_SQUAD if squad_in_touch(zone, row) == NONE else Outcome.RUNNING


@action(_ORDER, can_command, formation=Type.FORMATION, spacing=(Type.AMOUNT, "0"))
def form(zone: ThinkingZone, row: int, task: Task) -> Outcome:
    """Order all into a `line`, `column`, `wedge` or `ring`; with that spacing, if above 0."""
    squadron = zone.squadrons[0, squad_of(zone, row)]
    squadron.formation, squadron.spacing = task.choice, min(task.amount, 50.0)
    _order(zone, row, Order.KEEP.value, NOBODY, NONE)
    return Outcome.DONE


@action(_ORDER, can_command, role=_ROLE)
def regroup(zone: ThinkingZone, row: int, task: Task) -> Outcome:
    """Order them back to their places."""
    _order(zone, row, Order.KEEP.value, NOBODY, task.choice)
    return Outcome.DONE


@action(_ORDER, can_command, victim=(Type.ENTITY, "target"), role=_ROLE)
def focus(zone: ThinkingZone, row: int, task: Task) -> Outcome:
    """Order them to attack that one. With the squad's `target`, it is whoever that is at any time,
    and they keep their places while it is nobody."""
    _order(zone, row, Order.ATTACK.value, task.subject, task.choice)
    return Outcome.DONE


@action(_ORDER, can_command, victim=(Type.ENTITY, "target"), role=_ROLE)
def flank(zone: ThinkingZone, row: int, task: Task) -> Outcome:
    """As `focus`, but each first goes round to one side, and comes at it from there."""
    _order(zone, row, Order.FLANK.value, task.subject, task.choice)
    return Outcome.DONE


@action(_ORDER, can_command, place=Type.PLACE, role=_ROLE)
def station(zone: ThinkingZone, row: int, task: Task) -> Outcome:
    """Order them to stand round a place or an entity."""
    if math.isinf(subject_place(zone, row, task.subject)[0]):
        return Outcome.NO_TARGET
    _order(zone, row, Order.STAND.value, task.subject, task.choice)
    return Outcome.DONE


@kernel
def _order(zone: ThinkingZone, giver: int, order: int, subject: int, role: int) -> None:
    squad = squad_of(zone, giver)
    subject = subject if subject == TARGET and giver == squad else handle_for(zone, giver, subject)
    row = member_after(zone, squad)
    while row != NONE:
        rank, own = zone.ranks[0, row], zone.catalog.posts[zone.entities[row].berth].role
        is_news = rank.order != order or rank.subject != subject
        if is_news and (role <= 0 or own == role) and is_in_touch(zone, squad, row):
            rank.order, rank.subject, rank.engaged, zone.act_at[row] = order, subject, NOBODY, 0.0
            pass_on_target(zone, squad, row)
        row = member_after(zone, row)


@compiled
def has_squad(zone: ThinkingZone, row: int, task: Task) -> Outcome:
    return Outcome.NO_SQUAD if squad_of(zone, row) == NONE else Outcome.RUNNING


@action(_ORDER, has_squad, name=Type.NEWS, about=(Type.ENTITY, "nobody"))
def tell(zone: ThinkingZone, row: int, task: Task) -> Outcome:
    """Raise `told` in those of its squad who are within range of it, and in the squad itself if its
    leader is. If it is about a foe, they learn of that one just what the teller knows."""
    squad, about, voice = (
        squad_of(zone, row),
        handle_for(zone, row, task.subject),
        voice_of(zone, row),
    )
    other, foe = squad, row_of(zone, about)
    is_foe = is_creature(zone, foe) and (
        threat_slot(zone, row, about) != NONE or is_enemy(zone, row, foe)
    )
    while other != NONE:
        if (
            other != row
            and distance_between(zone, voice, voice_of(zone, other)) <= nature_of(zone, squad).range
        ):
            if is_foe:
                pass_on_threat(zone, row, other, about)
            offer(zone, other, TOLD, task.choice, about or zone.entities[row].handle, 0.0)
        other = member_after(zone, other)
    return Outcome.DONE


@action(Trait.BODILY | Trait.ENDLESS, has_squad)
def obey(zone: ThinkingZone, row: int, task: Task) -> int:
    """Do as its squad last ordered; at first, keep its place. Out of touch, it fights its own
    target or else goes to find its leader. Home moves with its place."""
    squad, rank, entity = squad_of(zone, row), zone.ranks[0, row], zone.entities[row]
    if squad == NONE:
        return Outcome.NO_SQUAD.value
    if zone.agendas[row].casting and go_on_casting(zone, row) == Outcome.RUNNING:
        return Outcome.RUNNING.value
    victim = _victim_for(zone, row, squad)
    handle = NOBODY if victim == NONE else zone.entities[victim].handle
    if handle != rank.engaged:
        halt(zone, row)
        ticks = FLANK_SECONDS * zone.catalog.settings.tick_rate * (rank.order == Order.FLANK)
        rank.engaged, rank.flank_until, rank.kept_at = handle, zone.clock.tick + ticks, 0
    if victim != NONE:
        return _fight(zone, row, task, squad, victim)
    steer_again(zone, row)
    if not entity.speed or leader_of(zone, squad) == NONE:
        return Outcome.RUNNING.value
    if rank.order == Order.STAND and math.isfinite(subject_place(zone, squad, rank.subject)[0]):
        _stand_at(zone, row, squad)
    elif is_in_touch(zone, squad, row):
        keep_place(zone, row, squad)
        entity.home_x, entity.home_y = zone.bodies[row].x, zone.bodies[row].y
    else:
        chase(zone, row, leader_of(zone, squad))
        steer_again(zone, row)
    return Outcome.RUNNING.value


@compiled
def _victim_for(zone: ThinkingZone, row: int, squad: int) -> int:
    """One whom it has forgotten is none. A taunt comes before any order."""
    rank, mind = zone.ranks[0, row], zone.minds[row]
    if not (mind.threat_count and kind_of(zone, row).weapons):
        return NONE
    choose_target(zone, row)
    is_on_its_own = kind_of(zone, squad).brain == NONE or not is_in_touch(zone, squad, row)
    if zone.clock.tick >= zone.fighters[row].taunted_until:
        if threat_slot(zone, row, rank.victim) != NONE and not are_friends(
            zone, row, row_of(zone, rank.victim)
        ):
            return row_of(zone, rank.victim)
        if not is_on_its_own:
            return NONE
    return row_of(zone, mind.target)


@compiled
def _fight(zone: ThinkingZone, row: int, task: Task, squad: int, victim: int) -> int:
    weapons = kind_of(zone, row).weapons
    if zone.clock.tick < zone.ranks[0, row].flank_until and _goes_round(zone, row, squad, victim):
        return Outcome.RUNNING.value
    outcome = engage(zone, row, task, victim, affordable(zone, row, weapons) or weapons)
    return Outcome.RUNNING.value if outcome == Outcome.DONE else outcome


@compiled
def _goes_round(zone: ThinkingZone, row: int, squad: int, victim: int) -> bool:
    """To a point beside the victim and a little beyond it, as seen from the squad's head."""
    rank, body, prey, head = (
        zone.ranks[0, row],
        zone.bodies[row],
        zone.bodies[victim],
        zone.bodies[squad],
    )
    if rank.kept_at >= 0:  # it has only now left its place, so its `x`, `y` become the way in
        dx, dy = unit(prey.x - head.x, prey.y - head.y)
        side = _side_for(zone, row, squad, dx, dy)
        rank.kept_at, rank.x, rank.y = -1, 0.45 * dx - 0.9 * side * dy, 0.45 * dy + 0.9 * side * dx
    weapons = kind_of(zone, row).weapons
    reach = longest_range(zone, row, weapons & -weapons)
    width = max(reach, FLANK_WIDTH) + kind_of(zone, row).radius + kind_of(zone, victim).radius
    x, y = prey.x + rank.x * width, prey.y + rank.y * width
    if length(x - body.x, y - body.y) < 1 or not zone.entities[row].speed:
        rank.flank_until = rank.kept_at = 0
        return False
    make_for(zone, row, x, y)
    steer_again(zone, row)
    return True


@compiled
def _side_for(zone: ThinkingZone, row: int, squad: int, dx: float, dy: float) -> float:
    """The half of those who flank that stand more to the right go right, so that no two cross."""
    body, other, balance = zone.bodies[row], member_after(zone, squad), 0.0
    while other != NONE:
        if other != row and zone.ranks[0, other].order == Order.FLANK:
            aside = cross(dx, dy, body.x - zone.bodies[other].x, body.y - zone.bodies[other].y)
            balance += math.copysign(1.0, aside or row - other)
        other = member_after(zone, other)
    own = cross(dx, dy, body.x - zone.bodies[squad].x, body.y - zone.bodies[squad].y)
    return math.copysign(1.0, balance or own)


@compiled
def _stand_at(zone: ThinkingZone, row: int, squad: int) -> None:
    """On a sunflower's spiral, so that any number have room."""
    rank, body = zone.ranks[0, row], zone.bodies[row]
    x, y = subject_place(zone, squad, rank.subject)
    angle, radius = (
        2.4 * rank.place,
        0.4 * nature_of(zone, squad).spacing * math.sqrt(rank.place + 1),
    )
    rank.x, rank.y = x + radius * math.cos(angle), y + radius * math.sin(angle)
    if length(rank.x - body.x, rank.y - body.y) > 0.3:
        make_for(zone, row, rank.x, rank.y)
    steer_again(zone, row)
