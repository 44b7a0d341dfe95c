"""Builds the catalog's tables of turning, senses, steering, attractors and squad slots."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from world.catalog.builders.abilities import Formulas
from world.catalog.defs.kinds import CreditRule, KindExtrasDef
from world.catalog.defs.places import AttractorDef
from world.catalog.defs.spawns import SquadSlotDef, SquadSpawnDef
from world.content.resolved.kinds import KindEntry
from world.content.resolved.tags import named_tags, tag_mask
from world.content.resolved.zone_defs import ZoneDef
from world.content.specs.creatures import MobSpec
from world.content.specs.movement import STEERING_WEIGHTS
from world.content.specs.world import WorldSpec
from world.core.constants import NONE
from world.core.roles import Role
from world.core.table_builder import Fields, build_table, index_by_name
from world.core.ticks import seconds_to_ticks
from world.core.values import string_id
from world.jit import new_slots, new_table
from world.parsing.diagnostics import KeyPath

_NO_MOB = MobSpec()


def kind_extras_tables(
    spec: WorldSpec, zone_def: ZoneDef, roster: list[KindEntry], formulas: Formulas
) -> dict[str, Any]:
    """Return the `Catalog` fields for kind extras, attractors and squad slots."""
    attractors = zone_def.attractors
    pulls = new_slots(float, len(attractors), len(roster))
    for index, (each, sign, _) in enumerate(attractors):
        is_affected = [
            not each.for_ or bool({e.name, e.stats.faction} & {*each.for_}) for e in roster
        ]
        np.asarray(pulls)[index] = sign * each.strength * np.array(is_affected)
    places = (
        {"x": each.at[0], "y": each.at[1], "radius": each.radius} for each, _, _ in attractors
    )
    extras = build_table(KindExtrasDef, (_kind_extras(spec, each, formulas) for each in roster))
    kind_at = index_by_name(entry.keys for entry in roster)
    parents = (getattr(entry.stats, "extends", None) or "" for entry in roster)
    extras["extends"] = [kind_at.get(("mobs", each), NONE) for each in parents]
    tags = named_tags(spec, (entry.stats for entry in roster))
    extras["immunities"] = [tag_mask(entry.stats.immune, tags) for entry in roster]
    return {
        "kind_extras": extras,
        "attractors": build_table(AttractorDef, places),
        "pulls": pulls,
        **_squad_slot_tables(zone_def),
    }


def kind_formulas(entry: KindEntry) -> Iterator[tuple[KeyPath, float | str]]:
    """Yield the noise and steering values, which may be expressions, with their key paths."""
    yield ("noise",), entry.stats.noise
    for name in STEERING_WEIGHTS:
        yield ("steering", name), getattr(getattr(entry.stats, "steering", _NO_MOB.steering), name)


def _kind_extras(spec: WorldSpec, entry: KindEntry, formulas: Formulas) -> Fields:
    mob, rate = entry.stats if isinstance(entry.stats, MobSpec) else _NO_MOB, spec.tick_rate
    turn = math.radians(min((mob.turn_rate or math.inf) / rate, 180))
    squad = spec.squads.get(entry.name) if entry.keys[0] == "squads" else None
    projectile = spec.projectiles.get(entry.name) if entry.keys[0] == "projectiles" else None
    fields: Fields = {
        "fov_cos": -2 if mob.fov == 360 else math.cos(math.radians(mob.fov / 2)),
        "turn_cos": math.cos(turn),
        "turn_sin": math.sin(turn),
        "class_name": string_id(entry.class_name) if entry.class_name else 0,
        "credit": CreditRule[(mob.credit or spec.rewards.credit).upper()]
        * (entry.role is Role.MOB),
        "hearing": mob.hearing,
        "smell": mob.smell,
        "scent_ticks": seconds_to_ticks(entry.stats.scent, rate),
        "gives_way": mob.gives_way,
        "always_awake": mob.always_awake,
        **mob.steering.model_dump(include={"neighbours", "agility", "tolerance"}),
        "spacing": squad.spacing if squad else mob.steering.spacing,
        "range": squad.range if squad else (projectile and projectile.range) or 0,
        "formation": string_id(squad.formation) if squad else 0,
    }
    for keys, value in kind_formulas(entry):
        fields[str(keys[-1])] = 0 if isinstance(value, str) else value
        fields[f"{keys[-1]}_formula"] = formulas.get((entry.keys, (*entry.keys, *keys)), NONE)
    return fields


def _squad_slot_tables(zone_def: ZoneDef) -> dict[str, Any]:
    """Link each squad's spawn slot to those of its members.

    A squad's spawn is followed by one spawn for each entry in its `members`.
    """
    spawns = zone_def.spawns()
    firsts = np.cumsum([0, *(spawn.count for (spawn, _), _ in spawns)]).tolist()
    squads = [index for index, (_, kind) in enumerate(spawns) if kind[0] == "squads"]
    squad_slots, spawn_slots = new_table(SquadSlotDef, firsts[-1] if squads else 0), []
    squad_slots["squad"] = squad_slots["following"] = NONE
    for index in squads:
        members = zone_def.squads[str(spawns[index][1][1])].members
        for number, own in enumerate(range(firsts[index], firsts[index + 1])):
            chain = [own]
            for first, member in zip(firsts[index + 1 :], members, strict=False):
                run = range(first + number * member.count, first + (number + 1) * member.count)
                squad_slots["role"][run] = string_id(member.role) if member.role else 0
                chain += run
            squad_slots["squad"][chain], squad_slots["following"][chain[:-1]] = own, chain[1:]
            spawn_slots.append({"spawn_slot": own})
    return {"squad_slots": squad_slots, "squad_spawns": build_table(SquadSpawnDef, spawn_slots)}
