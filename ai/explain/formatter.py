"""Formatting the values, source locations and times in an explanation."""

from ai.compiler.listing import Listing
from ai.explain.reports import Decision
from ai.scripting.value_codec import ValueCodec
from world.core.values import ValueType
from world.parsing.diagnostics import KeyPath
from world.parsing.sources import WorldSources


class Formatter:
    def __init__(self, values: ValueCodec, listing: Listing, sources: WorldSources) -> None:
        self.values, self.listing, self._sources = values, listing, sources
        self.aliases: dict[int, str] = {}  # by handle

    def display(self, number: float, of_type: ValueType) -> str:
        if of_type is ValueType.TEXT:
            return repr(self.values.text(number))
        if of_type is not ValueType.ENTITY:
            return self.values.display(number, of_type) or "none"
        row = self.values.row(number)
        if int(number) in self.aliases or row < 0:
            return self.aliases.get(int(number), "a removed entity" if number else "nobody")
        name, entity_id = self.values.display(number, of_type), self.values.zone.entities[row].id
        return name if entity_id % 2 or not entity_id else f"{name}#{entity_id}"

    def location(self, keys: KeyPath) -> str:
        diagnostic = self._sources.diagnostic(keys, "")
        is_inside = diagnostic.file.is_relative_to(self._sources.folder)
        file = (
            diagnostic.file.relative_to(self._sources.folder) if is_inside else diagnostic.file.name
        )
        return f"{file}:{diagnostic.line}"

    def decision(self, text: str, keys: KeyPath, values: dict[str, str]) -> Decision:
        """Return a decision made now, located at `keys` in the world's files if there are any."""
        return Decision(self.time, text, self.location(keys) if keys else "", values, keys=keys)

    @property
    def time(self) -> float:
        zone = self.values.zone
        return float(zone.clock.tick / zone.catalog.settings.tick_rate)


def one_line(text: str | None) -> str:
    return "; ".join(line.strip() for line in (text or "").strip().split("\n"))
