"""Migrates items and item instances to edited content."""

import numpy as np

from ai.core.zone import AiZone
from server.sim.hot_reload.content_match import match_indexes
from server.sim.template.zone_template import ZoneTemplate
from server.sim.zone.instance import ZoneInstance
from world.content.resolved.namespaces import ITEMS, SLOTS
from world.content.resolved.renames import Renames
from world.core.constants import NONE
from world.core.roles import Role
from world.core.values import MAX_INSTANCES_HELD, encode_value, string_id
from world.entities.handles import NOBODY
from world.gameplay.inventory import count_items, create_items, destroy_items
from world.gameplay.item_binding import count_marked
from world.gameplay.item_instances import count_instances, spare_instances
from world.gameplay.lifecycle import die
from world.jit import kernel

Holdings = list[tuple[str, int, int, int]]  # (item, row, count, how many are marked)


def remove_changed_items(old: ZoneInstance, template: ZoneTemplate, renames: Renames) -> Holdings:
    """Remove and return all items whose type is gone, or has become or stopped being instanced."""
    stacks, after, taken = np.asarray(old.tables.stacks), template.spec.items, []
    for name, item in old.template.spec.items.items():
        current = renames.current(ITEMS, name)
        if current not in after or after[current].is_instanced != item.is_instanced:
            is_held = (stacks["name"] == string_id(name)) & (stacks["count"] > 0)
            rows = np.sort(np.nonzero(is_held)[1]).tolist()
            taken += [
                (current, row, *_remove_items(old.tables, row, string_id(name))) for row in rows
            ]
    return taken


def restore_changed_items(new: ZoneInstance, taken: Holdings) -> list[str]:
    """Give back what `remove_changed_items` removed. Return messages about what was lost."""
    lost, items = dict[str, int](), new.template.spec.items
    player_events = int(new.tables.clock.player_event_count)
    for name, row, count, marked in taken:
        left = (
            _restore_items(
                new.tables, row, string_id(name), count, marked, items[name].is_instanced
            )
            if name in items
            else count
        )
        is_set_aside = name not in items and new.tables.entities[row].role == Role.PLAYER
        lost[name] = lost.get(name, 0) + (0 if is_set_aside else left)
    new.tables.clock.player_event_count = player_events  # restored items raise no events
    return [
        f"{count} of {name!r} went, since "
        + (
            "there is no room for so many single items"
            if name in items
            else "the world no longer has it"
        )
        for name, count in lost.items()
        if count
    ]


def renumber_item_instances(old: ZoneInstance, new: ZoneInstance, renames: Renames) -> None:
    """Match instances' properties by name and type, and unequip any whose slot has changed."""
    instances, after = np.asarray(new.tables.item_instances), new.template.spec.items
    for name, before in old.template.spec.items.items():
        current = renames.current(ITEMS, name)
        if not ((item := after.get(current)) and item.is_instanced):
            continue
        indexes = np.flatnonzero(old.tables.item_instances["name"] == string_id(name))
        names = renames.match((*ITEMS, current, "properties"), before.properties)
        earlier = ((names[key], of_type) for key, of_type in before.property_types.items())
        sources = match_indexes(item.property_types.items(), earlier)
        for slot, (source, default) in enumerate(
            zip(sources, item.properties.values(), strict=True)
        ):
            np.asarray(new.tables.properties)[slot, indexes] = (
                encode_value(default)
                if source == NONE
                else np.asarray(old.tables.properties)[source, indexes]
            )
        if item.slot != (before.slot and renames.current(SLOTS, before.slot)):
            instances["worn_in"][indexes] = 0


@kernel
def _remove_items(zone: AiZone, row: int, name: int) -> tuple[int, int]:
    count, marked = count_items(zone, row, name), count_marked(zone, row, name)
    destroy_items(zone, row, name, count)
    return count, marked


@kernel
def _restore_items(
    zone: AiZone, row: int, name: int, count: int, marked: int, is_instanced: bool
) -> int:
    """Give the entity as many of the items as fit, and return how many did not."""
    room = min(MAX_INSTANCES_HELD - count_instances(zone, row), spare_instances(zone))
    fitting = min(count, room) if is_instanced else count
    create_items(zone, row, name, fitting, marked)
    if zone.entities[row].role == Role.PILE:
        zone.entities[row].health = zone.entities[row].max_health = fitting
        if not fitting:
            die(zone, row, NOBODY, False)
    return count - fitting
