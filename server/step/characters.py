"""What a player keeps from one visit to the next, as plain data that goes by names."""

from typing import Any

import numpy as np

from ai.scripts.belongings import inventory_of, singles_of
from ai.scripts.values import Values
from ai.zone import ThinkingZone
from server.step.blueprint import Blueprint
from server.step.inputs import Character
from world.catalog import NONE
from world.compiled import kernel
from world.content.variables import Variable
from world.items import NOWHERE, destroy_belongings, transfer
from world.memory import set_timer
from world.singles import INDEX_BITS, newest_of, room_for_singles
from world.stats import refresh_stats
from world.values import FIRST_ID, Type, id_of
from world.variables import store, stored

_GAINS = {"speed": "gained_speed", "max_health": "gained_health", "power": "gained_power"}


class Characters:
    def __init__(self, blueprint: Blueprint, values: Values) -> None:
        self._blueprint, self._values, self._zone = blueprint, values, values.zone
        self._items, self._rate = blueprint.spec.items, blueprint.spec.tick_rate

    def take(self, row: int) -> Character:
        zone, held = self._zone, inventory_of(self._values, row)
        timers = (zone.timers[slot, row] for slot in range(zone.memories[row].timer_count))
        return Character(
            variables={
                name: self._plain(float(stored(zone, row, slot)), variable.value_type)
                for slot, name, variable in self._saved(row)
            },
            items={name: count for name, count in held.items() if not self._items[name].is_single},
            singles=[each.for_clients() for each in singles_of(self._values, self._items, row)],
            gains={stat: float(zone.fighters[field][row]) for stat, field in _GAINS.items()},
            timers=[
                {
                    "name": int(each.name),
                    "left": float(each.due_at - zone.clock.tick) / self._rate,
                    "period": float(each.period) / self._rate,
                    "silent": bool(each.silent),
                }
                for each in timers
                if each.keep
            ],
        )

    def check_fits(self, character: Character) -> None:
        """Raises `ValueError` if bringing it in would lose an item."""
        are_single = dict.fromkeys(character.items, False)
        for name, is_single in (are_single | {s["item"]: True for s in character.singles}).items():
            if name not in self._items or self._items[name].is_single != is_single:
                raise ValueError(f"the world no longer has the item {name!r} as the character does")
        if len(character.singles) > room_for_singles(self._zone):
            raise ValueError("the zone has no room for the character's single items")

    def restore(self, row: int, character: Character) -> None:
        """In place of what a newcomer starts with."""
        zone, tidings = self._zone, int(self._zone.clock.tiding_count)
        destroy_belongings(zone, row)
        for name, count in character.items.items():
            transfer(zone, NOWHERE, row, id_of(name), count)
        handles = self._restore_singles(row, character.singles)
        for slot, name, variable in self._saved(row):
            if name in character.variables:
                value = character.variables[name]
                store(zone, row, slot, self._number_for(value, variable.value_type, handles))
        for stat, field in _GAINS.items():
            zone.fighters[field][row] = character.gains[stat]
        for timer in character.timers:
            self._restore_timer(row, timer)
        refresh_stats(zone, row)
        zone.entities[row].health = zone.entities[row].max_health
        zone.clock.tiding_count = tidings  # it has not got these anew

    def _saved(self, row: int) -> list[tuple[int, str, Variable]]:
        declared = self._blueprint.roster[self._zone.entities[row].kind].variables
        return [
            (slot, name, variable)
            for slot, (name, variable) in enumerate(declared.items())
            if variable.saved and variable.value_type is not Type.ENTITY
        ]

    def _plain(self, number: float, of_type: Type) -> Any:
        """An item is its name with its id, which is 0 unless it is a single one."""
        value = self._values.plain(number, of_type)
        if of_type is Type.ITEM and value:
            return value, int(number) >> INDEX_BITS if number < FIRST_ID else 0
        return value

    def _number_for(self, value: Any, of_type: Type, handles: dict[int, int]) -> float:
        """A variable that held another's single item comes back holding its name."""
        if value is None:
            return 0
        if of_type is Type.ITEM:
            return handles.get(value[1]) or self._values.number_for(value[0])
        return self._values.encode(value, of_type, NONE)

    def _restore_singles(self, row: int, singles: list[dict[str, Any]]) -> dict[int, int]:
        """Each keeps its id, unless another here has that. Returns their handles, by saved id."""
        zone, ids, handles = self._zone, [each["id"] for each in singles], {}
        are_taken = np.isin(ids, zone.singles["serial"][: zone.clock.singles_used]).tolist()
        zone.clock.singles_made = max([int(zone.clock.singles_made), *ids])
        for single, is_taken in zip(singles, are_taken, strict=True):
            item, own = self._items[single["item"]], single["properties"]
            index = _remake_single(zone, row, id_of(single["item"]))
            made = zone.singles[index]
            made.serial = made.serial if is_taken else single["id"]
            made.worn_in = id_of(item.slot) if item.slot and item.slot == single["slot"] else 0
            for slot, (name, of_type) in enumerate(item.property_types.items()):
                if name in own:
                    zone.properties[slot, index] = self._values.encode(own[name], of_type, row)
            handles[single["id"]] = int(made.serial) << INDEX_BITS | index
        return handles

    def _restore_timer(self, row: int, saved: dict[str, Any]) -> None:
        if saved["name"] in self._blueprint.timer_names:
            slot = set_timer(self._zone, row, saved["name"], saved["left"] * self._rate)
            if slot != NONE:
                timer = self._zone.timers[slot, row]
                timer.period, timer.silent = saved["period"] * self._rate, saved["silent"]
                timer.keep = True


@kernel
def _remake_single(zone: ThinkingZone, row: int, name: int) -> int:
    transfer(zone, NOWHERE, row, name, 1)
    return newest_of(zone, row)
