"""From a world's models to the `Catalog` of one zone."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from world import catalog
from world.catalog import NEVER, NONE, PILE_MARK, PLAYER_MARK, indexes, table_of, whole_ticks
from world.compiled import Slots, Table, new_row, new_slots
from world.content.creatures import Mob, Player, Variable
from world.content.models import WorldSpec
from world.content.powers import ALL_TYPES, Ability, Effect, Item
from world.content.references import factions_of
from world.content.roster import Entry
from world.content.stages import Stage
from world.maps import Shape
from world.roles import Role
from world.values import Type, id_of

Fields = dict[str, float]


class Minds(NamedTuple):
    """What the catalog needs to know of the compiled brains."""

    brains: Sequence[int]  # by kind
    heard_events: int


def build_catalog(
    spec: WorldSpec, stage: Stage, roster: list[Entry], minds: Minds, radii: list[float]
) -> catalog.Catalog:
    """`radii` are those of the zone's charts, in rising order."""
    rate, types = spec.tick_rate, indexes(spec.damage_types())
    kind_at = indexes(entry.keys for entry in roster)
    loot = [each for entry in roster for each in getattr(entry.stats, "loot", {}).items()]
    held = [each for entry in roster for each in entry.stats.items.items()]
    outlines = [shape.polygon or [] for shape in stage.regions.values()]
    return catalog.Catalog(
        settings=_settings(spec, stage, roster, minds),
        kinds=_kinds(spec, roster, minds, radii),
        abilities=table_of(
            catalog.Ability,
            (
                _ability(name, spec.abilities[name], entry.stats.radius, types, rate)
                for entry in roster
                for name in entry.stats.abilities
            ),
        ),
        effects=table_of(
            catalog.Effect, (_effect(*each, types, rate) for each in spec.effects.items())
        ),
        items=table_of(
            catalog.Item,
            (_item(name, item, kind_at["items", name], rate) for name, item in spec.items.items()),
        ),
        belongings=table_of(catalog.Stack, ({"name": id_of(n), "count": c} for n, c in held)),
        drops=table_of(catalog.Drop, ({"name": id_of(n), "chance": c} for n, c in loot)),
        variables=table_of(
            catalog.Variable,
            (_variable(*each) for entry in roster for each in entry.variables.items()),
        ),
        armour=_armour([entry.stats.armour for entry in roster], types),
        effect_armour=_armour([effect.armour for effect in spec.effects.values()], types),
        spawns=table_of(catalog.Spawn, _spawns(stage, kind_at, rate)),
        waypoints=_points([route.value for route in stage.routes.values()]),
        regions=table_of(catalog.Region, _regions(stage.regions)),
        corners=_points(outlines),
    )


def _settings(spec: WorldSpec, stage: Stage, roster: list[Entry], minds: Minds) -> catalog.Settings:
    entry_x, entry_y = stage.entry or (0, 0)
    roles = [entry.role for entry in roster]
    return new_row(
        catalog.Settings,
        tick_rate=spec.tick_rate,
        melee_range=spec.melee_range,
        earshot=spec.earshot,
        shout_range=spec.shout_range,
        route_budget=spec.route_budget,
        entry_anywhere=stage.entry is None,
        entry_x=entry_x,
        entry_y=entry_y,
        max_summons=stage.zone.max_summons,
        max_drops=stage.zone.max_drops,
        first_director=roles.index(Role.DIRECTOR),
        director_count=roles.count(Role.DIRECTOR),
        heard_events=minds.heard_events,
        furthest_sight=max(getattr(entry.stats, "sight", 0) for entry in roster),
    )


def _kinds(
    spec: WorldSpec, roster: list[Entry], minds: Minds, radii: list[float]
) -> Table[catalog.Kind]:
    factions = indexes(factions_of(entry.stats for entry in roster))
    kinds = table_of(catalog.Kind, (_kind(entry, spec, factions, radii) for entry in roster))
    kinds["brain"] = minds.brains
    for name, counts in (
        ("ability", [len(entry.stats.abilities) for entry in roster]),
        ("item", [len(entry.stats.items) for entry in roster]),
        ("drop", [len(getattr(entry.stats, "loot", ())) for entry in roster]),
        ("variable", [len(entry.variables) for entry in roster]),
    ):
        kinds[f"first_{name}"], kinds[f"{name}_count"] = [0, *accumulate(counts[:-1])], counts
    return kinds


