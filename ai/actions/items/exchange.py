"""The compiler's own actions for `exchange` and for setting a property of an item instance."""

import math

from ai.core.event_delivery import can_receive_event, offer_event
from ai.core.subjects import subject_handle
from ai.core.vocabulary import WordFlag, action
from ai.core.zone import AiZone
from world.agents.task_queue import ENTRY
from world.core.constants import NONE
from world.core.outcomes import Outcome
from world.core.roles import Role
from world.core.values import MAX_NUMBER, ValueType
from world.entities.dirty_flags import mark_dirty
from world.entities.handles import is_player, last_handle, row_even_if_dead, row_of
from world.events.event_types import DEATH, DIED, HEARD, INTERACT, RECEIVED, USED
from world.events.outbox import PrivateChange, mark_changed
from world.events.player_events import has_room_for_player_events
from world.gameplay.inventory import NOWHERE
from world.gameplay.item_binding import ATE_MARKED
from world.gameplay.item_exchange import ANY_PAYER, NO_PAYER, exchange_items, payer_after
from world.gameplay.item_instances import instance_index, item_name, property_slot
from world.gameplay.kill_credit import owner_id, owning_player
from world.gameplay.stats import clamp_number, refresh_stats
from world.gameplay.trades import offer_slot, revise_trade
from world.jit import compiled, kernel
from world.state.records.brains import Task

PART_SIZE = 4  # values per part in `Scratch.extras`: item, count, giver and taker
# Stands for the giver of created items, or the taker of destroyed ones. It differs from `nobody`,
# which makes the exchange fail.
VOID = math.inf
ABSENT = -2


@action(WordFlag.INSTANT, size=ValueType.NUMBER)
def _exchange(zone: AiZone, row: int, task: Task) -> int:
    count, payer = int(task.amount) // PART_SIZE, _current_payer(zone, task)
    return exchange_extras(zone, row, count, task.rule, _is_reward(zone, row, task), payer)


@kernel
def exchange_extras(
    zone: AiZone, row: int, count: int, rule: int, is_reward: bool, payer: int
) -> int:
    """Carry out the exchange whose `count` parts are in `Scratch.extras`."""
    extras, parts = zone.scratch.extras, zone.scratch.parts
    for index in range(count):
        part, at = parts[index], index * PART_SIZE
        if not 0 <= extras[at + 1] <= MAX_NUMBER:  # an unknown price must not be a price of 0
            return Outcome.BAD_COUNT.value
        part.what, part.count = int(extras[at]), int(extras[at + 1])
        part.giver = resolve_holder(zone, row, extras[at + 2])
        part.taker = resolve_holder(zone, row, extras[at + 3])
        if is_reward and part.taker != NOWHERE and part.taker != row:
            part.taker = _reward_recipient(zone, row, rule, int(extras[at + 3]), part.taker)
        if part.giver == ABSENT or part.taker == ABSENT:
            return Outcome.NO_TARGET.value
        if part.taker != NOWHERE and not _can_receive(zone, part.taker, part.what):
            return Outcome.NO_ROOM.value
    outcome = exchange_items(zone, parts, count, is_reward, payer)
    if outcome == Outcome.DONE:
        zone.scratch.context.payer = payer_after(zone, parts, count, payer)
    for index in range(count if outcome == Outcome.DONE else 0):
        part = parts[index]
        if part.count and part.giver != NOWHERE and part.taker != NOWHERE and part.taker != row:
            giver = last_handle(zone, part.giver)
            offer_event(zone, part.taker, RECEIVED, part.name, giver, float(part.count))
    return outcome


@compiled
def _current_payer(zone: AiZone, task: Task) -> int:
    """Return the player who has paid with marked items in this task's sequence, if any.

    Eating a marked item counts as paying for whatever a `used` rule then gives. See
    `world.gameplay.item_binding`.
    """
    context = zone.scratch.context
    is_for_eating = task.rule >= 0 and zone.program.rules[task.rule].events & USED != 0
    if context.payer == NO_PAYER and is_for_eating and context.detail == ATE_MARKED:
        return owner_id(zone, context.source)
    return context.payer


