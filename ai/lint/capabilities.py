"""Warnings about actions, events and places that a kind's brain names but the kind cannot use."""

from collections import Counter
from collections.abc import Iterator

from ai.compiler.symbols.scope import Usage
from world.content.loader import World
from world.content.resolved.kinds import KindEntry
from world.content.resolved.zone_defs import ZoneDef
from world.core.roles import Role
from world.core.values import ValueType
from world.parsing.findings import Findings

_MOVEMENT_ACTIONS = {"move_to", "wander", "approach", "follow", "flee", "patrol", "travel"}
_MOVEMENT_ACTIONS |= {
    "flock",
    "seek",
    "arrive",
    "pursue",
    "evade",
    "track",
    "retrace",
    "dodge",
    "take_cover",
    "step_out",
}


def check_capabilities(entry: KindEntry, usages: list[Usage], world: World) -> None:
    """Warn of what the brain asks that the mob cannot do, unless it handles `task_failed`."""
    expects_failure = any(each.word == "on task_failed" for each in usages)
    for usage in () if expects_failure else usages:
        for problem in _missing_capabilities(entry, usage, world):
            world.findings.warn(usage.keys, problem)


def check_squad_or_projectile(entry: KindEntry, usages: list[Usage], world: World) -> None:
    """Warn of a projectile that can never hit, or a squad that is longer than its `range`."""
    words, squad = {each.word for each in usages}, world.spec.squads.get(entry.name)
    if (
        entry.role is Role.PROJECTILE
        and "on touched" in words
        and not words & {"explode", "strike"}
    ):
        problem = (
            "has a rule for `touched`, so it hits only through explode() or strike(), and it "
            "uses neither; add one"
        )
        world.findings.warn(entry.keys, f"{entry.name!r} {problem}")
    elif entry.role is Role.SQUAD and squad:
        span = squad.spacing * (sum(each.count for each in squad.members) - 1)
        if span > squad.range:
            problem = f"is {span:g} long in single file, so its rear would be out of `range`"
            world.findings.warn(entry.keys, f"{entry.name!r} {problem}")


def _missing_capabilities(entry: KindEntry, usage: Usage, world: World) -> Iterator[str]:
    stats, word, name = entry.stats, usage.word, usage.name
    abilities = [
        world.spec.abilities[each] for each in stats.abilities if each in world.spec.abilities
    ]
    has_enemies = stats.enemies or getattr(stats, "hostile_to", None)
    if (
        usage.type is ValueType.ABILITY
        and word in ("attack", "cast")
        and name not in stats.abilities
    ):
        yield f"{name!r} is not among the `abilities` of {entry.name!r}"
    elif (
        usage.type is ValueType.ABILITY
        and word == "attack"
        and world.spec.abilities[name].is_helpful
    ):
        yield f"an attack never uses {name!r}, which is not for enemies; use cast({name})"
    elif usage.type is ValueType.ITEM and word == "eat" and not world.spec.items[name].is_edible:
        yield f"{name!r} has neither `heals` nor `effect`, so it cannot be eaten"
    elif (
        usage.type is None
        and word in ("attack", "outwit")
        and all(each.is_helpful for each in abilities)
    ):
        yield f"{entry.name!r} has no `abilities` to attack with"
    elif usage.type is None and word == "on enemy_spotted" and not has_enemies:
        yield f"{entry.name!r} has no `enemies` to spot"
    elif usage.type is None and word in ("on noise", "hears") and not getattr(stats, "hearing", 0):
        yield f"{entry.name!r} has no `hearing`"
    elif usage.type is None and word == "on touched":
        yield f"only a projectile is `touched`, and {entry.name!r} is a mob"
    elif usage.type is None and word in _MOVEMENT_ACTIONS and not stats.speed:
        yield f"{entry.name!r} has a speed of 0, so it cannot {word}"


def check_kind_in_zone(
    zone_def: ZoneDef, entry: KindEntry, usages: list[Usage], findings: Findings
) -> None:
    """Warn where a kind needs a region, door, route or squad that this zone does not give it."""
    places = {
        ValueType.REGION: set(zone_def.regions),
        ValueType.DOOR: set(zone_def.map.features.doors),
    }
    places[ValueType.ROUTE] = set(zone_def.patrols)
    is_resident = zone_def.keys[0] == "zones" and entry.role is not Role.PLAYER  # players travel
    for each in usages if is_resident else ():
        if each.type and each.name not in places.get(each.type, [each.name]):
            findings.warn(
                each.keys, f"the zone {zone_def.name!r} has no {each.type.noun} {each.name!r}"
            )
    words = {each.word for each in usages}
    patrols = Counter(each.type for each in usages if each.word == "patrol")
    for (spawn, keys), kind in () if "on task_failed" in words else zone_def.spawns():
        if kind != entry.keys:
            continue
        is_member = spawn.squad is not None and entry.role is Role.MOB
        if patrols[None] > patrols[ValueType.ROUTE] and not spawn.route and not is_member:
            findings.warn(keys, f"{entry.name!r} patrols, but has no `route` here")
        if "obey" in words and not is_member:
            findings.warn(keys, f"{entry.name!r} uses obey(), but is not in a squad here")
        if is_member and "obey" not in words and entry.brain:
            findings.warn(
                entry.brain.keys, f"{entry.name!r} is in a squad, but no rule does obey()"
            )
