"""Items are neither duplicated nor lost."""

import math
from collections import Counter

from ai.actions.dispatch import ACTION_NUMBERS
from world.core.constants import NONE
from world.core.roles import Role
from world.events.outbox import OutboundType

REACH = 9  # how far an item can pass, by gift, trade, dialogue or theft


def check_ledgers(now):
    """The items in the zone must equal those created minus those destroyed."""
    held = Counter()
    for row, items in enumerate(now.held):
        if items:
            if not (now.ids[row] or now.handles[row]) or min(items.values()) <= 0:
                now.fail("items", f"row {row} holds {items}")
            held.update(items)
        if now.handles[row] and now.roles[row] == Role.PILE:
            shown = {now.entries[row].name: now.entities["health"][row]}
            if items != shown:
                now.fail("items", f"a pile of {shown} holds {items}")
    for item in {*held, *now.spec.items}:
        if held[item] != (entered := now.made[item] - now.gone[item]):
            now.fail("items", f"{held[item]} {item}, not {entered}")
    _check_instances(now)


def _check_instances(now):
    ids, chained = {each.id for each in now.instances.values()}, 0
    if not len(ids) == len(now.instances) == now.instances_held:
        now.fail(
            "items", f"{len(now.instances)} singles of {now.instances_held} have {len(ids)} ids"
        )
    instanced = {name for name, item in now.spec.items.items() if item.is_instanced}
    for row, link in enumerate(now.relations["newest_instance"].tolist()):
        counted = {name: count for name, count in now.held[row].items() if name in instanced}
        if not (link or counted):
            continue
        own = now.instances_held_by(row)
        if not all(each and each.holder == row for each in own):
            now.fail("items", f"{now.label(row)} has a single that is free or another's: {own}")
        if Counter(each.item for each in own) != counted:
            now.fail("items", f"{now.label(row)} counts {counted}, but has {own}")
        worn = [each for each in own if each.slot]
        fits = all(each.slot == now.spec.items[each.item].slot for each in worn)
        if not fits or len({each.slot for each in worn}) < len(worn):
            now.fail("items", f"{now.label(row)} wears {worn}")
        chained += len(own)
    if chained != len(now.instances):
        now.fail("items", f"only {chained} of {len(now.instances)} singles have a holder")


def check_identities(before, now, messages, checked):
    """An item instance stays the same whoever holds it, and its id is never reused."""
    earlier = {each.id: each for each in before.instances.values()}
    is_altering = any(name == "altered" for name, _ in messages)
    for instance in now.instances.values():
        if old := earlier.get(instance.id):
            is_same = is_altering or old.properties == instance.properties
            if old.item != instance.item or not is_same:
                now.fail("items", f"{old} became {instance}")
            checked["singles passed on"] += old.holder != instance.holder
        elif instance.id <= before.instances_made:
            now.fail("items", f"{instance} has an old id")


def check_causes(before, now, events, messages, transient_players, unseen, checked):
    """Every item that was created or destroyed in this tick must have a cause.

    `transient_players` is how many players both joined and left in the tick.
    """
    due, spent, loot = Counter(), _costs_paid(before, now), Counter()
    for name, fields in messages:
        if name in ("made", "spent"):
            (due if name == "made" else spent)[fields["what"]] += fields["many"]
    windfalls = Counter(due)
    due += _brought_by_newcomers(before, now)
    fleeting = Counter()  # the items of entities that existed for less than a tick
    for _ in range(transient_players):
        fleeting += _starting_items(now.spec.player)
    for each in events:
        if each.what == OutboundType.DIED and each.subject % 2 == 0:
            stats = (before if each.subject in before.rows else now).entries[each.row].stats
            loot.update(list(stats.loot))
            if each.subject not in before.rows and each.subject not in now.rows:
                fleeting += _starting_items(stats)
    due, spendable = due + fleeting, _spendable(before, now, loot + windfalls) + fleeting + unseen
    for item in now.spec.items:
        made, gone = now.made[item] - before.made[item], now.gone[item] - before.gone[item]
        if not 0 <= made - due[item] <= loot[item] + unseen[item]:
            now.fail("items", f"{made} {item} came, where {due[item]} were due")
        if not 0 <= gone - spent[item] <= spendable[item]:
            now.fail("items", f"{gone} {item} went, where {spent[item]} were spent")
        checked["loot"] += made - due[item]


def unseen_summon_items(now, inputs):
    """Return the items of any mobs that a player summoned in the tick in which it left."""
    total = Counter()
    for each in inputs:
        command = getattr(each, "command", None)
        if getattr(command, "name", None) == "conjure" and each.character not in now.rows:
            total += _starting_items(now.spec.mobs["familiar"])
    return total


def _brought_by_newcomers(before, now):
    due = Counter()
    for id in now.rows.keys() - before.rows.keys():
        entry = now.entries[now.rows[id]]
        if entry.role is not Role.PILE:
            due += _starting_items(entry.stats)
        elif now.entities["spawn_slot"][now.rows[id]] != NONE:
            due[entry.name] += 1
    return due


def _starting_items(stats):
    return Counter(stats.items) + Counter(stats.wears)


def _costs_paid(before, now):
    """Return the items spent on abilities.

    An ability with no cast time has taken effect if its cooldown has begun.
    """
    paid = Counter()
    for row in now.players:
        for slot, name in enumerate(now.entries[row].stats.abilities):
            cost = now.spec.abilities[name].cost
            if cost and now.ready_at[slot, row] > max(before.ready_at[slot, row], now.tick):
                paid.update({item: int(n) for item, n in cost.items() if item in now.spec.items})
    return paid


def _spendable(before, now, windfalls):
    """Return the items that may have been destroyed.

    These are the items being eaten, and those that removed entities held or could just have been
    given.
    """
    total = Counter()
    for id, row in before.rows.items():
        for task in before.tasks[: before.task_queues["task_count"][row], row]:
            if task["action"] == ACTION_NUMBERS["eat"]:
                instance = before.instance_by_handle(int(task["choice"]))
                total[instance.item if instance else before.text(int(task["choice"]))] += 1
        if id not in now.rows:
            total.update(before.held[row])
        if id not in now.rows and before.roles[row] != Role.PILE:
            total.update(windfalls)
            for other in before.rows.values():
                if math.dist(before.points[row], before.points[other]) < REACH:
                    total.update(before.held[other] - now.held[other])
    return total


def check_items_carried_over(before, now):
    """Through a reload, a player keeps every item that the world still has, with its properties."""
    for row in now.players:
        kept = {name: count for name, count in before.held[row].items() if name in now.spec.items}
        if now.held[row] != kept:
            now.fail("items", f"a reload took {now.label(row)} from {kept} to {now.held[row]}")
        own = {each.id: each for each in now.instances_held_by(row)}
        for old in before.instances_held_by(row):
            item = now.spec.items.get(old.item)
            if item and item.is_instanced:
                alike = set(now.property_types[old.item]) & set(before.property_types[old.item])
                properties = item.properties | {name: old.properties[name] for name, _ in alike}
                wanted = old._replace(properties=properties).as_sent()
                wanted["slot"] = old.slot if old.slot == item.slot else None
                if old.id not in own or own[old.id].as_sent() != wanted:
                    now.fail("items", f"a reload took {old} to {own.get(old.id)}")