def _kind(entry: Entry, spec: WorldSpec, factions: dict[str, int], radii: list[float]) -> Fields:
    stats, rate = entry.stats, spec.tick_rate
    mob = stats if isinstance(stats, Mob) else _NO_MOB
    faction = 1 << factions[stats.faction] if stats.faction else 0
    has_body = entry.role in (Role.PLAYER, Role.MOB)
    radius = stats.radius if has_body else spec.player.radius  # piles lie where players can go
    sight = stats.view if isinstance(stats, Player) else stats.sight
    abilities = [spec.abilities[name] for name in stats.abilities]
    return {
        "name": id_of(entry.name),
        "label": id_of(mob.name or entry.name),
        "role": entry.role,
        "health": stats.health,
        "regen": stats.regen,
        "speed": stats.speed,
        "radius": stats.radius,
        "sight": math.inf if entry.role is Role.DIRECTOR else sight,
        "faction": faction,
        "enemies": sum(1 << factions[name] for name in set(stats.enemies) if name in factions),
        "marks": faction | {Role.PLAYER: PLAYER_MARK, Role.PILE: PILE_MARK}.get(entry.role, 0),
        "chart": next((index for index, size in enumerate(radii) if size >= radius), NONE),
        "memory_ticks": whole_ticks(mob.memory, rate),
        "patience_ticks": whole_ticks(stats.patience, rate),
        "revival_ticks": whole_ticks(stats.respawn, rate) if isinstance(stats, Player) else 0,
        "has_leash": bool(mob.leash or mob.leash_time),
        "leash": mob.leash or math.inf,
        "leash_ticks": whole_ticks(mob.leash_time, rate) if mob.leash_time else NEVER,
        "weapons": sum(1 << slot for slot, each in enumerate(abilities) if not each.is_helpful),
        "placed": entry.at is not None,
        "x": entry.at[0] if entry.at else 0,
        "y": entry.at[1] if entry.at else 0,
    }


_NO_MOB = Mob.model_construct()


def _ability(
    name: str, ability: Ability, radius: float, types: dict[str, int], rate: int
) -> Fields:
    around_self = ability.around == "self"
    has_range = not around_self or "range" in ability.model_fields_set
    return {
        "name": id_of(name),
        "range": ability.range if has_range else max(ability.area - radius, 0),
        "damage": ability.damage,
        "damage_type": types[ability.type],
        "heals": ability.heals,
        "effect": id_of(ability.effect) if ability.effect else 0,
        "helpful": ability.is_helpful,
        "only_self": ability.on == "self",
        "around_self": around_self,
        "area": ability.area,
        "cooldown_ticks": whole_ticks(ability.cooldown, rate),
        "cast_ticks": whole_ticks(ability.cast_time, rate),
        "interruptible": ability.interruptible,
        "interrupts": ability.interrupts,
        "taunt_ticks": whole_ticks(ability.taunt, rate),
        "threat": ability.threat,
    }


def _effect(name: str, effect: Effect, types: dict[str, int], rate: int) -> Fields:
    return {
        "name": id_of(name),
        "duration_ticks": max(whole_ticks(effect.duration, rate), 1),
        "period": max(effect.every * rate, 1) if effect.damage or effect.heals else math.inf,
        "damage": effect.damage,
        "damage_type": types[effect.type],
        "heals": effect.heals,
        "speed": effect.speed,
        "power": effect.power,
        "stuns": effect.stun,
    }


def _item(name: str, item: Item, pile: int, rate: int) -> Fields:
    return {
        "name": id_of(name),
        "pile": pile,
        "edible": item.is_edible,
        "eaten_on_pickup": item.on_pickup == "eat",
        "heals": item.heals or 0,
        "effect": id_of(item.effect) if item.effect else 0,
        "duration_ticks": item.duration * rate,
        "cooldown_ticks": whole_ticks(item.cooldown, rate),
        "lasts_ticks": whole_ticks(item.lasts, rate),
    }


def _variable(name: str, variable: Variable) -> Fields:
    default = variable.default
    if variable.value_type is Type.TEXT:
        default = id_of(str(default or ""))
    number = 0 if default is None or isinstance(default, str) else default
    return {"name": id_of(name), "default": number, "keep": variable.keep}


def _armour(wearers: list[dict[str, float]], types: dict[str, int]) -> Slots[float]:
    shares = new_slots(float, len(types), len(wearers))
    for index, armour in enumerate(wearers):
        if armour:
            general = armour.get(ALL_TYPES, 0)
            np.asarray(shares)[:, index] = [armour.get(name, general) for name in types]
    return shares


def _spawns(stage: Stage, kind_at: dict[tuple[str | int, ...], int], rate: int) -> Iterator[Fields]:
    routes = {name: route.value for name, route in stage.routes.items()}
    firsts = dict(zip(routes, accumulate(map(len, routes.values()), initial=0), strict=False))
    for (spawn, _), kind in stage.spawns():
        yield {
            "kind": kind_at[kind],
            "count": spawn.count,
            "anywhere": spawn.at is None,
            "x": spawn.at[0] if spawn.at else 0,
            "y": spawn.at[1] if spawn.at else 0,
            "spread": spawn.spread,
            "respawn_ticks": NEVER if spawn.respawn is None else whole_ticks(spawn.respawn, rate),
            "first_waypoint": firsts[spawn.route] if spawn.route else 0,
            "waypoint_count": len(routes[spawn.route]) if spawn.route else 0,
        }


def _regions(regions: dict[str, Shape]) -> Iterator[Fields]:
    corners = 0
    for name, region in regions.items():
        outline = region.shape()
        centre = outline.centroid
        centre = centre if outline.contains(centre) else outline.point_on_surface()
        x, y, radius = region.circle or (centre.x, centre.y, 0)
        yield {
            **dict(zip(("left", "top", "right", "bottom"), outline.bounds, strict=True)),
            "name": id_of(name),
            "x": x,
            "y": y,
            "radius": radius,
            "first_corner": corners,
            "corner_count": len(region.polygon or ()),
        }
        corners += len(region.polygon or ())


def _points(lines: list[list[tuple[float, float]]]) -> Table[catalog.Waypoint]:
    return table_of(catalog.Waypoint, ({"x": x, "y": y} for line in lines for x, y in line))
