"""Actions that eat, give, drop, pick up and equip items."""

from ai.core.event_delivery import can_receive_event, offer_event
from ai.core.subjects import subject_row
from ai.core.vocabulary import WordFlag, action
from ai.core.zone import AiZone
from ai.expressions.interpreter import check_requirements
from ai.movement.chase import move_into_range
from ai.queries.reach import is_out_of_view
from world.agents.task_queue import spend_time
from world.core.constants import NONE
from world.core.outcomes import Outcome
from world.core.roles import Role
from world.core.values import ValueType
from world.entities.handles import NOBODY, is_creature, is_player
from world.entities.role_lists import CONTROLLERS
from world.events.event_types import RECEIVED, TAKEN
from world.events.outbox import PrivateChange, mark_changed
from world.events.player_events import has_room_for_player_events
from world.gameplay.combat import consume_item
from world.gameplay.inventory import (
    can_hold,
    count_items,
    inventory_space,
    item_def,
    set_equipped,
    transfer_items,
)
from world.gameplay.item_binding import would_give_bound
from world.gameplay.item_instances import equipped_in, instance_handle, item_name, pick_instance
from world.gameplay.lifecycle import die
from world.gameplay.piles import (
    check_drop,
    dropping_player,
    is_reserved_for_another,
    make_room_for_drop,
    new_pile,
)
from world.gameplay.trades import trade_partner
from world.jit import compiled
from world.state.records.brains import Task

GIVE_RANGE = 2.0  # between the bodies' edges
PICKUP_RANGE = 0.25


@compiled
def _check_item(zone: AiZone, row: int, item: int) -> int:
    """Check an item's requirements, which only players must meet."""
    declared = item_def(zone, item)
    count = declared.requirement_count if is_player(zone, row) else 0
    return (
        check_requirements(zone, row, declared.first_requirement, count)
        if count
        else Outcome.RUNNING.value
    )


@compiled
def can_eat(zone: AiZone, row: int, task: Task) -> int:
    if count_items(zone, row, task.choice) == 0:
        return Outcome.NO_ITEM
    if not item_def(zone, task.choice).edible:
        return Outcome.NOT_EDIBLE
    if zone.clock.tick < zone.fighters[row].can_eat_at:
        return Outcome.COOLDOWN
    return _check_item(zone, row, task.choice)


@action(WordFlag.NEEDS_BODY, can_eat, item=ValueType.ITEM)
def eat(zone: AiZone, row: int, task: Task) -> Outcome:
    """Use a consumable. After its duration, one is used up and gives its health and effect."""
    if count_items(zone, row, task.choice) == 0:  # it was dropped in the meantime
        return Outcome.NO_ITEM
    item = item_def(zone, task.choice)
    if not spend_time(zone, row, task, item.duration_ticks):
        return Outcome.RUNNING
    consume_item(zone, row, row, task.choice)
    zone.fighters[row].can_eat_at = zone.clock.tick + item.cooldown_ticks
    return Outcome.DONE


@compiled
def _has_enough(zone: AiZone, row: int, task: Task) -> bool:
    return 1 <= int(task.amount) <= count_items(zone, row, task.choice)


@compiled
def can_give(zone: AiZone, row: int, task: Task) -> Outcome:
    taker = subject_row(zone, row, task.subject)
    if not is_creature(zone, taker) or taker == row or is_out_of_view(zone, row, taker):
        return Outcome.NO_TARGET
    if not _has_enough(zone, row, task):
        return Outcome.NO_ITEM
    if would_give_bound(zone, row, task.choice, int(task.amount)):
        return Outcome.ITEM_BOUND
    if not can_hold(zone, taker, task.choice, int(task.amount)):
        return Outcome.HANDS_FULL
    can_notify = can_receive_event(zone, taker, RECEIVED, item_name(zone, task.choice))
    return Outcome.RUNNING if can_notify and has_room_for_player_events(zone) else Outcome.NO_ROOM


@action(
    WordFlag.NEEDS_BODY,
    can_give,
    to=ValueType.ENTITY,
    item=ValueType.ITEM,
    count=(ValueType.AMOUNT, "1"),
)
def give(zone: AiZone, row: int, task: Task) -> int:
    """Walk to within 2 units of an entity, and give it `count` of an item."""
    taker, outcome = subject_row(zone, row, task.subject), can_give(zone, row, task).value
    if outcome == Outcome.RUNNING:
        outcome = move_into_range(zone, row, taker, GIVE_RANGE)
    if outcome == Outcome.DONE:
        transfer_items(zone, row, taker, task.choice, int(task.amount))
        name = item_name(zone, task.choice)
        offer_event(zone, taker, RECEIVED, name, zone.entities[row].handle, float(int(task.amount)))
    return outcome


@compiled
def can_drop(zone: AiZone, row: int, task: Task) -> int:
    if not _has_enough(zone, row, task):
        return Outcome.NO_ITEM.value
    return check_drop(zone, dropping_player(zone, row))


