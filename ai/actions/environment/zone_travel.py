"""Actions that send players between zones, and that reset and lock instances.

A zone cannot reach another. So these only ask, and the server acts after the step.
"""

from ai.actions.checks import get_addressee
from ai.core.vocabulary import WordFlag, action
from ai.core.zone import AiZone
from world.core.constants import NONE
from world.core.outcomes import Outcome
from world.core.values import ValueType
from world.entities.handles import is_player
from world.entities.real_time import real_time
from world.events.outbox import (
    EventDetails,
    OutboundType,
    emit_detailed_event,
    has_room_for_message,
)
from world.gameplay.lockouts import set_lockout
from world.jit import compiled
from world.state.records.brains import Task

_WHO = (ValueType.ENTITY, "self")


@compiled
def _is_for_player(zone: AiZone, row: int, task: Task) -> Outcome:
    other = get_addressee(zone, row, task)
    return Outcome.RUNNING if other != NONE and is_player(zone, other) else Outcome.NO_TARGET


@compiled
def _ask(zone: AiZone, what: OutboundType, row: int, name: int, x: float, y: float) -> Outcome:
    if not has_room_for_message(zone):
        return Outcome.NO_ROOM
    emit_detailed_event(zone, what, row, 0, name, 0.0, EventDetails(x != 0 or y != 0, 0.0, x, y))
    return Outcome.DONE


@action(
    WordFlag.INSTANT | WordFlag.TRANSIENT,
    _is_for_player,
    name=ValueType.ZONE,
    who=_WHO,
    x=(ValueType.NUMBER, "0"),
    y=(ValueType.NUMBER, "0"),
)
def send_to_zone(zone: AiZone, row: int, task: Task) -> Outcome:
    """Send a player to another zone, as a portal does. It arrives at `x` and `y`, or at that zone's
    `entry` if both are 0.
    """
    other = get_addressee(zone, row, task)
    return _ask(zone, OutboundType.TRANSFER, other, task.choice, task.x, task.y)


@compiled
def _can_leave(zone: AiZone, row: int, task: Task) -> Outcome:
    return (
        _is_for_player(zone, row, task) if zone.catalog.settings.is_private else Outcome.NOT_ALLOWED
    )


@action(WordFlag.INSTANT | WordFlag.TRANSIENT, _can_leave, who=_WHO)
def leave_instance(zone: AiZone, row: int, task: Task) -> Outcome:
    """Send a player from a party's or a player's instance back to where it came in. In any other
    zone, this fails with `not_allowed`.
    """
    return _ask(zone, OutboundType.TRANSFER, get_addressee(zone, row, task), 0, 0.0, 0.0)


@compiled
def _can_reset(zone: AiZone, row: int, task: Task) -> Outcome:
    is_inside = zone.catalog.settings.name == task.choice
    return Outcome.RUNNING if is_inside else _is_for_player(zone, row, task)


@action(WordFlag.INSTANT | WordFlag.TRANSIENT, _can_reset, name=ValueType.INSTANCE, who=_WHO)
def reset_instance(zone: AiZone, row: int, task: Task) -> Outcome:
    """Remove a copy of an instanced zone, and send those in it back to where they came in.

    Inside the zone, it is this copy. Anywhere else, it is the copy that the player `who` would
    enter.
    """
    is_inside = zone.catalog.settings.name == task.choice
    other = row if is_inside else get_addressee(zone, row, task)
    return _ask(zone, OutboundType.RESET, other, task.choice, 0.0, 0.0)


@action(
    WordFlag.INSTANT, _is_for_player, name=ValueType.INSTANCE, seconds=ValueType.AMOUNT, who=_WHO
)
def lock_out(zone: AiZone, row: int, task: Task) -> Outcome:
    """Keep a player out of an instanced zone for that long in real time, except for the copies that
    it has been in. 0 seconds ends a lockout.
    """
    set_lockout(zone, get_addressee(zone, row, task), task.choice, real_time(zone) + task.amount)
    return Outcome.DONE
