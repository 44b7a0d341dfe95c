"""Checks across a world: names refer to something, positions are on the map, and totals fit."""

from collections.abc import Iterable

import shapely

from world.content.resolved.inheritance import ResolvedBrain, overlay_creature
from world.content.resolved.tags import effect_tags, named_tags
from world.content.resolved.zone_defs import ZoneDef
from world.content.specs.classes import ClassSpec
from world.content.specs.creatures import LEVEL, CreatureSpec, MobSpec, PlayerSpec
from world.content.specs.effects import ABILITY_TAGS, ALL_TYPES, MAX_TAGS
from world.content.specs.movement import MAX_ATTRACTORS
from world.content.specs.variables import MAX_VARIABLES, VariableSpec
from world.content.specs.world import WorldSpec
from world.content.specs.zones import (
    MAX_MOBS,
    MAX_REGIONS,
    MAX_TRIGGERS,
    SpawnSpec,
    ZoneContentSpec,
)
from world.core.values import MAX_STACKS, ValueType
from world.parsing.diagnostics import KeyPath, unknown_name
from world.parsing.files import is_stored_copy
from world.parsing.findings import Findings, Problems, check_known

MAX_FACTIONS = 62  # a body's enemy factions are the bits of one integer
MAX_DAMAGE_TYPES = 64


def faction_names(creatures: Iterable[CreatureSpec]) -> list[str]:
    return list(dict.fromkeys(each.faction for each in creatures if each.faction))


def check_names(
    spec: WorldSpec, mobs: dict[str, MobSpec], brains: dict[str, ResolvedBrain], findings: Findings
) -> None:
    factions = faction_names([spec.player, *mobs.values()])
    problems = [*_check_totals(spec, factions), *_check_abilities_and_items(spec)]
    problems += _check_tag_count(spec, [*_players(spec), *mobs.values()], ("effects",))
    problems += _check_creature(spec, spec.player, factions, ("player",))
    for name, each in spec.classes.items():
        problems += _check_class(spec, each, factions, ("classes", name))
    for name, mob in spec.mobs.items():
        problems += _check_creature(spec, mob, factions, ("mobs", name))
        problems += _check_resolved_mob(mob, mobs[name], brains, ("mobs", name))
    problems += _check_squads_and_projectiles(spec, mobs, brains)
    for keys, message in problems:
        findings.add(keys, message)


def check_zone_def(
    zone_def: ZoneDef,
    spec: WorldSpec,
    mobs: dict[str, MobSpec],
    brains: dict[str, ResolvedBrain],
    findings: Findings,
) -> None:
    problems = [*_check_spawns(zone_def, spec), *_check_settings(zone_def, findings)]
    actors = [each.value for each in zone_def.actors.values()]
    factions = faction_names([spec.player, *mobs.values(), *actors])
    for actor, keys in zone_def.actors.values():
        problems += _check_creature(spec, actor, factions, keys)
        problems += check_known("mob", [actor.find], [*mobs, *spec.squads], (*keys, "find"))
        problems += check_known("class", [actor.class_], spec.classes, (*keys, "class"))
        if actor.mob in mobs:
            problems += _check_resolved_mob(
                actor, overlay_creature(mobs[actor.mob], actor), brains, keys
            )
    for each, _, keys in zone_def.attractors:
        problems += check_known(
            "mob or faction", each.for_, [*mobs, *spec.squads, *factions], (*keys, "for")
        )
    if len(zone_def.attractors) > MAX_ATTRACTORS:
        limit = f"{MAX_ATTRACTORS} attractors and repulsors, not {len(zone_def.attractors)}"
        problems.append((zone_def.attractors[-1][2], f"a zone has at most {limit}"))
    for name, terrain in zone_def.map.features.terrain.items():
        effects = [terrain.hazard] if isinstance(terrain.hazard, str) else []
        problems += check_known(
            "effect", effects, spec.effects, (*zone_def.keys, "map", "terrain", name, "hazard")
        )
    if actors and len(factions) > MAX_FACTIONS:
        limit = f"{MAX_FACTIONS} factions, and these actors make {len(factions)}"
        problems.append((zone_def.settings[-1].keys, f"a world has at most {limit}"))
    if any(each.immune for each in actors):
        creatures = *_players(spec), *mobs.values(), *actors
        problems += _check_tag_count(spec, creatures, zone_def.settings[-1].keys)
    if not findings.has_gap_in((*zone_def.keys, "map")):
        problems += _check_places(zone_def)
    for keys, message in problems:
        findings.add(keys, message)


