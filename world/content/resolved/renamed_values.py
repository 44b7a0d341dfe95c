"""Brings the items and texts in a saved value up to date: a variable's, or an item instance."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from world.content.resolved.engine_variables import QUEST_PROGRESS, QUESTS_DONE
from world.content.resolved.namespaces import ITEMS, MOBS, QUESTS, SLOTS
from world.content.resolved.renames import Renames
from world.core.collections import CollectionValue, Member
from world.core.containers import ItemContainer
from world.core.values import ValueType
from world.parsing.diagnostics import KeyPath


def rename_value(value: Any, renames: Renames, variable: KeyPath) -> Any:
    """Return the saved value of the variable at that path, with the current names in it."""
    match value:
        case str():
            return renames.current((*variable, "values"), value)
        case [str(item), serial]:
            return [renames.current(ITEMS, item), serial]
        case {"container": held}:
            items, marked = (rename_counts(held[key], renames) for key in ("items", "marked"))
            singles = [rename_instance(each, renames) for each in held["singles"]]
            return ItemContainer(items, marked, singles).stored
        case {"map": _} if variable[-1] in (QUEST_PROGRESS, QUESTS_DONE):
            return _rename_quests(value, renames)
        case {"of": _}:
            return _rename_members(value, renames, (*variable, "values"))
    return value


def rename_counts(counts: Mapping[str, int], renames: Renames) -> dict[str, int]:
    found = Counter[str]()
    for name, count in counts.items():
        found[renames.current(ITEMS, name)] += count
    return dict(found)


def rename_instance(saved: Mapping[str, Any], renames: Renames) -> dict[str, Any]:
    item, properties = renames.current(ITEMS, saved["item"]), saved["properties"]
    names = renames.match((*ITEMS, item, "properties"), properties)
    worn = {"slot": renames.current(SLOTS, saved["slot"])} if saved.get("slot") else {}
    properties = {names[name]: value for name, value in properties.items()}
    return {**saved, "item": item, **worn, "properties": properties}


def _rename_quests(stored: dict[str, Any], renames: Renames) -> dict[str, Any]:
    """Rename the keys of a quest log. Each is a quest, or a quest and one of its `step_names`."""
    pairs: dict[str, float] = {}
    for key, progress in stored["map"]:
        quest, *step = key.split("\t")
        quest = renames.current(QUESTS, quest)
        if step:
            targets = {"collect": ITEMS, "reach": (*QUESTS, quest, "regions")}
            step[1] = renames.current(targets.get(step[0], MOBS), step[1])
        key = "\t".join([quest, *step])
        pairs[key] = max(progress, pairs.get(key, progress))
    return stored | {"map": [*map(list, sorted(pairs.items()))]}


def _rename_members(stored: dict[str, Any], renames: Renames, texts: KeyPath) -> dict[str, Any]:
    """Rename a collection's items and texts. If two keys of a map become one, their numbers add
    up. Of any other two values, the current key's wins."""
    paths = {ValueType.ITEM: ITEMS, ValueType.TEXT: texts}
    paths = {of_type: path for of_type, path in paths.items() if path in renames.table}
    if not any(each.noun in (stored["of"], stored.get("key")) for each in paths):
        return stored

    def current(member: Member, of_type: ValueType) -> Member:
        return renames.current(paths[of_type], str(member)) if of_type in paths else member

    saved = CollectionValue.from_stored(stored)
    kind, of, key, _ = saved.type
    if kind is not ValueType.MAP:
        return CollectionValue.of(saved.type, (current(each, of) for each in saved.members)).stored
    pairs: dict[Member, Any] = {}
    for old, value in saved.pairs.items():
        if (new := current(old, key)) in pairs and of is ValueType.NUMBER:
            pairs[new] += value
        elif new == old or new not in pairs:
            pairs[new] = current(value, of)
    return CollectionValue.of(saved.type, pairs.items()).stored
