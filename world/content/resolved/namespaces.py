"""The inventory of everything that is saved by name.

A *namespace* is a set of names that must differ, such as the items, or one mob's variables. Its
path says whose they are: `("items",)` or `("mobs", "wolf", "vars")`. A new section of the world
needs nothing here, if its model is a `RenamableSpec`.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from world.content.resolved.kinds import KindEntry
from world.content.resolved.zone_defs import ZoneDef
from world.content.specs.renames import RenamableSpec
from world.content.specs.variables import VariableSpec
from world.content.specs.world import WorldSpec
from world.core.roles import Role
from world.core.values import ValueType
from world.parsing.diagnostics import KeyPath

ITEMS, ABILITIES, EFFECTS, SLOTS = ("items",), ("abilities",), ("effects",), ("slots",)
MOBS, CLASSES, ZONES, LAYERS = ("mobs",), ("classes",), ("zones",), ("influence",)
COMMANDS, FACTS, TIMERS = ("commands",), ("facts",), ("timers",)
QUESTS = ("quests",)
RECORDS, TRANSACTIONS, PLAYER = ("records",), ("transactions",), ("player",)


class Claim(NamedTuple):
    """One `was`."""

    name: str
    former: list[str]
    keys: KeyPath  # where it is written


class Namespace(NamedTuple):
    path: KeyPath
    names: Collection[str]
    claims: list[Claim]


def owner_path(entry: KindEntry) -> KeyPath:
    """Return the path under which a kind's variables and states lie. All classes share one, and a
    scenario's actor has that of its base kind."""
    if entry.role is Role.PLAYER:
        return PLAYER
    return (*MOBS, entry.name) if entry.role is Role.MOB else entry.keys


def list_namespaces(
    spec: WorldSpec, zones: Iterable[ZoneDef], kinds: Iterable[KindEntry]
) -> Iterator[Namespace]:
    """Yield every namespace but those of facts and timers, which only the compiler knows."""
    for section, entries in vars(spec).items():
        if isinstance(entries, dict) and isinstance(next(iter(entries.values()), 0), RenamableSpec):
            yield _declared((section,), entries)
    yield undeclared(SLOTS, spec.slots, spec.was.slots, "slots")
    for name, item in spec.items.items():
        if item.properties:
            path = (*ITEMS, name, "properties")
            yield undeclared(path, item.properties, spec.was.properties, "properties")
    yield from _of_records(spec)
    yield from _of_quests(spec)
    for zone_def in zones:
        doors, regions = zone_def.map.features.doors, zone_def.regions
        yield undeclared((*zone_def.keys, "doors"), doors, spec.was.doors, "doors")
        yield undeclared((*zone_def.keys, "regions"), regions, spec.was.regions, "regions")
        for setting, keys in zone_def.settings:
            yield _declared((*keys, "triggers"), setting.triggers)
    for entry in kinds:
        if entry.role is not Role.PILE and entry.keys[0] != "classes":
            yield from _of_kind(entry, spec)


def list_former_words(spec: WorldSpec, namespaces: Iterable[Namespace]) -> dict[str, list[str]]:
    """Return the former names for each name, in whatever namespace."""
    claims = [(claim.name, claim.former) for each in namespaces for claim in each.claims]
    found: dict[str, list[str]] = {}
    for name, former in (*claims, *spec.was.facts.items(), *spec.was.timers.items()):
        found[name] = list(dict.fromkeys([*found.get(name, ()), *former]))
    return found


def undeclared(
    path: KeyPath, names: Collection[str], renamed: Mapping[str, list[str]], *keys: str
) -> Namespace:
    """Return a namespace whose former names are under `keys` in the world's own `was`."""
    claims = [Claim(name, each, ("was", *keys, name)) for name, each in renamed.items()]
    return Namespace(path, names, [each for each in claims if each.name in names])


def _declared(path: KeyPath, entries: Mapping[str, RenamableSpec]) -> Namespace:
    claims = [Claim(name, e.was, (*path, name, "was")) for name, e in entries.items() if e.was]
    return Namespace(path, entries, claims)


def _of_kind(entry: KindEntry, spec: WorldSpec) -> Iterator[Namespace]:
    owner, variables = owner_path(entry), entry.variables
    claims = [
        Claim(name, each.was, (*_declaration_of(name, entry, spec), name, "was"))
        for name, each in variables.items()
        if each.was
    ]
    yield Namespace((*owner, "vars"), variables, claims)
    for name, each in variables.items():
        yield from _values_of((*owner, "vars", name), each, spec)
    states = list(entry.brain.root.walk()) if entry.brain else []
    claims = [Claim(each.name, *each.was) for each in states if each.was]
    yield Namespace((*owner, "states"), {each.name for each in states}, claims)
    for state in states if entry.role is not Role.CONTROLLER else ():
        named = [(rule.name, rule.was, keys) for rule, keys in state.rules if rule.name]
        if claims := [Claim(name, was, (*keys, "was")) for name, was, keys in named if was]:
            path = (*owner, "states", state.name, "rules")
            yield Namespace(path, {name for name, _, _ in named}, claims)


def _of_records(spec: WorldSpec) -> Iterator[Namespace]:
    for name, record in spec.records.items():
        yield _declared((*RECORDS, name, "fields"), record.fields)
        for key, field in record.fields.items():
            yield from _values_of((*RECORDS, name, "fields", key), field, spec)


def _of_quests(spec: WorldSpec) -> Iterator[Namespace]:
    """Yield the regions that each quest's steps reach, which may be in any zone."""
    for name, quest in spec.quests.items():
        reached = [each.reach for each in quest.steps if each.reach]
        formers = ((each, spec.was.regions.get(each, ())) for each in reached)
        renamed = {
            new: [old for old in each if old not in reached] for new, each in formers if each
        }
        yield undeclared((*QUESTS, name, "regions"), reached, renamed, "regions")


def _values_of(path: KeyPath, variable: VariableSpec, spec: WorldSpec) -> Iterator[Namespace]:
    """Yield the texts that a variable can hold. Without a `one_of`, only `was` names any."""
    name, (kind, of, key, _) = str(path[-1]), variable.data_type
    renamed = spec.was.values.get(name, {})
    has_texts = ValueType.TEXT in (kind, of, key if kind is ValueType.MAP else None)
    if variable.one_of or (renamed and has_texts):
        yield undeclared((*path, "values"), variable.one_of or renamed, renamed, "values", name)


def _declaration_of(name: str, entry: KindEntry, spec: WorldSpec) -> KeyPath:
    """Return the mapping in which a kind's variable has its `was`."""
    if name in entry.stats.stats:
        return *entry.keys, "stats"
    own, lineage = entry.stats.vars.get(name), entry.brain.lineage if entry.brain else []
    brains = [each for each in lineage if name in spec.brains[each].vars]
    return (
        ("brains", brains[-1], "vars")
        if brains and not (own and own.was)
        else (*entry.keys, "vars")
    )
