"""Reads an entity from the tables of a zone or a checkpoint into a `Character`."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from server.sim.characters.brain_state import capture_brain_state
from server.sim.characters.table_reader import TableReader
from server.sim.commands.ignore_list import split_names
from server.sim.data.character import Character
from world.core.constants import NEVER
from world.core.roles import Role
from world.core.values import ValueType
from world.gameplay.combat import OUT_OF_COMBAT_SECONDS

GAINS = {"speed": "gained_speed", "max_health": "gained_health", "power": "gained_power"}

Numbers = dict[int, int]  # the number of each entity that travels together, by handle


class CapturedEntity(NamedTuple):
    row: int
    id: int  # for a player, its character id
    seconds_left: float  # until a pile expires
    state: Character


def capture_entity(reader: TableReader, row: int, others: NDArray[Any]) -> CapturedEntity:
    """Capture an entity and, if it is a player, its summons. The rows in `others` must include all
    the zone's summons."""
    entity, relations = reader.tables["entities"][row], reader.tables["relations"]
    has_summons = entity["role"] == Role.PLAYER and entity["bonded"]
    rows = _with_summons(reader, row, others) if has_summons else [row]
    numbers = {reader.handle_of(each): number for number, each in enumerate(rows)}
    character = _capture_one(reader, row, numbers)
    summons = [
        {
            "mob": reader.kind_of(each).name,
            "number": number,
            "summoner": numbers.get(int(relations[each]["summoner"]), 0),
            "left": _seconds_until(reader, relations[each]["due_at"]),
            "owner_at": character.at,
            "has": vars(_capture_one(reader, each, numbers)),
        }
        for number, each in enumerate(rows[1:], 1)
    ]
    left = reader.seconds_to(relations[row]["due_at"])
    return CapturedEntity(row, int(entity["id"]), left, replace(character, summons=summons))


def _with_summons(reader: TableReader, row: int, others: NDArray[Any]) -> list[int]:
    """Return the player's row, then those of its summons and of their summons. Each comes after its
    summoner, unless it has outlived the summoner."""
    entities, relations = reader.tables["entities"], reader.tables["relations"]
    own = others[relations["owner"][others] == entities[row]["id"]]
    own = own[(entities["handle"][own] != 0) & (entities["role"][own] == Role.MOB)]
    summoners = relations["summoner"][own]
    rows = own[~np.isin(summoners, entities["handle"][own])].tolist()
    for each in rows:
        rows += own[summoners == reader.handle_of(each)].tolist()
    return [row, *rows]


def _capture_one(reader: TableReader, row: int, numbers: Numbers) -> Character:
    tables, kind, instances = reader.tables, reader.kind_of(row), _item_instances(reader, row)
    entity, body, fighter, relations = (
        tables[n][row] for n in ("entities", "bodies", "fighters", "relations")
    )
    stacks = tables["stacks"][:, row][["name", "count"]].tolist()
    held = {reader.text(name): count for name, count in stacks if count}
    marks = zip(stacks, tables["marked_counts"][:, row].tolist(), strict=False)
    waits = zip(kind.abilities, tables["ready_at"][:, row].tolist(), strict=False)
    return Character(
        variables={
            name: reader.plain(float(tables[table][slot, row]), ValueType[type_name])
            for slot, name, type_name, table in kind.variables
            if type_name != ValueType.ENTITY.name
        },
        items={name: held[name] for name in held if all(name != s["item"] for s in instances)},
        marked={reader.text(name): marked for (name, _), marked in marks if marked},
        singles=instances,
        gains={stat: float(fighter[field]) for stat, field in GAINS.items()},
        timers=[_timer(reader, each) for each in reader.slots("timers", row)],
        cooldowns={name: reader.seconds_to(tick) for name, tick in waits if tick > reader.tick},
        at=(float(body["x"]), float(body["y"])),
        health=float(entity["health"]) if entity["handle"] else None,
        defaults=kind.defaults,
        effects=[_effect(reader, each, numbers) for each in reader.slots("active_effects", row)],
        eats_in=max(reader.seconds_to(fighter["can_eat_at"]), 0.0),
        calms_in=max(reader.seconds_to(entity["last_combat_tick"]) + OUT_OF_COMBAT_SECONDS, 0.0),
        revives_in=None if entity["handle"] else reader.seconds_to(relations["due_at"]),
        ignored=split_names(reader.text(relations["ignored"])),
        abilities=[*map(list, reader.slots("ability_changes", row)[["name", "is_known"]].tolist())],
        class_name=reader.text(relations["chosen_class"]),
        migration=int(relations["migration"]),
        life=_life(reader, row),
        **(_instances(reader, row) if entity["role"] == Role.PLAYER else {}),
        mind=capture_brain_state(reader, row, numbers),
    )


def _item_instances(reader: TableReader, row: int) -> list[dict[str, Any]]:
    """Return the item instances that the entity holds, oldest first."""
    found, link = [], int(reader.tables["relations"][row]["newest_instance"])
    while link:
        instance = reader.tables["item_instances"][link - 1]
        name, slot = reader.text(instance["name"]), reader.text(instance["worn_in"]) or None
        properties = {
            key: reader.plain(
                float(reader.tables["properties"][index, link - 1]), ValueType[type_name]
            )
            for index, (key, type_name) in enumerate(reader.name_table.properties[name])
        }
        found.append(
            {"id": int(instance["serial"]), "item": name, "slot": slot, "properties": properties}
            | ({"marked": True} if instance["marked"] else {})
        )
        link = int(instance["older"])
    return found[::-1]


def _instances(reader: TableReader, row: int) -> dict[str, Any]:
    """Return a player's `entrance`, `lockouts` and `clock`."""
    entrances, lockouts = (
        reader.tables[name][:, row].tolist() for name in ("entrances", "lockouts")
    )
    return {
        "clock": reader.real_clock,
        "entrance": next(([reader.text(zone), x, y] for zone, x, y in entrances if zone), None),
        "lockouts": {reader.text(zone): until for zone, until in lockouts if zone},
    }


def _timer(reader: TableReader, timer: np.void) -> dict[str, Any]:
    return {
        "name": int(timer["name"]),
        "left": reader.seconds_to(timer["due_at"]),
        "period": reader.seconds(timer["period"]),
        "silent": bool(timer["silent"]),
        "keep": bool(timer["keep"]),
    }


def _effect(reader: TableReader, effect: np.void, numbers: Numbers) -> dict[str, Any]:
    return {
        "name": int(effect["name"]),
        "left": reader.seconds_to(effect["ends_at"]),
        "pulse": reader.seconds_to(effect["pulse_at"]),
        "source": numbers.get(int(effect["source"])),
        "owner": int(effect["owner"]),
        "stacks": int(effect["extra_stacks"]) + 1,
        "absorbed": float(effect["absorbed"]),
    }


def _life(reader: TableReader, row: int) -> dict[str, Any]:
    lives = reader.tables["lives"][:, row]
    if not (len(lives) and lives[0]["has_begun"]):
        return {}
    return {
        "generation": int(lives[0]["generation"]),
        "age": -reader.seconds_to(lives[0]["born_at"]),
        "left": _seconds_until(reader, lives[0]["dies_at"]),
    }


def _seconds_until(reader: TableReader, tick: int) -> float | None:
    return None if tick >= NEVER else reader.seconds_to(tick)
