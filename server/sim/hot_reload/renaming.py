"""Brings the names in a zone's tables up to date, as the world's `was` keys say.

A field that always holds one sort of name says so with `NameOf`. What an event or a task names
depends on its type.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ai.actions.dispatch import ACTIONS
from ai.brains.learning import find_lesson_cell
from ai.compiler.codegen.declarations.rule_identity import replace_words
from ai.core.zone import AiZone
from server.sim.hot_reload.content_match import ContentMatch
from server.sim.template.renames import NAMESPACES
from server.sim.zone.instance import ZoneInstance
from world.content.resolved.namespaces import ITEMS, MOBS, SLOTS
from world.core.values import ValueType, string_id
from world.events.event_types import EVENTS
from world.state.fields import NameOf
from world.state.table_specs import TableSpec
from world.state.zone import TABLES


def rename_in_tables(zone: ZoneInstance, matching: ContentMatch) -> None:
    """Rename everything but variables and properties, which are matched as they are copied."""
    tables, renames = zone.tables, matching.renames
    for spec in TABLES.values():
        for field, mark in spec.marks:
            if isinstance(mark, NameOf) and (ids := renames.ids((mark.namespace,))):
                table = spec.in_use(tables)
                if field and rename_ids(table[field], ids) and spec.is_by_row and spec.count:
                    _drop_repeats(
                        tables, spec, ("name", "about") if spec.name == "facts" else (field,)
                    )
    if renames.ids(ITEMS):
        _merge_stacks(tables)
    if renames.ids(SLOTS):
        _unequip_repeats(tables)
    places = {ValueType.DOOR: "doors", ValueType.REGION: "regions"}
    paths = NAMESPACES | {t: (*zone.template.zone_def.keys, key) for t, key in places.items()}
    by_type = {of_type: ids for of_type, path in paths.items() if (ids := renames.ids(path))}
    _rename_in_events(tables, by_type)
    _rename_in_tasks(tables, by_type)
    _rename_in_lessons(tables, renames.ids(MOBS), _renamed_choices(matching))


def rename_ids(
    column: NDArray[Any], ids: Mapping[int, int], where: NDArray[np.bool_] | bool = True
) -> bool:
    """Replace former names in place, and return whether there were any."""
    if not ids:
        return False
    is_former = np.isin(column, list(ids)) & where
    column[is_former] = [ids[int(each)] for each in column[is_former].tolist()]
    return bool(is_former.any())


def _rename_in_events(zone: AiZone, by_type: Mapping[ValueType | None, Mapping[int, int]]) -> None:
    for table in (TABLES[name].in_use(zone) for name in ("events", "player_events")):
        for each in (each for each in EVENTS.values() if each.asks in by_type):
            rename_ids(table["which"], by_type[each.asks], table["event"] == each.bit)


def _rename_in_tasks(zone: AiZone, by_type: Mapping[ValueType | None, Mapping[int, int]]) -> None:
    tasks = TABLES["tasks"].in_use(zone)
    for number, word in enumerate(ACTIONS.values()):
        for each in (each for each in word.parameters if each.type in by_type):
            rename_ids(tasks[each.field], by_type[each.type], tasks["action"] == number)
    rename_ids(tasks["which"], by_type.get(ValueType.ITEM, {}))  # which the term `item` reads


def _renamed_choices(matching: ContentMatch) -> dict[int, int]:
    """Return the new ids of the choices that learn, which are known by the text of their `do`."""
    rules = (each.rule for each in matching.old.listing.rule_sources if each.rule.learn)
    texts = {string_id(each.do): each.do for rule in rules for each in rule.choose}
    gone = texts.keys() - matching.new.listing.texts.keys()
    return {each: string_id(replace_words(texts[each], matching.words)) for each in gone}


def _rename_in_lessons(zone: AiZone, mobs: Mapping[int, int], choices: Mapping[int, int]) -> None:
    """Rename learners, opponents and choices. The lessons are a hash table, so it is refilled."""
    table = np.asarray(zone.lessons)
    lessons = table[table["name"] != 0]
    trials, fields = TABLES["trials"].in_use(zone), (("against", mobs), ("choice", choices))
    changes = [rename_ids(each[key], ids) for each in (trials, lessons) for key, ids in fields]
    if rename_ids(lessons["kind"], mobs) or any(changes):
        table[:] = 0
        for each in lessons:
            kind, name, against, choice = each[["kind", "name", "against", "choice"]].tolist()
            table[find_lesson_cell(zone, kind, name, against, choice, True)] = each


def _rows_with_repeats(names: NDArray[Any], is_used: NDArray[np.bool_]) -> list[int]:
    """Return the rows that have one name in two slots. Both arrays are [slot, row]."""
    ordered = np.sort(np.where(is_used, names, 0), axis=0)
    rows: list[int] = np.flatnonzero(
        ((ordered[1:] == ordered[:-1]) & (ordered[1:] != 0)).any(0)
    ).tolist()
    return rows


def _drop_repeats(zone: AiZone, spec: TableSpec, key: tuple[str, ...]) -> None:
    """Keep the first of an entity's effects, timers or the like that now have one name."""
    table, counts = spec.in_use(zone), spec.column(zone)
    assert counts is not None
    is_used = np.arange(len(table))[:, None] < counts[: table.shape[1]]
    for row in _rows_with_repeats(table[key[0]], is_used):
        keys = table[list(key)][: counts[row], row].tolist()
        firsts = [slot for slot, each in enumerate(keys) if keys.index(each) == slot]
        table[: len(firsts), row], counts[row] = table[firsts, row], len(firsts)


def _merge_stacks(zone: AiZone) -> None:
    stacks, marked = (TABLES[name].ever_used(zone) for name in ("stacks", "marked_counts"))
    for row in _rows_with_repeats(stacks["name"], stacks["count"] > 0):
        firsts: dict[int, int] = {}
        for slot, (name, count) in enumerate(stacks[:, row].tolist()):
            if count and (first := firsts.setdefault(name, slot)) != slot:
                stacks["count"][first, row] += count
                stacks[slot, row] = 0
                if slot < len(marked):
                    marked[first, row], marked[slot, row] = (
                        marked[first, row] + marked[slot, row],
                        0,
                    )


def _unequip_repeats(zone: AiZone) -> None:
    """Leave one item in each slot, if two slots have become one."""
    instances = TABLES["item_instances"].ever_used(zone)
    worn = np.flatnonzero((instances["serial"] != 0) & (instances["worn_in"] != 0))
    places = np.stack([instances["holder"][worn], instances["worn_in"][worn]], axis=1)
    firsts = np.unique(places, axis=0, return_index=True)[1]
    instances["worn_in"][np.delete(worn, firsts)] = 0
