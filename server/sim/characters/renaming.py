"""Brings the names in a saved character up to date, as the world's `was` keys say."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from server.sim.data.character import Character
from server.sim.data.instances import current_zone_key
from server.sim.template.renames import NAMESPACES
from world.content.resolved.namespaces import (
    ABILITIES,
    CLASSES,
    EFFECTS,
    FACTS,
    ITEMS,
    MOBS,
    PLAYER,
    TIMERS,
    ZONES,
)
from world.content.resolved.renamed_values import rename_counts, rename_instance, rename_value
from world.content.resolved.renames import Key, Rename, Renames, Saved
from world.content.specs.variables import VariableSpec
from world.core.values import ValueType, string_id
from world.events.event_types import EVENTS
from world.parsing.diagnostics import KeyPath

Entry = TypeVar("Entry")

# The keys of set-aside values; see `server.sim.characters.compatibility`.
_PROPERTY_KEY = re.compile(r"(.+)(#[0-9]+\.)(.+?)(~*)", re.DOTALL)
_VARIABLE_KEY = re.compile(r"(.+?)((?:>[-+.e0-9]+)?)(~*)", re.DOTALL)
# By the id that an event has in an index map.
_EVENT_NAMESPACES = {
    string_id(f"1 {name}"): NAMESPACES.get(each.asks, ()) for name, each in EVENTS.items()
}


class RenameLog(Renames):
    """Renames that note each name that they are asked about."""

    def __init__(self, renames: Renames) -> None:
        self.table, self.list_names = renames.table, renames.list_names
        self.asked: dict[tuple[KeyPath, Key], Key] = {}

    def current(self, path: KeyPath, saved: Saved) -> Saved:
        self.asked[path, saved] = found = super().current(path, saved)
        return found


def update_names(
    saved: Character, renames: Renames, declared: Mapping[str, VariableSpec]
) -> Character:
    """Return a player, and the set-aside data that it has with it, under the current names.
    `declared` has its variables."""
    if saved.renames:
        renames = renames.undoing(saved.renames)
    return (
        _rename_set_aside(rename_character(saved, renames), renames, declared) if renames else saved
    )


def update_places(saved: Character, renames: Renames) -> Character:
    """Update only the names that a login needs before there is a zone: zones, and the class."""
    if saved.renames:
        renames = renames.undoing(saved.renames)
    return replace(saved, **_places(saved, renames)) if renames else saved


def renames_in(saved: Character, renames: Renames) -> list[Rename]:
    """Return the renames of the things that a player has, for `Character.renames`."""
    rename_character(saved, log := RenameLog(renames))
    return [
        [list(path), name, former]
        for path, name in log.asked
        for former in renames.former(path, name)
    ]


def rename_character(saved: Character, renames: Renames, owner: KeyPath = PLAYER) -> Character:
    """Rename what an entity of the kind `owner` has. Two things that get one name are merged. Only
    variables cannot be: see `Renames.match`."""
    variables = renames.match((*owner, "vars"), saved.variables)
    cooldowns = sorted(saved.cooldowns.items(), key=lambda each: each[1])  # the longest wins
    abilities = ([renames.current(ABILITIES, name), known] for name, known in saved.abilities)
    return replace(
        saved,
        variables={
            variables[name]: rename_value(value, renames, (*owner, "vars", variables[name]))
            for name, value in saved.variables.items()
        },
        defaults={variables.get(name, name): each for name, each in saved.defaults.items()},
        items=rename_counts(saved.items, renames),
        marked=rename_counts(saved.marked, renames),
        singles=[rename_instance(each, renames) for each in saved.singles],
        timers=_named(saved.timers, renames, TIMERS),
        effects=_named(saved.effects, renames, EFFECTS),
        cooldowns={renames.current(ABILITIES, name): left for name, left in cooldowns},
        abilities=_without_repeats(abilities, lambda each: each[0]),
        summons=[_summon(each, renames) for each in saved.summons],
        mind={key: _part_of_mind(key, each, renames, owner) for key, each in saved.mind.items()},
        **_places(saved, renames),
    )


def _places(saved: Character, renames: Renames) -> dict[str, Any]:
    lockouts, entrance = sorted(saved.lockouts.items(), key=lambda each: each[1]), saved.entrance
    return {
        "zone": saved.zone and current_zone_key(saved.zone, renames),
        "entrance": entrance and [renames.current(ZONES, entrance[0]), *entrance[1:]],
        "lockouts": {renames.current(ZONES, name): until for name, until in lockouts},
        "class_name": renames.current(CLASSES, saved.class_name),
    }


def _summon(saved: dict[str, Any], renames: Renames) -> dict[str, Any]:
    mob = renames.current(MOBS, saved["mob"])
    has = rename_character(Character(**saved["has"]), renames, (*MOBS, mob))
    return saved | {"mob": mob, "has": vars(has)}


def _named(saved: list[dict[str, Any]], renames: Renames, path: KeyPath) -> list[dict[str, Any]]:
    renamed = (each | {"name": renames.current(path, each["name"])} for each in saved)
    return _without_repeats(renamed, lambda each: each["name"])


def _without_repeats(entries: Iterable[Entry], key: Callable[[Entry], object]) -> list[Entry]:
    found: dict[object, Entry] = {}
    for each in entries:
        found.setdefault(key(each), each)
    return list(found.values())


def _part_of_mind(key: str, saved: Any, renames: Renames, owner: KeyPath) -> Any:
    if key == "facts":
        return [[renames.current(FACTS, name), about] for name, about in saved]
    if key == "entities":
        return {renames.current((*owner, "vars"), name): each for name, each in saved.items()}
    if key in ("events", "tidings"):
        return [
            each
            | {"which": renames.current(_EVENT_NAMESPACES.get(each["event"], ()), each["which"])}
            for each in saved
        ]
    return saved


def _rename_set_aside(
    saved: Character, renames: Renames, declared: Mapping[str, VariableSpec]
) -> Character:
    """Rename the set-aside values, and those that lost a name to another in `rename_character`.

    Such a value keeps its former name while its variable has a value of its own. Otherwise one of
    the two would be lost.
    """
    path = *PLAYER, "vars"
    used = {name: v for name, v in saved.variables.items() if renames.current(path, name) == name}
    losers = [each for each in saved.variables.items() if each[0] not in used]
    aside = Character()
    for key, value in (*saved.aside_variables.items(), *losers):
        current = _set_aside_key(key, renames)
        name = current.rstrip("~")
        variable = declared.get(name) if current != key else None
        if variable and value == variable.saved_default:
            continue
        if variable and variable.value_type is not ValueType.CONTAINER:  # two of those can merge
            is_unset = used.get(name) in (None, saved.defaults.get(name, variable.saved_default))
            if is_unset and name not in aside.variables and name not in saved.aside_variables:
                used.pop(name, None)
            else:
                current = key
        value = rename_value(value, renames, (*path, name))
        aside = Character({current: value}).merged_with(aside)
    return replace(saved, variables=used, aside_variables=aside.variables)


def _set_aside_key(key: str, renames: Renames) -> str:
    if found := _PROPERTY_KEY.fullmatch(key):
        item = renames.current(ITEMS, found[1])
        return item + found[2] + renames.current((*ITEMS, item, "properties"), found[3]) + found[4]
    found = _VARIABLE_KEY.fullmatch(key)
    return renames.current((*PLAYER, "vars"), found[1]) + found[2] + found[3] if found else key
