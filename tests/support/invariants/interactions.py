"""Dialogues and trades are between living, nearby entities, and no stale offer is accepted."""

import math

from world.core.values import FIRST_ID

RANGE_SLACK = 1  # how far two bodies may move apart in the tick before the engine notices


def conversation_of(now, row):
    if not len(now.conversations) or not now.conversations[0, row]["speaker"]:
        return None
    talk = now.conversations[0, row]
    return {
        "turn": talk["turn"],
        "speaker": now.id_by_handle(talk["speaker"]),
        "text": now.text(talk["text"]),
        "choices": [now.text(each) for each in now.replies["text"][: talk["shown_count"], row]],
    }


def trade_of(now, row):
    if not (partner := now.trades["partner"][row]):
        return None
    other = now.row_by_handle(partner)
    is_open = other is not None and now.trades["partner"][other] == now.handles[row]
    return {
        "partner": now.id_by_handle(partner),
        "revision": now.trades["revision"][row],
        "mine": _offer_of(now, row),
        "theirs": _offer_of(now, other) if is_open else None,
    }


def _offer_of(now, row):
    offered = now.offers[: now.trades["offer_count"][row], row].tolist()
    instances = [now.instance_by_handle(item) for item, _ in offered if item < FIRST_ID]
    return {
        "items": {now.text(item): count for item, count in offered if item >= FIRST_ID},
        "singles": [each and each.as_sent() for each in instances],
        "confirmed": bool(now.trades["confirmed"][row]),
    }


def check_interactions(before, now, checked):
    for row in now.players:
        if conversation_of(now, row):
            _check_partner(now, row, now.conversations["speaker"][0, row], "talks")
            checked["conversations"] += 1
        trade = trade_of(now, row)
        earlier = trade_of(before, row) if before.ids[row] == now.ids[row] else None
        if trade:
            _check_partner(now, row, now.trades["partner"][row], "trades")
            _check_offer(now, row, trade, earlier)
        elif earlier and earlier["theirs"] and earlier["theirs"]["confirmed"]:
            theirs, own = earlier["theirs"], now.instances_held_by(row)
            gained = now.held[row] - before.held[row]
            checked["stacks swapped"] += any(gained[name] for name in theirs["items"])
            ids = {each["id"] for each in theirs["singles"]}
            checked["singles swapped"] += any(each.id in ids for each in own)


def _check_partner(now, row, handle, verb):
    other = now.living.get(handle)
    if other is None or not now.handles[row]:
        now.fail("interactions", f"{now.label(row)} {verb}, though one of the two is dead or gone")
    gap = math.dist(now.points[row], now.points[other])
    gap -= now.entries[row].stats.radius + now.entries[other].stats.radius
    if gap > 2 * now.spec.talk_range + RANGE_SLACK:
        now.fail("interactions", f"{now.label(row)} {verb} with one who is {gap:.1f} away")


def _check_offer(now, row, trade, earlier):
    mine, theirs = trade["mine"], trade["theirs"]
    own = [each.as_sent() for each in now.instances_held_by(row)]
    is_held = all(0 < count <= now.held[row][name] for name, count in mine["items"].items())
    is_held &= not any(now.spec.items[name].is_instanced for name in mine["items"])
    if not (is_held and all(each in own for each in mine["singles"])):
        now.fail("interactions", f"{now.label(row)} offers what it does not hold as such: {mine}")
    if theirs and mine["confirmed"] and theirs["confirmed"]:
        now.fail("interactions", f"{now.label(row)} and its partner have agreed, but not swapped")
    if earlier and _terms(earlier) != _terms(trade) and trade["revision"] <= earlier["revision"]:
        now.fail("interactions", f"{earlier} became {trade} with no new revision")


def _terms(trade):
    """Return what each side offers, ignoring whether an item is equipped."""
    return [
        (offer["items"], [(each["id"], each["properties"]) for each in offer["singles"] if each])
        for offer in (trade["mine"], trade["theirs"] or {"items": {}, "singles": []})
    ]
