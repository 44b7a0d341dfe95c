"""Builds the catalog's tables of abilities, effects and items."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from world.catalog.defs.abilities import (
    AbilityDef,
    AimMode,
    CostDef,
    EffectDef,
    ModifierDef,
    RequirementDef,
    SharedCooldownDef,
)
from world.catalog.defs.items import ItemDef, ItemPropertyDef
from world.content.resolved.inheritance import Located
from world.content.resolved.kinds import KindEntry
from world.content.resolved.tags import named_tags, tag_mask
from world.content.specs.abilities import HEALTH_COST, HIT_FORMULAS
from world.content.specs.effects import ALL_TYPES, EffectSpec
from world.content.specs.formulas import refusal_texts
from world.content.specs.items import ItemSpec
from world.content.specs.world import WorldSpec
from world.content.specs.zones import PortalSpec
from world.core.constants import NONE
from world.core.table_builder import Fields, build_table, index_by_name, set_ranges
from world.core.ticks import seconds_to_ticks
from world.core.values import encode_value, string_id
from world.jit import Slots, Table, new_slots
from world.parsing.diagnostics import KeyPath

# The address of each compiled expression, by the kind's key path and the expression's own.
Formulas = Mapping[tuple[KeyPath, KeyPath], int]


def ability_tables(
    spec: WorldSpec, roster: list[KindEntry], formulas: Formulas, portals: list[Located[PortalSpec]]
) -> dict[str, Any]:
    """Return the `Catalog` fields for abilities, effects, items and armour."""
    rate, types = spec.tick_rate, index_by_name(spec.damage_types())
    kind_at = index_by_name(entry.keys for entry in roster)
    used = [(entry, name) for entry in roster for name in entry.stats.abilities]
    abilities = build_table(AbilityDef, (_ability(spec, *each, types, formulas) for each in used))
    abilities["projectile"] = [
        kind_at.get(("projectiles", spec.abilities[name].projectile or ""), NONE)
        for _, name in used
    ]
    effects = build_table(EffectDef, (_effect(*e, types, rate) for e in spec.effects.items()))
    items = build_table(
        ItemDef, (_item(n, item, kind_at["items", n], spec) for n, item in spec.items.items())
    )
    tags = named_tags(spec, (entry.stats for entry in roster))
    abilities["dispels"] = [tag_mask(spec.abilities[name].dispels, tags) for _, name in used]
    effects["tags"] = [tag_mask(each.all_tags(name), tags) for name, each in spec.effects.items()]
    effects["immunities"] = [tag_mask(each.immune, tags) for each in spec.effects.values()]
    items["immunities"] = [tag_mask(each.immune, tags) for each in spec.items.values()]
    of_effects, of_items = (
        [list(_modifiers(each)) for each in section.values()]
        for section in (spec.effects, spec.items)
    )
    properties = [item.properties for item in spec.items.values()]
    set_ranges(abilities, "cost", [len(spec.abilities[name].cost) for _, name in used])
    shared = [list(_shared_cooldowns(spec, *each)) for each in used]
    set_ranges(abilities, "shared_cooldown", [*map(len, shared)])
    set_ranges(effects, "modifier", [*map(len, of_effects)])
    set_ranges(items, "modifier", [*map(len, of_items)], sum(map(len, of_effects)))
    set_ranges(items, "property", [*map(len, properties)])
    return {
        "abilities": abilities,
        "effects": effects,
        "items": items,
        "costs": build_table(CostDef, (c for each in used for c in _costs(spec, *each, formulas))),
        "shared_cooldowns": build_table(SharedCooldownDef, (s for each in shared for s in each)),
        "requirements": _requirements(spec, used, formulas, abilities, items, portals),
        "modifiers": build_table(ModifierDef, (m for each in of_effects + of_items for m in each)),
        "properties": build_table(
            ItemPropertyDef,
            (
                {"name": string_id(n), "default": encode_value(v)}
                for p in properties
                for n, v in p.items()
            ),
        ),
        "armour": _armour([entry.stats.armour for entry in roster], types),
        "effect_armour": _armour([effect.armour for effect in spec.effects.values()], types),
        "item_armour": _armour([item.armour for item in spec.items.values()], types),
    }


def _ability(
    spec: WorldSpec, entry: KindEntry, name: str, types: dict[str, int], formulas: Formulas
) -> Fields:
    ability, radius, rate = spec.abilities[name], entry.stats.radius, spec.tick_rate
    around_self = ability.around == "self"
    has_range = not around_self or "range" in ability.model_fields_set
    return {
        "name": string_id(name),
        "level": entry.ability_levels.get(name, -math.inf),
        "range": ability.range if has_range else max(ability.area - radius, 0),
        **{key: _plain(getattr(ability, key)) for key in HIT_FORMULAS},
        **{
            f"{key}_formula": formulas.get((entry.keys, ("abilities", name, key)), NONE)
            for key in HIT_FORMULAS
        },
        "damage_type": types[ability.type],
        "crit_multiplier": ability.crit_multiplier,
        "effect": string_id(ability.effect) if ability.effect else 0,
        "helpful": ability.is_helpful,
        "only_self": ability.on == "self",
        "around_self": around_self,
        "ground_target": ability.ground_target,
        "area": ability.area,
        "cone_cos": -2 if ability.cone == 360 else math.cos(math.radians(ability.cone / 2)),
        "half_width": ability.line / 2,
        "ring": ability.ring,
        "is_telegraphed": ability.is_telegraphed,
        "is_directed": around_self and bool(ability.charge or ability.line or ability.cone < 360),
        "cooldown_ticks": seconds_to_ticks(ability.cooldown, rate),
        "cast_ticks": seconds_to_ticks(ability.cast_time, rate),
        "channel_ticks": seconds_to_ticks(ability.channel, rate),
        "duration_ticks": seconds_to_ticks(ability.duration, rate),
        "period": (period := max(ability.every * rate, 1)),
        "hit_count": math.floor(seconds_to_ticks(ability.channel, rate) / period + 1e-9)
        or math.ceil(seconds_to_ticks(ability.duration, rate) / period - 1e-9)
        or 1,
        "interruptible": ability.interruptible,
        "interrupts": ability.interrupts,
        "push": ability.knockback - ability.pull,
        "charges": ability.charge,
        "taunt_ticks": seconds_to_ticks(ability.taunt, rate),
        "threat": ability.threat,
        "aim": AimMode[ability.aim.upper()],
        "acceleration": ability.acceleration,
        "spread": math.radians(ability.spread),
    }


def _effect(name: str, effect: EffectSpec, types: dict[str, int], rate: int) -> Fields:
    return {
        "name": string_id(name),
        "duration_ticks": max(seconds_to_ticks(effect.duration, rate), 1),
        "period": max(effect.every * rate, 1) if effect.damage or effect.heals else math.inf,
        "damage": effect.damage,
        "damage_type": types[effect.type],
        "heals": effect.heals,
        "stuns": effect.stun,
        "max_stacks": effect.max_stacks,
        "absorbs": effect.absorbs,
    }


def _item(name: str, item: ItemSpec, pile: int, spec: WorldSpec) -> Fields:
    rate = spec.tick_rate
    return {
        "name": string_id(name),
        "pile": pile,
        "edible": item.is_edible,
        "eaten_on_pickup": item.on_pickup == "eat",
        "heals": item.heals or 0,
        "effect": string_id(item.effect) if item.effect else 0,
        "duration_ticks": item.duration * rate,
        "cooldown_ticks": seconds_to_ticks(item.cooldown, rate),
        "lasts_ticks": seconds_to_ticks(item.lasts or spec.pile_lifetime, rate),
        "single": item.is_instanced,
        "bound": item.bound,
        "slot": string_id(item.slot) if item.slot else 0,
    }


def _armour(wearers: list[dict[str, float]], types: dict[str, int]) -> Slots[float]:
    shares = new_slots(float, len(types), len(wearers))
    for index, armour in enumerate(wearers):
        if armour:
            general = armour.get(ALL_TYPES, 0)
            np.asarray(shares)[:, index] = [armour.get(name, general) for name in types]
    return shares


def _costs(spec: WorldSpec, entry: KindEntry, ability: str, formulas: Formulas) -> Iterator[Fields]:
    for name, amount in spec.abilities[ability].cost.items():
        formula = formulas.get((entry.keys, ("abilities", ability, "cost", name)), NONE)
        is_health = name == HEALTH_COST and name not in (*entry.variables, *spec.items)
        fields: Fields = {"name": string_id(name), "is_health": is_health}
        yield fields | {"amount": _plain(amount), "formula": formula}


def _requirements(
    spec: WorldSpec,
    used: list[tuple[KindEntry, str]],
    formulas: Formulas,
    abilities: Table[AbilityDef],
    items: Table[ItemDef],
    portals: list[Located[PortalSpec]],
) -> Table[RequirementDef]:
    """Build the table of requirements, and point the abilities and the items at their own. The
    portals' requirements come first, in order."""
    owners = [(entry.keys, "abilities", name) for entry, name in used]
    owners += [(("player",), "items", name) for name in spec.items]
    runs: list[list[Fields]] = [
        [
            {
                "condition": formulas[kind, (section, name, "requires", each)],
                "text": string_id(text),
            }
            for each, text in refusal_texts(name, getattr(spec, section)[name].requires).items()
        ]
        for kind, section, name in owners
    ]
    counts = [*map(len, runs)]
    of_portals: list[Fields] = [
        {"condition": formulas[("player",), (*keys, "when", each)], "text": string_id(text)}
        for portal, keys in portals
        for each, text in refusal_texts(portal.to, portal.when).items()
    ]
    first = len(of_portals)
    set_ranges(abilities, "requirement", counts[: len(used)], first)
    set_ranges(items, "requirement", counts[len(used) :], first + sum(counts[: len(used)]))
    return build_table(RequirementDef, (each for run in (of_portals, *runs) for each in run))


def _shared_cooldowns(spec: WorldSpec, entry: KindEntry, ability: str) -> Iterator[Fields]:
    for group, seconds in spec.abilities[ability].shared_cooldown.items():
        others = enumerate(spec.abilities[name] for name in entry.stats.abilities)
        slots = sum(1 << slot for slot, each in others if group in each.shared_cooldown)
        yield {"slots": slots, "ticks": seconds_to_ticks(seconds, spec.tick_rate)}


def _modifiers(source: EffectSpec | ItemSpec) -> Iterator[Fields]:
    factors = list(source.multiplies.items())
    if isinstance(source, EffectSpec):
        factors += [("speed", source.speed), ("power", source.power)]
    for multiplies, pairs in ((False, list(source.adds.items())), (True, factors)):
        for stat, amount in pairs:
            own = list(getattr(source, "properties", ()))
            yield {
                "stat": string_id(stat),
                "multiplies": multiplies,
                "amount": _plain(amount),
                "property": own.index(amount) if isinstance(amount, str) else NONE,
            }


def _plain(amount: float | str) -> float:
    return 0 if isinstance(amount, str) else amount