@compiled
def _can_receive(zone: AiZone, row: int, item: int) -> bool:
    if is_player(zone, row):
        return has_room_for_player_events(zone)
    return can_receive_event(zone, row, RECEIVED, item_name(zone, item))


@compiled
def _is_reward(zone: AiZone, row: int, task: Task) -> bool:
    """Return whether the exchange is a reward, which gets only one chance to happen.

    That is so if its rule will not be retried automatically, and does not answer a request that a
    player could repeat.
    """
    if task.rule < 0:
        return task.rule == ENTRY and task.step >= 0 and _is_changing_state(zone, row, task.step)
    rule = zone.program.rules[task.rule]
    is_spent = rule.once or rule.cooldown != NONE or rule.events & ~(INTERACT | HEARD) != 0
    return is_spent and not rule.is_command


@compiled
def _is_changing_state(zone: AiZone, row: int, step: int) -> bool:
    """Return whether the step belongs to the `enter` or `exit` of one of the mob's current states.

    The origin alone cannot tell, since a dialogue's actions have the same one.
    """
    states, state = zone.program.states, int(zone.brain_states[row].state)
    sequence = zone.program.steps[step].sequence
    while state != NONE and sequence != states[state].entry and sequence != states[state].exit:
        state = states[state].parent
    return state != NONE


@compiled
def _reward_recipient(zone: AiZone, row: int, origin: int, subject: int, holder: int) -> int:
    """Return the row that receives a reward.

    A player receives it even while dead, and also receives the rewards for its summons' kills.
    """
    handle = subject_handle(zone, row, subject)
    named = row_even_if_dead(zone, handle)
    if named != NONE and is_player(zone, named):
        return named
    is_for_a_kill = origin >= 0 and zone.program.rules[origin].events & (DEATH | DIED) != 0
    player = owning_player(zone, handle) if is_for_a_kill else NONE
    return holder if player == NONE else player


@kernel
def resolve_holder(zone: AiZone, row: int, subject: float) -> int:
    """Return the row of a giver or taker, NOWHERE for VOID, or `ABSENT` if it cannot be one.

    It must be a living body, the zone, or the acting entity itself, which may have just died.
    """
    if subject == VOID:
        return NOWHERE
    handle = subject_handle(zone, row, int(subject))
    holder = row if handle == last_handle(zone, row) else row_of(zone, handle)
    role = Role.PILE.value if holder == NONE else zone.entities[holder].role
    return ABSENT if role == Role.PILE or role >= Role.PROJECTILE else holder


@action(
    WordFlag.INSTANT,
    item=ValueType.ENTITY,
    name=ValueType.VARIABLE,
    value=ValueType.NUMBER,
    is_number=ValueType.TRUTH,
)
def _set_property(zone: AiZone, row: int, task: Task) -> Outcome:
    index, slot = instance_index(zone, task.subject), property_slot(zone, task.subject, task.choice)
    if index == NONE or slot == NONE:
        return Outcome.NO_ITEM
    if task.x and not math.isfinite(task.amount):
        return Outcome.UNKNOWN_NUMBER
    zone.properties[slot, index] = clamp_number(task.amount) if task.x else task.amount
    holder, payer = zone.item_instances[index].holder, _current_payer(zone, task)
    if is_player(zone, holder) and (payer == ANY_PAYER or payer == zone.entities[holder].id):
        # Otherwise starting coins could pay to improve another player's sword.
        zone.item_instances[index].marked = True
        mark_changed(zone, holder, PrivateChange.ITEMS)
    mark_dirty(zone, holder)
    refresh_stats(zone, holder)
    mark_changed(zone, holder, PrivateChange.ITEM_INSTANCES)
    if offer_slot(zone, holder, task.subject) != NONE:  # no longer what the partner agreed to
        revise_trade(zone, holder)
    return Outcome.DONE
