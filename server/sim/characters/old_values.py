"""What a migration calls `old`: the removed variables and items in a character's set-aside data."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from server.sim.characters.compatibility import fits_type
from server.sim.data.character import Character
from world.content.resolved.namespaces import PLAYER
from world.content.resolved.renames import Renames
from world.content.specs.migrations import MigrationSpec, OldVariableSpec
from world.core.values import ValueType


class OldValues:
    def __init__(self, migration: MigrationSpec, aside: Character, renames: Renames) -> None:
        self._migration, self._aside = migration, aside
        self._keys = {
            name: _keys_of(name, each, aside.variables, renames)
            for name, each in migration.old_vars.items()
        }
        self._items = {name: {name, *each.was} for name, each in migration.old_items.items()}
        self.values: dict[str, Any] = {name: self._read_variable(name) for name in self._keys}
        self.values |= {name: _count(aside, each) for name, each in self._items.items()}

    def left_aside(self, values: dict[str, Any]) -> Character:
        """Return the set-aside data, once the migration has left the `old` words with `values`.

        A variable that is at its default is dropped. Raises `ValueError` for an impossible count.
        """
        aside, variables = self._aside, dict(self._aside.variables)
        for name, keys in self._keys.items():
            is_default = values[name] == self._migration.old_vars[name].default
            if is_default or values[name] != self.values[name]:
                variables = {key: each for key, each in variables.items() if key not in keys}
                left = Character({} if is_default else {name: values[name]})
                variables = Character(variables).merged_with(left).variables
        aside = replace(aside, variables=variables)
        for name, names in self._items.items():
            if values[name] < 0 or values[name] % 1:
                raise ValueError(f"`old.{name}` is a count, and cannot be {values[name]:g}")
            if (gain := int(values[name]) - self.values[name]) > 0:
                aside = aside.merged_with(Character(items={name: gain}))
            elif gain < 0:
                aside = _without_items(aside, names, -gain)
        return aside

    def _read_variable(self, name: str) -> Any:
        found = [self._aside.variables[key] for key in self._keys[name]]
        if len(found) > 1:
            return sum(found)
        return found[0] if found else self._migration.old_vars[name].default


def _keys_of(name: str, old: OldVariableSpec, aside: dict[str, Any], renames: Renames) -> list[str]:
    """Return the key of a variable's set-aside value, and those of what a `max` cut off it."""
    current = renames.current((*PLAYER, "vars"), name)
    fitting = [key for key, value in aside.items() if fits_type(value, old.value_type, ())]
    for each in (name, *old.was, current):
        if keys := [key for key in fitting if key.rstrip("~") == each]:
            cut = [key for key in fitting if key.startswith(f"{each}>")]
            return [keys[0], *(cut if old.value_type is ValueType.NUMBER else ())]
    return []


def _count(aside: Character, names: Collection[str]) -> int:
    instances = sum(each["item"] in names for each in aside.singles)
    return instances + sum(aside.items.get(each, 0) for each in names)


def _without_items(aside: Character, names: Collection[str], count: int) -> Character:
    """Take items from the stacks, bound ones first, and then the oldest instances."""
    taken = Counter[str]()
    for name in sorted(names):
        taken[name] = min(aside.items.get(name, 0), count - taken.total())
    gone = [each for each in aside.singles if each["item"] in names][: count - taken.total()]
    properties = tuple(f"{each['item']}#{each['id']}." for each in gone)
    return replace(
        aside,
        items=dict(Counter(aside.items) - taken),
        marked=dict(Counter(aside.marked) - taken),
        singles=[each for each in aside.singles if not any(each is other for other in gone)],
        variables={k: v for k, v in aside.variables.items() if not k.startswith(properties)},
    )
