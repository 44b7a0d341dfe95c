"""Exchanges, equipment, and the properties of single items."""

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
from world.jit import compiled
from world.state.records.brains import Task

PART_SIZE = 4  # in `Scratch.extras`: the item, the count, the giver and the taker
VOID = math.inf  # there, in place of a giver or a taker. Nobody is no such thing, and fails.
_ABSENT = -2


@action(WordFlag.INSTANT, size=ValueType.NUMBER)
def _exchange(zone: AiZone, row: int, task: Task) -> int:
    extras, parts, count = zone.scratch.extras, zone.scratch.parts, int(task.amount) // PART_SIZE
    is_reward = _is_reward(zone, row, task)
    for index in range(count):
        part, at = parts[index], index * PART_SIZE
        if not 0 <= extras[at + 1] <= MAX_NUMBER:  # an unknown price must not be a price of 0
            return Outcome.BAD_COUNT.value
        part.what, part.count = int(extras[at]), int(extras[at + 1])
        part.giver = _resolve_holder(zone, row, extras[at + 2])
        part.taker = _resolve_holder(zone, row, extras[at + 3])
        if is_reward and part.taker != NOWHERE and part.taker != row:
            part.taker = _reward_recipient(zone, row, task.rule, int(extras[at + 3]), part.taker)
        if part.giver == _ABSENT or part.taker == _ABSENT:
            return Outcome.NO_TARGET.value
        if part.taker != NOWHERE and not _can_receive(zone, part.taker, part.what):
            return Outcome.NO_ROOM.value
    payer = _current_payer(zone, task)
    outcome = exchange_items(zone, parts, count, is_reward, payer)
    if outcome == Outcome.DONE:
        zone.scratch.thought.payer = payer_after(zone, parts, count, payer)
    for index in range(count if outcome == Outcome.DONE else 0):
        part = parts[index]
        if part.count and part.giver != NOWHERE and part.taker != NOWHERE and part.taker != row:
            giver = last_handle(zone, part.giver)
            offer_event(zone, part.taker, RECEIVED, part.name, giver, float(part.count))
    return outcome


@compiled
def _current_payer(zone: AiZone, task: Task) -> int:
    """Of the task's sequence. To eat a marked item is to pay for what a `used` rule then gives."""
    thought = zone.scratch.thought
    is_for_eating = task.rule >= 0 and zone.program.rules[task.rule].events & USED != 0
    if thought.payer == NO_PAYER and is_for_eating and thought.detail == ATE_MARKED:
        return owner_id(zone, thought.source)
    return thought.payer


@compiled
def _can_receive(zone: AiZone, row: int, item: int) -> bool:
    if is_player(zone, row):
        return has_room_for_player_events(zone)
    return can_receive_event(zone, row, RECEIVED, item_name(zone, item))


@compiled
def _is_reward(zone: AiZone, row: int, task: Task) -> bool:
    """Whether the rule has spent its chance: it is not tried again by itself, and it answers no
    request that a player could repeat."""
    if task.rule < 0:
        return task.rule == ENTRY and task.step >= 0 and _is_changing_state(zone, row, task.step)
    rule = zone.program.rules[task.rule]
    is_spent = rule.once or rule.cooldown != NONE or rule.events & ~(INTERACT | HEARD) != 0
    return is_spent and not rule.is_command


@compiled
def _is_changing_state(zone: AiZone, row: int, step: int) -> bool:
    """A dialogue's actions have the same origin as those of a state's `enter` and `exit`."""
    states, state = zone.program.states, int(zone.brain_states[row].state)
    sequence = zone.program.steps[step].sequence
    while state != NONE and sequence != states[state].entry and sequence != states[state].exit:
        state = states[state].parent
    return state != NONE


@compiled
def _reward_recipient(zone: AiZone, row: int, origin: int, subject: int, holder: int) -> int:
    """A player has its reward though it lies dead, and has those for its summons' kills too."""
    handle = subject_handle(zone, row, subject)
    named = row_even_if_dead(zone, handle)
    if named != NONE and is_player(zone, named):
        return named
    is_for_a_kill = origin >= 0 and zone.program.rules[origin].events & (DEATH | DIED) != 0
    player = owning_player(zone, handle) if is_for_a_kill else NONE
    return holder if player == NONE else player


@compiled
def _resolve_holder(zone: AiZone, row: int, subject: float) -> int:
    """A living body or the zone; or the actor itself, which may have just died."""
    if subject == VOID:
        return NOWHERE
    handle = subject_handle(zone, row, int(subject))
    holder = row if handle == last_handle(zone, row) else row_of(zone, handle)
    role = Role.PILE.value if holder == NONE else zone.entities[holder].role
    return _ABSENT if role == Role.PILE or role >= Role.PROJECTILE else holder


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
        zone.item_instances[
            index
        ].marked = True  # or another's sword could be honed with starting coins
        mark_changed(zone, holder, PrivateChange.ITEMS)
    mark_dirty(zone, holder)
    refresh_stats(zone, holder)
    mark_changed(zone, holder, PrivateChange.ITEM_INSTANCES)
    if offer_slot(zone, holder, task.subject) != NONE:  # it is no longer what the other agreed to
        revise_trade(zone, holder)
    return Outcome.DONE
