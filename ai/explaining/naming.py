"""What an explanation calls a value, a place in a file and the present moment."""

from ai.language.listing import Listing
from ai.scripts.values import Values
from world.content.sources import Sources
from world.faults import Keys
from world.values import Type


class Namer:
    def __init__(self, values: Values, listing: Listing, sources: Sources) -> None:
        self.values, self.listing, self._sources = values, listing, sources
        self.aliases: dict[int, str] = {}  # by handle

    def shown(self, number: float, of_type: Type) -> str:
        if of_type is Type.TEXT:
            return repr(self.values.text(number))
        if of_type is not Type.ENTITY:
            return self.values.shown(number, of_type) or "none"
        row = self.values.row(number)
        if int(number) in self.aliases or row < 0:
            return self.aliases.get(int(number), "one who has gone" if number else "nobody")
        name, entity_id = self.values.shown(number, of_type), self.values.zone.entities[row].id
        return name if entity_id % 2 or not entity_id else f"{name}#{entity_id}"

    def place_of(self, keys: Keys) -> str:
        fault = self._sources.fault(keys, "")
        return f"{fault.file.name}:{fault.line}"

    @property
    def time(self) -> float:
        zone = self.values.zone
        return float(zone.clock.tick / zone.catalog.settings.tick_rate)


def one_line(text: str | None) -> str:
    return "; ".join(line.strip() for line in (text or "").strip().split("\n"))
