"""The errors and warnings found so far in one world."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from world.parsing.diagnostics import Diagnostic, KeyPath, WorldError, unknown_name
from world.parsing.sources import WorldSources

MAX_DIAGNOSTICS = 1000  # checking stops after this many errors

Problems = Iterator[tuple[KeyPath, str]]


class Findings:
    """Collects diagnostics by key path.

    A gap is a key path whose invalid value was left out so that checking could go on. Errors and
    warnings inside a gap are dropped, since they only follow from the original error.
    """

    def __init__(
        self, sources: WorldSources, faults: list[Diagnostic], gaps: list[KeyPath]
    ) -> None:
        self.sources, self.faults = sources, faults
        self.warnings: list[Diagnostic] = []  # probably mistakes, but the world can run
        self._faulty: list[KeyPath] = []
        self._gaps = [tuple(map(str, each)) for each in gaps]

    def add(self, keys: KeyPath, message: str) -> None:
        if not self.is_gap(keys):
            self.faults.append(self.sources.diagnostic(keys, message))
            self._faulty.append(keys)
        if len(self.faults) > MAX_DIAGNOSTICS:
            self.raise_any()

    def warn(self, keys: KeyPath, message: str) -> None:
        if not self.is_gap(keys) and len(self.warnings) < MAX_DIAGNOSTICS:
            diagnostic = self.sources.diagnostic(keys, message)
            self.warnings.append(replace(diagnostic, message=f"warning: {diagnostic.message}"))

    def leave_out(self, keys: KeyPath) -> None:
        self._gaps.append(tuple(map(str, keys)))

    def is_gap(self, keys: KeyPath) -> bool:
        names = tuple(map(str, keys))
        return any(names[: len(gap)] == gap for gap in self._gaps)

    def has_gap_in(self, keys: KeyPath) -> bool:
        names = tuple(map(str, keys if self._gaps else ()))
        return any(gap[: len(names)] == names[: len(gap)] for gap in self._gaps)

    def has_error_in(self, keys: KeyPath) -> bool:
        return any(each[: len(keys)] == keys for each in self._faulty) or self.has_gap_in(keys)

    def raise_any(self) -> None:
        if self.faults:
            raise WorldError(*self.faults, *self.warnings)


def check_known(
    what: str, names: Iterable[str | None], known: Collection[str], keys: KeyPath
) -> Problems:
    for index, name in enumerate(names):
        if name is not None and name not in known:
            yield (*keys, index, name), unknown_name(what, name, known)
