"""Builds the catalog's tables of entity kinds, with their variables, starting items and loot."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from world.catalog.builders.abilities import Formulas
from world.catalog.defs.items import LootDef, StartingItemDef
from world.catalog.defs.kinds import PILE_MARK, PLAYER_MARK, KindDef, VariableDef
from world.content.checks.references import faction_names
from world.content.resolved.kinds import KindEntry
from world.content.specs.creatures import MobSpec, PlayerSpec
from world.content.specs.variables import VariableSpec
from world.content.specs.world import WorldSpec
from world.core.constants import NEVER, NONE
from world.core.roles import Role
from world.core.routing_methods import ROUTING_METHODS
from world.core.table_builder import Fields, build_table, index_by_name, set_ranges
from world.core.ticks import seconds_to_ticks
from world.core.values import ValueType, encode_value, string_id

HOSTILITY = ("hostility",)  # the key of a kind's hostility condition in `Formulas`


def kind_tables(
    spec: WorldSpec,
    roster: list[KindEntry],
    brains: Sequence[int],
    formulas: Formulas,
    radii: list[float],
    nav_data: list[int],
    method: str,
) -> dict[str, Any]:
    """Return the `Catalog` fields for kinds, starting items, loot and variables."""
    factions = index_by_name(faction_names(entry.stats for entry in roster))
    kinds = build_table(KindDef, (_kind(entry, spec, factions) for entry in roster))
    kinds["brain"], kinds["nav"] = brains, nav_data
    kinds["nav_radius"] = [[*radii, 0][nav] for nav in nav_data]
    kinds["method"] = [ROUTING_METHODS[entry.stats.routing or method] for entry in roster]
    kinds["hostility"] = [formulas.get((entry.keys, HOSTILITY), NONE) for entry in roster]
    set_ranges(kinds, "ability", [len(entry.stats.abilities) for entry in roster])
    tables: dict[str, Any] = {"kinds": kinds}
    for field, name, cell, rows_of in (
        ("starting_items", "item", StartingItemDef, _starting_items),
        ("drops", "drop", LootDef, _drops),
        ("variables", "variable", VariableDef, _variables),
    ):
        runs = [list(rows_of(entry)) for entry in roster]
        set_ranges(kinds, name, [*map(len, runs)])
        tables[field] = build_table(cell, (row for run in runs for row in run))
    return tables


def _kind(entry: KindEntry, spec: WorldSpec, factions: dict[str, int]) -> Fields:
    stats, rate = entry.stats, spec.tick_rate
    mob = stats if isinstance(stats, MobSpec) else _NO_MOB
    faction = 1 << factions[stats.faction] if stats.faction else 0
    sight = stats.view if isinstance(stats, PlayerSpec) else stats.sight
    abilities = [spec.abilities[name] for name in stats.abilities]
    return {
        "name": string_id(entry.name),
        "label": string_id(mob.name or entry.name),
        "role": entry.role,
        "health": stats.health,
        "regen": stats.regen,
        "speed": stats.speed,
        "radius": stats.radius,
        "sight": math.inf if entry.role is Role.CONTROLLER else sight,
        "faction": faction,
        "enemies": sum(1 << factions[name] for name in set(stats.enemies) if name in factions),
        "marks": faction | {Role.PLAYER: PLAYER_MARK, Role.PILE: PILE_MARK}.get(entry.role, 0),
        "memory_ticks": seconds_to_ticks(mob.memory, rate),
        "patience_ticks": seconds_to_ticks(stats.patience, rate),
        "revival_ticks": seconds_to_ticks(stats.respawn, rate)
        if isinstance(stats, PlayerSpec)
        else 0,
        "binds_items": isinstance(stats, PlayerSpec) and stats.bind_items,
        "has_leash": bool(mob.leash or mob.leash_time),
        "leash": mob.leash or math.inf,
        "leash_ticks": seconds_to_ticks(mob.leash_time, rate) if mob.leash_time else NEVER,
        "weapons": sum(1 << slot for slot, each in enumerate(abilities) if not each.is_helpful),
        "stat_count": len(stats.stats),
        "has_bounds": any(each.bounds for each in entry.variables.values()),
        "has_costs": any(each.cost for each in abilities),
        "has_conditions": any(each.cost or each.requires or each.charge for each in abilities),
        "dialogue": string_id(mob.dialogue) if mob.dialogue else 0,
        "placed": entry.at is not None,
        "x": entry.at[0] if entry.at else 0,
        "y": entry.at[1] if entry.at else 0,
    }


_NO_MOB = MobSpec.model_construct()


def _starting_items(entry: KindEntry) -> Iterator[Fields]:
    for name, count in entry.stats.items.items():
        yield {"name": string_id(name), "count": count, "worn": False}
    for name in entry.stats.wears:
        yield {"name": string_id(name), "count": 1, "worn": True}


def _drops(entry: KindEntry) -> Iterator[Fields]:
    for name, chance in getattr(entry.stats, "loot", {}).items():
        yield {"name": string_id(name), "chance": chance}


def _variables(entry: KindEntry) -> Iterator[Fields]:
    variables = entry.variables
    for name, variable in variables.items():
        keeps = variable.keep or variable.type == "container"  # a reset must not lose items
        fields = {"name": string_id(name), "default": _default(variable), "keep": keeps}
        for field, bound, unset in (
            ("least", variable.min, -math.inf),
            ("most", variable.max, math.inf),
            ("regen", variable.regen, 0),
        ):
            fields[field] = bound if isinstance(bound, int | float) else unset
            fields[f"{field}_slot"] = (
                list(variables).index(bound) if isinstance(bound, str) else NONE
            )
        yield fields


def _default(variable: VariableSpec) -> float:
    if variable.value_type is ValueType.TEXT:
        return string_id(str(variable.default or ""))
    if variable.value_type.is_collection:
        return string_id(variable.default_contents.text)
    is_nobody = variable.value_type in (ValueType.ENTITY, ValueType.PLACE, ValueType.CHARACTER)
    return 0 if variable.default is None or is_nobody else encode_value(variable.default)
