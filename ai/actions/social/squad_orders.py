"""A squad's orders and messages. A member that is within the squad's range can give them too."""

import math

from ai.core.event_delivery import offer_event, try_listener
from ai.core.subjects import TARGET, subject_handle, subject_position
from ai.core.vocabulary import WordFlag, action
from ai.core.zone import AiZone
from ai.squads.orders import give_order
from world.core.constants import NONE
from world.core.outcomes import Outcome
from world.core.values import ValueType
from world.entities.handles import NOBODY, distance_between, extras_of, is_creature, row_of
from world.entities.squad_membership import next_squad_member, speaker_for, squad_in_range, squad_of
from world.events.event_types import TOLD
from world.gameplay.factions import is_enemy
from world.gameplay.threat import share_threat, threat_slot
from world.jit import compiled, kernel
from world.state.records.brains import Task
from world.state.records.squads import SquadOrder

_ORDER = WordFlag.INSTANT | WordFlag.SQUADS_TOO
_ROLE = ValueType.ROLE, "all"


@compiled
def can_command(zone: AiZone, row: int, task: Task) -> Outcome:
    return Outcome.NO_SQUAD if squad_in_range(zone, row) == NONE else Outcome.RUNNING


@action(_ORDER, can_command, formation=ValueType.FORMATION, spacing=(ValueType.AMOUNT, "0"))
def form(zone: AiZone, row: int, task: Task) -> Outcome:
    """Order the whole squad into a `line`, `column`, `wedge` or `ring`.

    A `spacing` above 0 sets the distance between members.
    """
    squad_state = zone.squad_states[0, squad_of(zone, row)]
    squad_state.formation, squad_state.spacing = task.choice, min(task.amount, 50.0)
    _order(zone, row, SquadOrder.KEEP.value, NOBODY, NONE)
    return Outcome.DONE


@action(_ORDER, can_command, role=_ROLE)
def regroup(zone: AiZone, row: int, task: Task) -> Outcome:
    """Order the members with that `role` back to their places in the formation."""
    _order(zone, row, SquadOrder.KEEP.value, NOBODY, task.choice)
    return Outcome.DONE


@action(_ORDER, can_command, victim=(ValueType.ENTITY, "target"), role=_ROLE)
def focus(zone: AiZone, row: int, task: Task) -> Outcome:
    """Order the members with that `role` to attack `victim` (focus fire).

    If the victim is the squad's `target`, they switch whenever that changes, and keep their places
    while the squad has none.
    """
    _order(zone, row, SquadOrder.ATTACK.value, task.subject, task.choice)
    return Outcome.DONE


@action(_ORDER, can_command, victim=(ValueType.ENTITY, "target"), role=_ROLE)
def flank(zone: AiZone, row: int, task: Task) -> Outcome:
    """Like `focus`, but each member circles to one side of the victim and attacks from there."""
    _order(zone, row, SquadOrder.FLANK.value, task.subject, task.choice)
    return Outcome.DONE


@action(_ORDER, can_command, place=ValueType.PLACE, role=_ROLE)
def station(zone: AiZone, row: int, task: Task) -> Outcome:
    """Order the members with that `role` to stand around a place or an entity."""
    if math.isinf(subject_position(zone, row, task.subject)[0]):
        return Outcome.NO_TARGET
    _order(zone, row, SquadOrder.STAND.value, task.subject, task.choice)
    return Outcome.DONE


@kernel
def _order(zone: AiZone, giver: int, order: int, subject: int, role: int) -> None:
    squad = squad_of(zone, giver)
    subject = (
        subject if subject == TARGET and giver == squad else subject_handle(zone, giver, subject)
    )
    give_order(zone, squad, order, subject, max(role, 0))


@compiled
def has_squad(zone: AiZone, row: int, task: Task) -> Outcome:
    return Outcome.NO_SQUAD if squad_of(zone, row) == NONE else Outcome.RUNNING


@action(
    _ORDER | WordFlag.SENDS_EVENTS,
    has_squad,
    name=ValueType.NEWS,
    about=(ValueType.ENTITY, "nobody"),
)
def tell(zone: AiZone, row: int, task: Task) -> Outcome:
    """Send a `told` event to the squad members within the squad's range of the sender.

    The squad itself gets the event if its leader is in range. If `about` is an enemy, the listeners
    learn exactly what the sender knows about it.
    """
    squad = squad_of(zone, row)
    about = subject_handle(zone, row, task.subject)
    speaker = speaker_for(zone, row)
    other, enemy = squad, row_of(zone, about)
    is_about_enemy = is_creature(zone, enemy) and (
        threat_slot(zone, row, about) != NONE or is_enemy(zone, row, enemy)
    )
    while other != NONE:
        if (
            other != row
            and distance_between(zone, speaker, speaker_for(zone, other))
            <= extras_of(zone, squad).range
        ):
            if is_about_enemy:
                share_threat(zone, row, other, about)
            if try_listener(zone, other, TOLD):
                offer_event(zone, other, TOLD, task.choice, about or zone.entities[row].handle, 0.0)
        other = next_squad_member(zone, other)
    return Outcome.DONE