def _check_totals(spec: WorldSpec, factions: list[str]) -> Problems:
    if len(factions) > MAX_FACTIONS:
        yield ("mobs",), f"a world has at most {MAX_FACTIONS} factions, not {len(factions)}"
    if (types := len(spec.damage_types())) > MAX_DAMAGE_TYPES:
        yield ("abilities",), f"a world has at most {MAX_DAMAGE_TYPES} types of damage, not {types}"
    if "player" in spec.mobs:
        yield ("mobs", "player"), "'player' is the players' kind; give this mob another name"
    in_zones = [("zones", *each) for each in spec.zones.items()]
    zones_and_scenes = [*in_zones, *(("scenes", *each) for each in spec.scenes.items())]
    yield from _check_counts(spec, zones_and_scenes, 0)
    total = sum(
        _size_of(spec, spawn) for _, _, setting in zones_and_scenes for spawn in setting.spawns
    )
    for title, scenario in spec.scenarios.items():
        yield from _check_counts(
            spec, [("scenarios", title, scenario)], 0 if scenario.map else total
        )


def _check_tag_count(spec: WorldSpec, creatures: Iterable[CreatureSpec], keys: KeyPath) -> Problems:
    if (count := len(named_tags(spec, creatures)) - len(ABILITY_TAGS)) > MAX_TAGS:
        limit = f"at most {MAX_TAGS} different names, not {count}"
        yield keys, f"`immune` and `dispels` can use {limit}; give effects `tags` to group them"


def _check_immunities(spec: WorldSpec, immune: list[str], keys: KeyPath) -> Problems:
    if immune:
        known = [*effect_tags(spec), *ABILITY_TAGS]
        yield from check_known("effect or tag", immune, known, (*keys, "immune"))


def _size_of(spec: WorldSpec, spawn: SpawnSpec) -> int:
    members = spec.squads[spawn.squad].members if spawn.squad in spec.squads else []
    return spawn.count * (1 + sum(each.count for each in members))


def _check_counts(
    spec: WorldSpec, settings: Iterable[tuple[str, str, ZoneContentSpec]], total: int
) -> Problems:
    for section, name, setting in settings:
        for index, spawn in enumerate(setting.spawns):
            if total <= MAX_MOBS < (total := total + _size_of(spec, spawn)):
                keys = (section, name, "spawns", index, "count")
                yield keys, f"a world has at most {MAX_MOBS:,} mobs, and this count makes {total:,}"


def _check_settings(zone_def: ZoneDef, findings: Findings) -> Problems:
    """Check a zone's limits, and that its scenes do not define the same name twice.

    A scenario is allowed to redefine what its zone has.
    """
    for key in ("routes", "regions", "triggers", "vars"):
        first_at: dict[str, KeyPath] = {}
        for setting, keys in () if zone_def.is_scenario else zone_def.settings:
            for name in getattr(setting, key):
                if (first := first_at.setdefault(name, (*keys, key, name))) != (*keys, key, name):
                    place = findings.sources.place_of(first)
                    yield (*keys, key, name), f"{name!r} is already defined at {place}"
    triggers = sum(len(setting.triggers) for setting, _ in zone_def.settings)
    variables = {name for setting, _ in zone_def.settings for name in setting.vars}
    if (
        len(zone_def.regions) > MAX_REGIONS
        or triggers > MAX_TRIGGERS
        or len(variables) > MAX_VARIABLES
    ):
        limits = f"{MAX_REGIONS} regions, {MAX_TRIGGERS} triggers and {MAX_VARIABLES} variables"
        found = f"{len(zone_def.regions)}, {triggers} and {len(variables)}"
        yield zone_def.settings[-1].keys, f"a zone has at most {limits}; this one has {found}"