@action(
    WordFlag.INSTANT | WordFlag.NEEDS_BODY,
    can_drop,
    item=ValueType.ITEM,
    count=(ValueType.AMOUNT, "1"),
)
def drop(zone: AiZone, row: int, task: Task) -> Outcome:
    """Drop `count` of an item in a pile where the mob stands.

    A pile that holds bound items is reserved for the player who dropped it.
    """
    count, dropper = int(task.amount), dropping_player(zone, row)
    make_room_for_drop(zone, dropper)
    pile = new_pile(zone, row, task.choice, count, dropper)
    if would_give_bound(zone, row, task.choice, count):
        zone.relations[pile].owner = zone.entities[row].id
    transfer_items(zone, row, pile, task.choice, count)
    return Outcome.DONE


@compiled
def _count_to_take(zone: AiZone, row: int, pile: int) -> int:
    name, count = zone.stacks[0, pile].name, zone.stacks[0, pile].count
    if item_def(zone, name).eaten_on_pickup:
        return 1
    room = inventory_space(zone, row, name)
    return min(count, room) if count <= room or zone.relations[pile].owner else 0


@compiled
def can_pick_up(zone: AiZone, row: int, task: Task) -> int:
    pile = subject_row(zone, row, task.subject)
    if pile == NONE or zone.entities[pile].role != Role.PILE or is_out_of_view(zone, row, pile):
        return Outcome.NO_TARGET
    if is_reserved_for_another(zone, pile, row):
        return Outcome.KEPT_FOR_ANOTHER
    if item_def(zone, zone.stacks[0, pile].name).eaten_on_pickup:
        return _check_item(zone, row, zone.stacks[0, pile].name)
    return Outcome.RUNNING if _count_to_take(zone, row, pile) > 0 else Outcome.HANDS_FULL


@action(WordFlag.NEEDS_BODY, can_pick_up, pile=ValueType.ENTITY)
def pick_up(zone: AiZone, row: int, task: Task) -> int:
    """Walk to a pile, such as `nearest_item(bone)`, and take all of it.

    From its own loot, the mob takes as much as fits. Of an item that is eaten on pickup, it takes
    one.
    """
    pile, outcome = subject_row(zone, row, task.subject), can_pick_up(zone, row, task)
    if outcome == Outcome.RUNNING:
        outcome = move_into_range(zone, row, pile, PICKUP_RANGE)
    if outcome == Outcome.DONE:
        name, count = zone.stacks[0, pile].name, _count_to_take(zone, row, pile)
        if item_def(zone, name).eaten_on_pickup:
            consume_item(zone, row, pile, name)
        else:
            transfer_items(zone, pile, row, name, count)
        zone.entities[pile].health = zone.entities[pile].max_health = zone.stacks[0, pile].count
        if not zone.stacks[0, pile].count:
            die(zone, pile, NOBODY, False)
        for place in range(zone.list_lengths[CONTROLLERS]):
            trigger = zone.lists[CONTROLLERS, place]
            offer_event(zone, trigger, TAKEN, name, zone.entities[row].handle, float(count))
    return outcome


@compiled
def can_unequip(zone: AiZone, row: int, task: Task) -> Outcome:
    if not count_items(zone, row, task.choice):
        return Outcome.NO_ITEM
    if not has_room_for_player_events(zone):
        return Outcome.NO_ROOM
    return Outcome.RUNNING if item_def(zone, task.choice).slot else Outcome.NOT_WEARABLE


@compiled
def can_equip(zone: AiZone, row: int, task: Task) -> int:
    outcome = can_unequip(zone, row, task).value
    return _check_item(zone, row, task.choice) if outcome == Outcome.RUNNING else outcome


@action(WordFlag.INSTANT | WordFlag.NEEDS_BODY, can_equip, item=ValueType.ITEM)
def equip(zone: AiZone, row: int, task: Task) -> Outcome:
    """Equip an item, replacing whatever is in its slot."""
    set_equipped(zone, row, pick_instance(zone, row, task.choice), True)
    _resend_offer(zone, row)
    return Outcome.DONE


@action(WordFlag.INSTANT | WordFlag.NEEDS_BODY, can_unequip, item=ValueType.ITEM)
def unequip(zone: AiZone, row: int, task: Task) -> Outcome:
    """Take off an item, if it is equipped: `unequip(worn(hand))`."""
    index = equipped_in(zone, row, item_def(zone, task.choice).slot)
    worn = instance_handle(zone, index)
    if task.choice == worn or task.choice == item_name(zone, worn):
        set_equipped(zone, row, index, False)
        _resend_offer(zone, row)
    return Outcome.DONE


@compiled
def _resend_offer(zone: AiZone, row: int) -> None:
    """Send the trade to both sides again, since an offer shows which of its items are equipped."""
    for side in (row, trade_partner(zone, row)):
        if side != NONE and zone.trades[side].partner:
            mark_changed(zone, side, PrivateChange.TRADE)
