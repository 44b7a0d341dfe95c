"""Limits on the events that mobs raise in each other: signals, speech, noises, calls and news.

Mobs that answer such an event with another would square the work every tick. So each tick has a
budget for sending, past which the action fails. Events that are sent as answers (relays) have a
separate budget, so that a storm among some mobs does not silence the others. Firing rules on these
events has a budget too, past which the events wait. A unit of work is about the cost of looking at
one entity.
"""

from ai.core.program import RuleRow
from ai.core.work_budget import work_since
from ai.core.zone import AiZone
from world.core.constants import NONE
from world.entities.handles import is_player, row_of
from world.events.event_types import SENT_EVENTS
from world.jit import compiled

BROADCAST_WORK = 2_000_000  # per tick, plus `ACTION_WORK` for each entity
ACTION_WORK = 128
DELIVERY_WORK = 32  # for each listener of a broadcast
MAX_REPEAT_FIRINGS = 2048  # per tick, not counting a rule's first firing in each think


@compiled
def is_relay(zone: AiZone, row: int, origin: int) -> bool:
    """Return whether the action answers an event from another mob. `origin` is its rule."""
    if origin < 0 or not zone.program.rules[origin].events & SENT_EVENTS:
        return False
    source = row_of(zone, zone.scratch.context.source)
    return is_player(zone, row) or source == NONE or not is_player(zone, source)


@compiled
def can_send(zone: AiZone, row: int, origin: int) -> bool:
    """Return whether the budget allows the entity to send an event.

    A player's own commands are rate limited instead, and are never refused here.
    """
    budget = BROADCAST_WORK + ACTION_WORK * zone.clock.rows_used
    if is_relay(zone, row, origin):
        return zone.clock.relay_work <= budget
    return zone.clock.broadcast_work <= budget or (origin < 0 and is_player(zone, row))


@compiled
def charge_as_relay(zone: AiZone, before: int) -> None:
    """Move the work charged since `broadcast_work` was `before` to the relay budget."""
    zone.clock.relay_work += zone.clock.broadcast_work - before
    zone.clock.broadcast_work = before


@compiled
def can_fire_again(zone: AiZone, row: int, rule: RuleRow) -> bool:
    """Return whether a rule that has just fired may fire again in this think.

    Players' rules are game logic, and never wait.
    """
    is_limited = rule.events & SENT_EVENTS and not is_player(zone, row)
    return not is_limited or zone.clock.repeat_answers < MAX_REPEAT_FIRINGS


@compiled
def charge_repeat(zone: AiZone, row: int, rule: RuleRow, reading: int) -> None:
    """Count a repeat firing against the budget. An expensive firing counts as several.

    `reading` is the value of `ai.core.work_budget.read_work_meter` before the firing.
    """
    if rule.events & SENT_EVENTS:
        zone.clock.repeat_answers += 1 + work_since(zone, row, reading)
