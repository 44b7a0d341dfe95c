"""Restores an entity's items and variables under the current content."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from ai.core.zone import AiZone
from ai.scripting.value_codec import ValueCodec
from server.sim.characters.compatibility import partition_properties, partition_variables
from server.sim.data.character import Character
from server.sim.template.zone_template import ZoneTemplate
from world.agents.variables import store_variable
from world.core.constants import NONE
from world.core.containers import from_stored
from world.core.values import INSTANCE_INDEX_BITS, MAX_INSTANCES_HELD, ValueType, string_id
from world.gameplay.inventory import can_hold, create_items, destroy_inventory, item_def
from world.gameplay.item_instances import (
    count_instances,
    equipped_in,
    first_instance,
    spare_instances,
)
from world.jit import kernel


class InventoryRestorer:
    def __init__(self, template: ZoneTemplate, values: ValueCodec) -> None:
        self._template, self._values, self._zone = template, values, values.zone
        self._spec, self._items = template.spec, template.spec.items

    def restore(self, row: int, character: Character) -> Character:
        """Replace the entity's starting items and variables with the saved ones, and return what
        does not fit. The caller must then refresh the entity's stats."""
        zone, player_events = self._zone, int(self._zone.clock.player_event_count)
        destroy_inventory(zone, row)
        handles, aside = self._restore_instances(row, character)
        restored = Counter(
            {name: _give(zone, row, string_id(name), count, character.marked.get(name, 0))
             for name, count in character.items.items() if name in self._items}
        )  # fmt: skip
        items, marked = (
            dict(Counter(each) - restored) for each in (character.items, character.marked)
        )
        zone.clock.player_event_count = player_events  # restored items raise no events
        entry = self._template.roster[zone.entities[row].kind]
        declared = entry.variables
        used, misfits = partition_variables(character, declared, entry.stats.stats, self._spec)
        for slot, (name, variable) in enumerate(declared.items()):
            if name in used:
                store_variable(
                    zone, row, slot, self._number_for(used[name], variable.value_type, handles)
                )
        return replace(aside, variables=aside.variables | misfits, items=items, marked=marked)

    def _number_for(self, value: Any, of_type: ValueType, handles: dict[int, int]) -> float:
        if value is None:
            return 0
        if isinstance(value, dict):
            return self._values.number_for(value.get("character") or from_stored(value).text)
        if of_type is ValueType.ITEM:
            return handles.get(value[1]) or string_id(value[0])
        return self._values.encode(value, of_type, NONE)

    def _restore_instances(
        self, row: int, character: Character
    ) -> tuple[dict[int, int], Character]:
        """Restore the item instances. Return their handles by saved id, and what does not fit.

        Each instance keeps its id, unless another instance in this zone has that id.
        """
        zone, ids, handles = self._zone, [each["id"] for each in character.singles], {}
        taken = set(
            np.intersect1d(ids, zone.item_instances["serial"][: zone.clock.instances_used]).tolist()
        )
        zone.clock.instances_made = max([int(zone.clock.instances_made), *ids])
        left, misfits = [], {k: v for k, v in character.aside_variables.items() if "#" in k}
        for saved in character.singles:
            item = self._items.get(saved["item"])
            marked = int(saved.get("marked", False))
            if item is None or not _give(zone, row, string_id(saved["item"]), 1, marked):
                left.append(saved)
                continue
            used, unused = partition_properties(saved, misfits, self._spec)
            prefix = f"{saved['item']}#{saved['id']}."
            misfits = {k: v for k, v in misfits.items() if not k.startswith(prefix)} | unused
            if item.is_instanced:
                index = int(first_instance(zone, row))
                instance = zone.item_instances[index]
                instance.serial = instance.serial if saved["id"] in taken else saved["id"]
                slot = string_id(item.slot) if item.slot and item.slot == saved["slot"] else 0
                instance.worn_in = 0 if not slot or _is_equipped(zone, row, slot) else slot
                for position, (name, of_type) in enumerate(item.property_types.items()):
                    if name in used:
                        zone.properties[position, index] = self._number_for(used[name], of_type, {})
                taken.add(saved["id"])
                handles[saved["id"]] = int(instance.serial) << INSTANCE_INDEX_BITS | index
        return handles, Character(variables=misfits, singles=left)


@kernel
def _give(zone: AiZone, row: int, name: int, count: int, marked: int) -> int:
    """Give the entity as many of the items as fit, and return how many that was."""
    if item_def(zone, name).single:
        count = min(count, MAX_INSTANCES_HELD - count_instances(zone, row), spare_instances(zone))
    if count < 1 or not can_hold(zone, row, name, count):
        return 0
    create_items(zone, row, name, count, marked)
    return count


@kernel
def _is_equipped(zone: AiZone, row: int, slot: int) -> bool:
    return equipped_in(zone, row, slot) != NONE
