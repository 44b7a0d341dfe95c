"""`Renames`: the current name for each former name, in every namespace of a world."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar, cast

from world.content.resolved.namespaces import Namespace
from world.core.values import string_id
from world.parsing.diagnostics import KeyPath

Key = str | int  # a name, or its string id, which is all that some saves have
Saved = TypeVar("Saved", str, int)
RenameTable = Mapping[KeyPath, Mapping[Key, Key]]
# [a namespace's path, a name, one of its former names]. It is plain data, so that it can be saved.
Rename = Sequence[Any]


class Renames:
    """A former name never is a current one, so renaming twice does no harm."""

    def __init__(
        self, table: RenameTable, list_names: Callable[[], Mapping[KeyPath, Collection[Key]]]
    ) -> None:
        """`list_names` gives the current names by namespace. Only `undoing` calls it."""
        self.table = {path: each for path, each in table.items() if each}
        self.list_names = list_names

    def __bool__(self) -> bool:
        return bool(self.table)

    def current(self, path: KeyPath, saved: Saved) -> Saved:
        return cast(Saved, self.table[path].get(saved, saved)) if path in self.table else saved

    def former(self, path: KeyPath, name: Key) -> list[Key]:
        return self._inverse.get((path, name), [])

    def current_path(self, saved: KeyPath) -> KeyPath:
        """Return a key path, such as a kind's, with each name in it brought up to date."""
        path: KeyPath = ()
        for key in saved:
            path += (self.table.get(path, {}).get(key, key),)
        return path

    def match(self, path: KeyPath, saved: Collection[str]) -> dict[str, str]:
        """Return the current name for each of several names that cannot be merged. If two would get
        the same name, the one that has it already wins, or else the first. The other is unchanged.
        """
        found, taken = {}, set(saved)
        for name in saved:
            current = self.current(path, name)
            found[name] = name if current in taken else current
            taken.add(current)
        return found

    def names(self, path: KeyPath) -> dict[str, str]:
        """Return a namespace's current names by their former ones."""
        renamed = self.table.get(path, {}).items()
        return {old: str(new) for old, new in renamed if isinstance(old, str)}

    def ids(self, path: KeyPath) -> dict[int, int]:
        """Return a namespace's renames as string ids."""
        renamed = self.table.get(path, {}).items()
        return {old: int(new) for old, new in renamed if isinstance(old, int)}

    def __iter__(self) -> Iterator[Rename]:
        return ([path, new, old] for path, each in self.table.items() for old, new in each.items())

    def undoing(self, later: Iterable[Rename]) -> "Renames":
        """Return these renames, and the reverse of those of a later version of the world.

        With that, an older world reads what a newer one has saved, as in a rolling upgrade.
        """
        both = Renames({path: dict(each) for path, each in self.table.items()}, self.list_names)
        for saved_path, name, former in sorted(later, key=lambda each: len(each[0])):
            path = both.current_path(tuple(saved_path))
            known, former = self._names.get(path, ()), self.current(path, former)
            if name not in known and former in known:
                cast(dict[Key, Key], both.table.setdefault(path, {})).setdefault(name, former)
        return self if both.table == self.table else both

    @cached_property
    def _names(self) -> Mapping[KeyPath, Collection[Key]]:
        return self.list_names()

    @cached_property
    def _inverse(self) -> dict[tuple[KeyPath, Key], list[Key]]:
        found = defaultdict(list)
        for path, name, former in self:
            found[path, name].append(former)
        return dict(found)


def build_renames(namespaces: Sequence[Namespace]) -> Renames:
    table = {
        each.path: with_ids({old: name for name, former, _ in each.claims for old in former})
        for each in namespaces
    }
    return Renames(
        table,
        lambda: {each.path: {*each.names, *map(string_id, each.names)} for each in namespaces},
    )


def with_ids(renamed: Mapping[str, str]) -> dict[Key, Key]:
    found: dict[Key, Key] = {string_id(old): string_id(new) for old, new in renamed.items()}
    found.update(renamed.items())
    return found