def _check_abilities_and_items(spec: WorldSpec) -> Problems:
    for name, ability in spec.abilities.items():
        yield from check_known(
            "effect", [ability.effect], spec.effects, ("abilities", name, "effect")
        )
        if ability.dispels:
            keys = ("abilities", name, "dispels")
            yield from check_known("effect or tag", ability.dispels, effect_tags(spec), keys)
        keys = ("abilities", name, "projectile")
        yield from check_known("projectile", [ability.projectile], spec.projectiles, keys)
        projectile = spec.projectiles.get(ability.projectile or "")
        if projectile and projectile.range and projectile.range < ability.range:
            reach = projectile.range
            yield (
                keys,
                f"{ability.projectile!r} has a `range` of {reach:g}, which is less than this "
                "ability's `range`",
            )
    for name, item in spec.items.items():
        yield from check_known("effect", [item.effect], spec.effects, ("items", name, "effect"))
        if item.on_pickup == "eat" and not item.is_edible:
            yield ("items", name, "on_pickup"), "only an item with `heals` or `effect` can be eaten"
    types = [ALL_TYPES, *spec.damage_types()]
    for section in ("effects", "items"):
        for name, each in getattr(spec, section).items():
            yield from check_known("damage type", each.armour, types, (section, name, "armour"))
            yield from _check_immunities(spec, each.immune, (section, name))


def _check_spawns(zone_def: ZoneDef, spec: WorldSpec) -> Problems:
    routes = zone_def.routes
    for (spawn, keys), _ in zone_def.spawns():
        yield from check_known("mob", [spawn.mob], spec.mobs, (*keys, "mob"))
        yield from check_known("item", [spawn.item], spec.items, (*keys, "item"))
        yield from check_known("squad", [spawn.squad], spec.squads, (*keys, "squad"))
        yield from check_known("route", spawn.route, routes, (*keys, "route"))


def _check_places(zone_def: ZoneDef) -> Problems:
    places = {(*keys, "entry"): setting.entry for setting, keys in zone_def.settings}
    places |= {(*keys, "at"): spawn.at for (spawn, keys), _ in zone_def.spawns()}
    places |= {(*keys, "at"): actor.at for actor, keys in zone_def.actors.values() if actor.player}
    for points, keys in zone_def.routes.values():
        places |= {(*keys, index): point for index, point in enumerate(points)}
    for way, keys in zone_def.ways:
        places |= {(*keys, "via", index): point for index, point in enumerate(way.via)}
    shapely.prepare(zone_def.map.ground)
    # A stored copy is not checked, since this version of Teem may read its map differently.
    for keys, place in () if is_stored_copy() else places.items():
        if place and not shapely.dwithin(zone_def.map.ground, shapely.Point(place), 1e-6):
            yield keys, f"[{place[0]:g}, {place[1]:g}] is inside an obstacle or off the map"


def _check_creature(
    spec: WorldSpec, creature: CreatureSpec, factions: list[str], keys: KeyPath
) -> Problems:
    yield from check_known("faction", creature.enemies, factions, (*keys, "enemies"))
    yield from check_known("ability", creature.abilities, spec.abilities, (*keys, "abilities"))
    yield from check_known("item", creature.items, spec.items, (*keys, "items"))
    yield from check_known("item", creature.wears, spec.items, (*keys, "wears"))
    yield from _check_immunities(spec, creature.immune, keys)
    if creature.armour:
        types = [ALL_TYPES, *spec.damage_types()]
        yield from check_known("damage type", creature.armour, types, (*keys, "armour"))
    if isinstance(creature, PlayerSpec):
        yield from _check_later_abilities(spec, creature, keys)
    if isinstance(creature, MobSpec):
        yield from check_known("item", creature.loot, spec.items, (*keys, "loot"))
        yield from check_known("dialogue", [creature.dialogue], spec.dialogues, (*keys, "dialogue"))
        yield from check_known("brain", [creature.brain], spec.brains, (*keys, "brain"))


