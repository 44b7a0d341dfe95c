"""What a migration calls `old`: the removed variables and items in a character's set-aside data."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from typing import Any, TypeVar

from server.sim.characters.compatibility import fits_variable
from server.sim.data.character import Character
from world.content.resolved.namespaces import PLAYER
from world.content.resolved.renames import Renames
from world.content.specs.migrations import MigrationSpec
from world.content.specs.variables import VariableSpec
from world.core.containers import ItemContainer, from_stored
from world.core.values import ValueType

Containers = dict[str, ItemContainer]  # by variable
Holder = TypeVar("Holder", Character, ItemContainer)


class OldValues:
    """The values are in the form that a saved character has."""

    def __init__(
        self,
        migration: MigrationSpec,
        aside: Character,
        containers: Containers,
        renames: Renames,
    ) -> None:
        """`containers` are the player's own, which keep items that the world has removed."""
        self._migration, self._aside = migration, aside
        self._keys = {
            name: _keys_of(name, each, aside.variables, renames)
            for name, each in migration.old_vars.items()
        }
        self._items = {name: {name, *each.was} for name, each in migration.old_items.items()}
        self.values: dict[str, Any] = {name: self._read_variable(name) for name in self._keys}
        self.values |= {
            name: _count(aside, names) + sum(_count(each, names) for each in containers.values())
            for name, names in self._items.items()
        }

    def use_up(
        self, values: dict[str, Any], containers: Containers
    ) -> tuple[Character, Containers]:
        """Return the set-aside data and the containers, once the migration has left the `old` words
        with `values`. Raises `ValueError` for an impossible count."""
        aside, containers = (
            replace(self._aside, variables=self._variables(values)),
            dict(containers),
        )
        for name, names in self._items.items():
            if values[name] < 0 or values[name] % 1:
                raise ValueError(f"`old.{name}` is a count, and cannot be {values[name]:g}")
            if (owed := self.values[name] - int(values[name])) < 0:
                aside = aside.merged_with(Character(items={name: -owed}))
                continue
            aside, owed = _without_items(aside, names, owed)
            for key, each in containers.items():
                containers[key], owed = _without_items(each, names, owed)
            if owed:
                raise ValueError(f"it has already destroyed some of `old.{name}`")
        held = tuple(f"{each['item']}#{each['id']}." for each in aside.singles)
        gone = tuple({f"{each['item']}#{each['id']}." for each in self._aside.singles} - {*held})
        variables = {key: each for key, each in aside.variables.items() if not key.startswith(gone)}
        return replace(aside, variables=variables), containers

    def _variables(self, values: dict[str, Any]) -> dict[str, Any]:
        """Return the set-aside values. One that is now empty, or at its default, is dropped."""
        variables = self._aside.variables
        for name, keys in self._keys.items():
            value, old = values[name], self._migration.old_vars[name]
            is_empty = old.value_type.is_collection and not len(from_stored(value))
            is_spent = is_empty or value in (None, _default(old))
            if is_spent or value != self.values[name]:
                others = {key: each for key, each in variables.items() if key not in keys}
                variables = (
                    Character(others)
                    .merged_with(Character({} if is_spent else {name: value}))
                    .variables
                )
        return variables

    def _read_variable(self, name: str) -> Any:
        found = [self._aside.variables[key] for key in self._keys[name]]
        if len(found) > 1:
            return sum(found)
        return found[0] if found else _default(self._migration.old_vars[name])


def _default(variable: VariableSpec) -> Any:
    return None if variable.value_type is ValueType.CHARACTER else variable.saved_default


def _keys_of(name: str, old: VariableSpec, aside: dict[str, Any], renames: Renames) -> list[str]:
    """Return the key of a variable's set-aside value, and those of what a `max` cut off it."""
    current = renames.current((*PLAYER, "vars"), name)
    fitting = [key for key, value in aside.items() if fits_variable(value, old, ())]
    for each in (name, *old.was, current):
        if keys := [key for key in fitting if key.rstrip("~") == each]:
            cut = [key for key in fitting if key.startswith(f"{each}>")]
            return [keys[0], *(cut if old.value_type is ValueType.NUMBER else ())]
    return []


def _count(holder: Character | ItemContainer, names: Collection[str]) -> int:
    instances = sum(each["item"] in names for each in holder.singles)
    return instances + sum(holder.items.get(each, 0) for each in names)


def _without_items(holder: Holder, names: Collection[str], count: int) -> tuple[Holder, int]:
    """Take items from the stacks, bound ones first, and then the oldest instances. Also return how
    many the holder lacked."""
    taken = Counter[str]()
    for name in sorted(names):
        taken[name] = min(holder.items.get(name, 0), count - taken.total())
    places = [place for place, each in enumerate(holder.singles) if each["item"] in names]
    gone = places[: count - taken.total()]
    singles: Any = [each for place, each in enumerate(holder.singles) if place not in gone]
    items, marked = (dict(Counter(each) - taken) for each in (holder.items, holder.marked))
    rest = replace(holder, items=items, marked=marked, singles=singles)
    return rest, count - taken.total() - len(gone)
