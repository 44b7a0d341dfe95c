"""The limits on events that mobs raise in each other: signals, words, noises, calls and news.

Mobs that answer such an event with another would square the work at each tick. So a tick has a
budget for sending them, past which the action fails. Those that are sent as answers have a budget
of their own, so that a storm among some mobs silences no others. Answering has one as well, past
which the events wait. A unit of work is about what it costs to look at one entity.
"""

from ai.core.program import RuleRow
from ai.core.work_budget import work_since
from ai.core.zone import AiZone
from world.core.constants import NONE
from world.entities.handles import is_player, row_of
from world.events.event_types import SENT_EVENTS
from world.jit import compiled

BROADCAST_WORK = 2_000_000  # in one tick, beside one action for each entity
ACTION_WORK = 128
DELIVERY_WORK = 32  # to each hearer of a broadcast
MAX_REPEAT_FIRINGS = 2048  # in one tick, beyond the first of each rule in each think


@compiled
def is_relay(zone: AiZone, row: int, origin: int) -> bool:
    """Whether a mob's action is an answer to what another mob has sent. `origin` is its rule."""
    if origin < 0 or not zone.program.rules[origin].events & SENT_EVENTS:
        return False
    source = row_of(zone, zone.scratch.thought.source)
    return is_player(zone, row) or source == NONE or not is_player(zone, source)


@compiled
def can_send(zone: AiZone, row: int, origin: int) -> bool:
    """What a player sends of its own accord is limited by its rate, and is never refused."""
    budget = BROADCAST_WORK + ACTION_WORK * zone.clock.rows_used
    if is_relay(zone, row, origin):
        return zone.clock.relay_work <= budget
    return zone.clock.broadcast_work <= budget or (origin < 0 and is_player(zone, row))


@compiled
def charge_as_relay(zone: AiZone, before: int) -> None:
    """All that has been added to `broadcast_work` since it stood at that."""
    zone.clock.relay_work += zone.clock.broadcast_work - before
    zone.clock.broadcast_work = before


@compiled
def can_fire_again(zone: AiZone, row: int, rule: RuleRow) -> bool:
    """Of a rule that has just fired. A player's rules are the game's, and never wait."""
    is_limited = rule.events & SENT_EVENTS and not is_player(zone, row)
    return not is_limited or zone.clock.repeat_answers < MAX_REPEAT_FIRINGS


@compiled
def charge_repeat(zone: AiZone, row: int, rule: RuleRow, reading: int) -> None:
    """A long answer counts as several; see `ai.core.work_budget.read_work_meter`."""
    if rule.events & SENT_EVENTS:
        zone.clock.repeat_answers += 1 + work_since(zone, row, reading)