def _players(spec: WorldSpec) -> list[PlayerSpec]:
    return [spec.player, *(each.applied_to(spec.player) for each in spec.classes.values())]


def _check_class(spec: WorldSpec, own: ClassSpec, factions: list[str], keys: KeyPath) -> Problems:
    yield from _check_creature(spec, own.applied_to(PlayerSpec()), factions, keys)
    for key, noun in ("vars", "variable"), ("stats", "stat"):
        declared = getattr(spec.player, key)
        for name, value in getattr(own, key).items():
            if name not in declared:
                problem = unknown_name(noun, name, declared)
                yield (*keys, key, name), f"{problem} (declare it under the player's `{key}`)"
            elif VariableSpec(default=value).value_type is not declared[name].value_type:
                wanted = declared[name].value_type.value.partition(",")[0]
                yield (*keys, key, name), f"for every player, {name} is {wanted}"
            elif declared[name].one_of and value not in declared[name].one_of:
                yield (*keys, key, name), unknown_name(name, value, declared[name].one_of)


def _check_later_abilities(spec: WorldSpec, player: PlayerSpec, keys: KeyPath) -> Problems:
    yield from check_known("ability", player.teachable, spec.abilities, (*keys, "teachable"))
    keys = (*keys, "abilities_by_level")
    for level, names in player.abilities_by_level.items():
        yield from check_known("ability", names, spec.abilities, (*keys, str(level)))
    declared = (spec.player.vars | spec.player.stats).get(LEVEL)
    if player.abilities_by_level and not (declared and declared.value_type is ValueType.NUMBER):
        yield keys, f"this needs a number called `{LEVEL}` among the player's `vars` or `stats`"


def _check_resolved_mob(
    own: MobSpec, resolved: MobSpec, brains: dict[str, ResolvedBrain], keys: KeyPath
) -> Problems:
    """Run the checks that need the mob with everything that it inherits."""
    if len(resolved.items) > MAX_STACKS:
        found = f"with those that it inherits, this one has {len(resolved.items)}"
        yield (*keys, "items"), f"a body holds at most {MAX_STACKS} different items; {found}"
    brain = brains.get(resolved.brain or "")
    if brain is None:
        if own.params and not resolved.brain:
            yield (*keys, "params"), "a mob with `params` needs a `brain`"
        return
    yield from check_known("parameter", own.params, brain.params, (*keys, "params"))
    for name, variable in own.vars.items():
        if name in brain.vars and variable.value_type is not brain.vars[name].value_type:
            wanted = brain.vars[name].value_type.value.partition(",")[0]
            yield (*keys, "vars", name), f"in the brain {brain.name!r}, {name} is {wanted}"


def _check_squads_and_projectiles(
    spec: WorldSpec, mobs: dict[str, MobSpec], brains: dict[str, ResolvedBrain]
) -> Problems:
    kinds = {("projectiles", name): each.stats() for name, each in spec.projectiles.items()}
    kinds |= {("squads", name): each.stats(mobs) for name, each in spec.squads.items()}
    for keys, stats in kinds.items():
        if keys[1] in ("player", *mobs) or (keys[0] == "squads" and keys[1] in spec.projectiles):
            yield keys, f"{keys[1]!r} is the name of another kind too"
        yield from check_known("brain", [stats.brain], spec.brains, (*keys, "brain"))
        yield from _check_resolved_mob(stats, stats, brains, keys)
    for name, squad in spec.squads.items():
        if not squad.members:
            yield ("squads", name), "a squad needs at least one of `members`"
        for index, each in enumerate(squad.members):
            yield from check_known("mob", [each.mob], mobs, ("squads", name, "members", index))
