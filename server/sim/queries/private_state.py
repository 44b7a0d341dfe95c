"""Reads a player's private state as plain values. Its client gets each whole, when it changes."""

from typing import Any

import numpy as np

from ai.scripting.inventory import read_bound_items, read_item_instance, read_item_instances
from server.sim.commands.ignore_list import get_ignored
from server.sim.data.character import Character
from server.sim.zone.instance import ZoneInstance
from world.content.resolved.kinds import KindEntry
from world.content.specs.creatures import LEVEL
from world.core.constants import NONE
from world.core.values import ValueType, string_id
from world.gameplay.item_instances import instance_index
from world.gameplay.spellbook import known_abilities
from world.gameplay.trades import trade_partner


def get_party(zone: ZoneInstance, row: int) -> list[tuple[int, str]]:
    tables, text = zone.tables, zone.values.text
    return [(int(tables.entities[n].id), text(tables.relations[n].name)) for n in zone.party(row)]


def get_invitations(zone: ZoneInstance, character: int) -> list[tuple[float, int, str]]:
    """Return each open party invitation as (seconds left, inviter's id, inviter's name)."""
    if character not in zone.players:
        return []
    tables, rate = zone.tables, zone.template.spec.tick_rate
    return [
        ((until - zone.tick) / rate, inviter, zone.values.text(tables.relations[row].name))
        for row, inviter, until in np.asarray(tables.invitations)[
            :, zone.players[character].row
        ].tolist()
        if until > zone.tick and tables.entities[row].id == inviter
    ]


def get_ignore_list(zone: ZoneInstance, row: int) -> list[str]:
    return get_ignored(zone.values, row)


def get_trade_partner_id(zone: ZoneInstance, character: int) -> int:
    """Return the id of the entity that the player has offered a trade to, or 0."""
    player = zone.players.get(character)
    partner = int(zone.tables.trades["partner"][player.row]) if player else 0
    return zone.values.client_id(partner) if partner else 0


def get_effects(zone: ZoneInstance, row: int) -> list[tuple[object, ...]]:
    """Return each active effect as its name, the seconds left, and its stacks if it has several."""
    tables, rate = zone.tables, zone.template.spec.tick_rate
    effects = np.asarray(tables.active_effects)[: tables.fighters[row].effect_count, row]
    return [
        (zone.values.text(name), (ends_at - zone.tick) / rate, *[extra + 1] * (extra > 0))
        for name, ends_at, extra in effects[["name", "ends_at", "extra_stacks"]].tolist()
    ]


def get_speed(zone: ZoneInstance, row: int) -> float | None:
    """Return the player's speed before terrain. Without terrain frames show it, so return None."""
    return float(zone.tables.entities[row].speed) if len(zone.tables.catalog.terrains) else None


def get_doors(zone: ZoneInstance) -> dict[str, bool]:
    return dict(zip(zone.template.map.features.doors, zone.tables.doors[:].tolist(), strict=True))


def get_item_instances(zone: ZoneInstance, row: int) -> list[dict[str, object]]:
    return [
        each.to_wire() for each in read_item_instances(zone.values, zone.template.spec.items, row)
    ]


def get_bound_items(zone: ZoneInstance, row: int) -> dict[str, int]:
    return read_bound_items(zone.values, row) if zone.tables.catalog.settings.has_binding else {}


def get_conversation(zone: ZoneInstance, row: int) -> dict[str, Any] | None:
    tables, values = zone.tables, zone.values
    if not len(tables.conversations) or not tables.conversations[0, row].speaker:
        return None
    conversation = tables.conversations[0, row]
    replies = np.asarray(tables.replies)["text"][: conversation.shown_count, row]
    return {
        "turn": int(conversation.turn),
        "speaker": values.client_id(int(conversation.speaker)),
        "text": values.text(conversation.text),
        "choices": [values.text(each) for each in replies.tolist()],
    }


def get_trade(zone: ZoneInstance, row: int) -> dict[str, Any] | None:
    if not zone.tables.trades["partner"][row]:
        return None
    trade, other = zone.tables.trades[row], trade_partner(zone.tables, row)
    return {
        "partner": zone.values.plain(trade.partner, ValueType.ENTITY),
        "revision": int(trade.revision),
        "mine": _get_offer(zone, row),
        "theirs": None if other == NONE else _get_offer(zone, other),
    }


def _get_offer(zone: ZoneInstance, row: int) -> dict[str, Any]:
    trade, items, instances = zone.tables.trades[row], {}, []
    for item, count in np.asarray(zone.tables.offers)[: trade.offer_count, row].tolist():
        if (index := instance_index(zone.tables, item)) == NONE:
            items[zone.values.text(item)] = count
        else:
            instances.append(
                read_item_instance(zone.values, zone.template.spec.items, index).to_wire()
            )
    return {"items": items, "singles": instances, "confirmed": bool(trade.confirmed)}


def get_abilities(zone: ZoneInstance, row: int) -> list[str]:
    """Return the names of the abilities that the body has now."""
    known = known_abilities(zone.tables, row)
    return [
        name for slot, name in enumerate(zone.kind_of(row).stats.abilities) if known >> slot & 1
    ]


def predict_abilities(kind: KindEntry, saved: Character) -> list[str]:
    """Return the abilities that a character will have, before it has joined a zone."""
    declared, changes = kind.variables.get(LEVEL), dict(map(tuple, saved.abilities))
    level = saved.variables.get(LEVEL, declared and declared.default)
    level = level if isinstance(level, int | float) else 0
    levels = kind.ability_levels.items()
    return [name for name, least in levels if changes.get(string_id(name), level >= least)]
