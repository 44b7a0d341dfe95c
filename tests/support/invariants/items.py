"""Items are neither copied nor lost."""

import math
from collections import Counter

from ai.actions.dispatch import ACTION_NUMBERS
from world.core.constants import NONE
from world.core.roles import Role
from world.events.outbox import OutboundType

REACH = 9  # within which one can be handed something, by gift, trade, dialogue or theft


def check_ledgers(now):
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
    _check_singles(now)


def _check_singles(now):
    ids, chained = {each.id for each in now.singles.values()}, 0
    if not len(ids) == len(now.singles) == now.instances_held:
        now.fail("items", f"{len(now.singles)} singles of {now.instances_held} have {len(ids)} ids")
    are_single = {name for name, item in now.spec.items.items() if item.is_instanced}
    for row, link in enumerate(now.relations["newest_instance"].tolist()):
        counted = {name: count for name, count in now.held[row].items() if name in are_single}
        if not (link or counted):
            continue
        own = now.singles_of(row)
        if not all(each and each.holder == row for each in own):
            now.fail("items", f"{now.label(row)} has a single that is free or another's: {own}")
        if Counter(each.item for each in own) != counted:
            now.fail("items", f"{now.label(row)} counts {counted}, but has {own}")
        worn = [each for each in own if each.slot]
        fits = all(each.slot == now.spec.items[each.item].slot for each in worn)
        if not fits or len({each.slot for each in worn}) < len(worn):
            now.fail("items", f"{now.label(row)} wears {worn}")
        chained += len(own)
    if chained != len(now.singles):
        now.fail("items", f"only {chained} of {len(now.singles)} singles have a holder")


def check_identities(before, now, messages, checked):
    """A single stays what it was, whoever has it, and its id is never used again."""
    earlier = {each.id: each for each in before.singles.values()}
    is_altering = any(name == "altered" for name, _ in messages)
    for single in now.singles.values():
        if old := earlier.get(single.id):
            is_same = is_altering or old.properties == single.properties
            if old.item != single.item or not is_same:
                now.fail("items", f"{old} became {single}")
            checked["singles passed on"] += old.holder != single.holder
        elif single.id <= before.instances_made:
            now.fail("items", f"{single} has an old id")


def check_causes(before, now, happened, messages, passers, unseen, checked):
    """`passers` is how many players both came and left in this tick."""
    due, spent, loot = Counter(), _costs_paid(before, now), Counter()
    for name, fields in messages:
        if name in ("made", "spent"):
            (due if name == "made" else spent)[fields["what"]] += fields["many"]
    windfalls = Counter(due)
    due += _brought_by_newcomers(before, now)
    fleeting = Counter()  # the belongings of those who stayed for less than a tick
    for _ in range(passers):
        fleeting += _belongings(now.spec.player)
    for each in happened:
        if each.what == OutboundType.DIED and each.subject % 2 == 0:
            stats = (before if each.subject in before.rows else now).entries[each.row].stats
            loot.update(list(stats.loot))
            if each.subject not in before.rows and each.subject not in now.rows:
                fleeting += _belongings(stats)
    due, spendable = due + fleeting, _spendable(before, now, loot + windfalls) + fleeting + unseen
    for item in now.spec.items:
        made, gone = now.made[item] - before.made[item], now.gone[item] - before.gone[item]
        if not 0 <= made - due[item] <= loot[item] + unseen[item]:
            now.fail("items", f"{made} {item} came, where {due[item]} were due")
        if not 0 <= gone - spent[item] <= spendable[item]:
            now.fail("items", f"{gone} {item} went, where {spent[item]} were spent")
        checked["loot"] += made - due[item]


def of_unseen_summons(now, inputs):
    """The belongings of those that a player may have conjured in the tick in which it left."""
    total = Counter()
    for each in inputs:
        command = getattr(each, "command", None)
        if getattr(command, "name", None) == "conjure" and each.character not in now.rows:
            total += _belongings(now.spec.mobs["familiar"])
    return total


def _brought_by_newcomers(before, now):
    due = Counter()
    for id in now.rows.keys() - before.rows.keys():
        entry = now.entries[now.rows[id]]
        if entry.role is not Role.PILE:
            due += _belongings(entry.stats)
        elif now.entities["spawn_slot"][now.rows[id]] != NONE:
            due[entry.name] += 1
    return due


def _belongings(stats):
    return Counter(stats.items) + Counter(stats.wears)


def _costs_paid(before, now):
    """An ability with no cast time has landed if its cooldown has begun."""
    paid = Counter()
    for row in now.players:
        for slot, name in enumerate(now.entries[row].stats.abilities):
            cost = now.spec.abilities[name].cost
            if cost and now.ready_at[slot, row] > max(before.ready_at[slot, row], now.tick):
                paid.update({item: int(n) for item, n in cost.items() if item in now.spec.items})
    return paid


def _spendable(before, now, windfalls):
    """What was being eaten, and what those who have gone held or could have just been given."""
    total = Counter()
    for id, row in before.rows.items():
        for task in before.tasks[: before.task_queues["task_count"][row], row]:
            if task["action"] == ACTION_NUMBERS["eat"]:
                single = before.single_behind(int(task["choice"]))
                total[single.item if single else before.text(int(task["choice"]))] += 1
        if id not in now.rows:
            total.update(before.held[row])
        if id not in now.rows and before.roles[row] != Role.PILE:
            total.update(windfalls)
            for other in before.rows.values():
                if math.dist(before.points[row], before.points[other]) < REACH:
                    total.update(before.held[other] - now.held[other])
    return total


def check_items_carried_over(before, now):
    """Through a reload, a player keeps whatever the world still has, with its properties."""
    for row in now.players:
        kept = {name: count for name, count in before.held[row].items() if name in now.spec.items}
        if now.held[row] != kept:
            now.fail("items", f"a reload took {now.label(row)} from {kept} to {now.held[row]}")
        own = {each.id: each for each in now.singles_of(row)}
        for old in before.singles_of(row):
            item = now.spec.items.get(old.item)
            if item and item.is_instanced:
                alike = set(now.property_types[old.item]) & set(before.property_types[old.item])
                properties = item.properties | {name: old.properties[name] for name, _ in alike}
                wanted = old._replace(properties=properties).as_told()
                wanted["slot"] = old.slot if old.slot == item.slot else None
                if old.id not in own or own[old.id].as_told() != wanted:
                    now.fail("items", f"a reload took {old} to {own.get(old.id)}")
