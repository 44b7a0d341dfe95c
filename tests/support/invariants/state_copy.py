"""A zone's tables, copied and converted to Python values."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

import numpy as np

from world.core.roles import Role
from world.core.values import FIRST_ID, INSTANCE_INDEX_BITS, ValueType
from world.entities.handles import ROW_BITS

EPSILON = 1e-6

_COPIED = (
    *(
        "entities",
        "bodies",
        "fighters",
        "relations",
        "brain_states",
        "task_queues",
        "routes",
        "threats",
    ),
    *("tasks", "item_ledgers", "think_at", "act_at", "ready_at", "active_effects"),
    *("variables", "bases", "conversations", "replies", "trades", "offers"),
)


class Violation(AssertionError):
    def __init__(self, invariant, tick, text):
        super().__init__(f"{invariant}, at tick {tick}: {text}")
        self.invariant = invariant


class ItemCopy(NamedTuple):
    """A copy of an item instance."""

    id: int
    item: str
    slot: str | None
    properties: dict
    holder: int
    older: int

    def as_sent(self):
        """Return the instance as the protocol sends it."""
        return {"id": self.id, "item": self.item, "slot": self.slot, "properties": self.properties}


class StateCopy:
    """A copy of a zone between two ticks."""

    def __init__(self, zone, content):
        self.tick, self.spec, self.text = zone.tick, zone.template.spec, zone.values.text
        self.roster, self.instances_held = (
            zone.template.roster,
            int(zone.tables.clock.instances_held),
        )
        self.instances_made = int(zone.tables.clock.instances_made)
        for name in _COPIED:
            setattr(self, name, np.array(getattr(zone.tables, name)))
        self.ids, self.handles = self.entities["id"].tolist(), self.entities["handle"].tolist()
        self.roles = self.entities["role"].tolist()
        self.entries = [self.roster[kind] for kind in self.entities["kind"].tolist()]
        self.declared = [content.variables[kind] for kind in self.entities["kind"].tolist()]
        self.visible = [content.visible[kind] for kind in self.entities["kind"].tolist()]
        self.property_types, self._place = content.property_types, zone.values.place
        self.instances = self._read_instances(zone.tables)  # by index
        self.rows = {id: row for row, id in enumerate(self.ids) if id}
        self.living = {handle: row for row, handle in enumerate(self.handles) if handle}
        self.mobs = [row for row in self.living.values() if self.roles[row] == Role.MOB]
        self.players = [row for row in self.rows.values() if self.roles[row] == Role.PLAYER]
        self.points = np.column_stack([self.bodies["x"], self.bodies["y"]])
        self.held = [Counter() for _ in self.ids]
        stacks = np.asarray(zone.tables.stacks)
        for slot, row in zip(*np.nonzero(stacks["count"]), strict=True):
            name, count = stacks[slot, row].item()
            self.held[row][self.text(name)] += count
        self.made = Counter(
            dict(zip(self.spec.items, self.item_ledgers["made"].tolist(), strict=True))
        )
        self.gone = Counter(
            dict(zip(self.spec.items, self.item_ledgers["gone"].tolist(), strict=True))
        )

    def threat_list(self, row):
        return self.threats[: self.brain_states["threat_count"][row], row]

    def home(self, row):
        return self.entities["home_x"][row], self.entities["home_y"][row]

    def ring(self, row):
        """Return the rows of an entity's party, from itself on.

        A broken ring comes out too long.
        """
        members, following = [row], self.relations["next_member"]
        while following[members[-1]] != row and len(members) <= len(self.ids):
            members.append(int(following[members[-1]]))
        return members

    def label(self, row):
        return f"{self.entries[row].name} in row {row}"

    def fail(self, invariant, text):
        raise Violation(invariant, self.tick, text)

    def instances_held_by(self, row):
        """Return the item instances that a row holds, oldest first.

        A broken chain comes out too long, or with a None.
        """
        found, link = [], self.relations["newest_instance"][row]
        while link and len(found) <= len(self.instances):
            found.append(self.instances.get(link - 1))
            link = found[-1] and found[-1].older
        return found[::-1]

    def instance_by_handle(self, handle):
        instance = self.instances.get(handle % 2**INSTANCE_INDEX_BITS)
        return instance if instance and instance.id == handle >> INSTANCE_INDEX_BITS else None

    def row_by_handle(self, handle):
        """Return the row that a handle refers to, or None. A dead player's handle still works."""
        generation, row = divmod(int(handle), 2**ROW_BITS)
        is_there = handle and self.entities["generation"][row] == generation
        return row if is_there and (self.ids[row] or self.handles[row]) else None

    def id_by_handle(self, handle):
        row = self.row_by_handle(handle)
        return None if row is None else self.ids[row] or None

    def plain(self, number, of_type):
        """Decode a stored value to what a client should receive."""
        if of_type is ValueType.NUMBER:
            return number
        if of_type is ValueType.TRUTH:
            return bool(number)
        if of_type is ValueType.TEXT:
            return self.text(number)
        if not number:
            return None
        if of_type is ValueType.ENTITY:
            return self.id_by_handle(number)
        if of_type is ValueType.PLACE:
            return list(self._place(number) or ()) or None
        if number >= FIRST_ID:
            return self.text(number)
        instance = self.instance_by_handle(int(number))
        return instance and instance.item

    @cached_property
    def numbers(self):
        """The variables and stats of each entity, by row and then by name."""
        columns = self.variables.T.tolist()
        return {
            row: dict(zip(self.declared[row], columns[row], strict=False))
            for row in {*self.rows.values(), *self.living.values()}
        }

    def _read_instances(self, tables):
        used, instances = int(tables.clock.instances_used), {}
        numbers = np.asarray(tables.properties)[:, :used].T.tolist()
        for index, record in enumerate(np.asarray(tables.item_instances)[:used].tolist()):
            serial, name, holder, older, slot, _ = record
            if serial:
                item = self.text(name)
                properties = {
                    key: self.plain(number, of_type)
                    for (key, of_type), number in zip(
                        self.property_types[item], numbers[index], strict=False
                    )
                }
                slot = self.text(slot) if slot else None
                instances[index] = ItemCopy(serial, item, slot, properties, holder, older)
        return instances


class Content:
    """Facts about a zone template that are too slow to look up at every tick."""

    def __init__(self, template):
        self.variables = [entry.variables for entry in template.roster]
        self.visible = [
            [(n, v.value_type, v.seen_by) for n, v in each.items() if v.seen_by != "nobody"]
            for each in self.variables
        ]
        self.property_types = {
            name: list(item.property_types.items()) for name, item in template.spec.items.items()
        }
