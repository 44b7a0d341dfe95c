"""Converting between the numbers in a zone's tables and Python values."""

import json
import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, cast

from ai.core.subjects import pack_point, subject_position
from ai.core.zone import AiZone
from ai.queries.reach import find_ability_slot
from world.catalog.defs.places import DoorDef, RegionDef
from world.core.collections import character_name
from world.core.containers import ItemContainer, from_text, visible
from world.core.outcomes import FIRST_REQUIREMENT, CustomRefusal, Outcome, Refusal
from world.core.values import (
    FIRST_ID,
    MAX_NUMBER,
    MAX_TEXT_CHARS,
    ValueType,
    is_one_line,
    string_id,
)
from world.entities.handles import row_even_if_dead
from world.gameplay.item_instances import item_name
from world.jit import kernel
from world.parsing.diagnostics import unknown_name


@dataclass
class ValueCodec:
    zone: AiZone
    names: Mapping[ValueType, Collection[str]]  # for the types whose names must be declared
    constants: Mapping[int, str]  # the program's texts and the world's names, by id
    runtime_texts: dict[int, str] = field(default_factory=dict)  # texts created during play, by id
    new_chars: int = 0  # of the runtime texts that were added since they were last collected

    def text(self, number: float) -> str:
        key = 0 if math.isnan(number) else int(number)
        return self.constants.get(key) or self.runtime_texts.get(key, "")

    def number_for(self, text: str) -> int:
        number = string_id(text)
        if number not in self.constants and number not in self.runtime_texts:
            self.runtime_texts[number] = text
            self.new_chars += len(text)
        return number

    def intern_checked(self, text: str) -> int:
        """Return the id of a text that a script made. Raises `ValueError` if it is not allowed."""
        if string_id(text) not in self.constants:
            if len(text) > MAX_TEXT_CHARS:
                raise ValueError(f"a text has at most {MAX_TEXT_CHARS} characters, not {len(text)}")
            if not is_one_line(text):
                raise ValueError(f"a text cannot have control characters, as {text!r:.60} does")
        return self.number_for(text)

    def row(self, handle: float) -> int:
        """Return the entity's row, even if it is dead, or NONE if it has gone."""
        return _row_even_if_dead(self.zone, int(handle))

    def client_id(self, handle: int) -> int:
        """Return the id by which clients know the entity, even for a mob that has gone."""
        row = self.row(handle)
        return 2 * handle if row < 0 else int(self.zone.entities[row].id)

    def place(self, number: float) -> tuple[float, float] | None:
        x, y = _place(self.zone, int(number))
        return None if math.isinf(x) else (x, y)

    def display(self, number: float, of_type: ValueType) -> str:
        """Format a value as it would appear in a sentence."""
        if of_type is ValueType.TRUTH:
            return "true" if number else "false"
        if of_type in (ValueType.NUMBER, ValueType.AMOUNT):
            return "unknown" if math.isnan(number) else f"{round(number, 2) + 0:.15g}"
        if of_type is ValueType.PLACE:
            place = self.place(number)
            return "({:.2f}, {:.2f})".format(*place).replace(".00", "") if place else "nowhere"
        if of_type is ValueType.ENTITY:
            row = self.row(number)
            gone = "someone" if number else "nobody"
            return gone if row < 0 else self.text(self.zone.relations[row].name)
        if of_type is ValueType.CHARACTER:
            return character_name(self.text(number)) or "nobody"
        if of_type.is_collection:
            return _describe_contents(self.text(number))
        return self.text(self.name_of(number) if of_type is ValueType.ITEM else number)

    def plain(self, number: float, of_type: ValueType) -> Any:
        """Convert a value to the form that a client gets. Unknown, nobody and nothing become
        None."""
        if of_type is ValueType.TRUTH:
            return bool(number)
        if of_type in (ValueType.NUMBER, ValueType.AMOUNT):
            is_whole = abs(number) <= MAX_NUMBER and number == int(number)
            return int(number) if is_whole else float(number) if math.isfinite(number) else None
        if of_type is ValueType.PLACE:
            return list(self.place(number) or ()) or None
        if of_type is ValueType.ENTITY:
            row = self.row(number)
            return None if row < 0 else int(self.zone.entities[row].id)
        if of_type is ValueType.CHARACTER:
            return character_name(self.text(number)) or None
        if of_type.is_collection:
            items, text = self.names[ValueType.ITEM], self.text(number)
            return visible(from_text(text), items).plain if text else None
        if of_type is ValueType.RECORD:  # which `ai.data.record_words.for_message` has written out
            return json.loads(self.text(number) or "null")
        return (
            self.text(number)
            if of_type is ValueType.TEXT
            else self.display(number, of_type) or None
        )

    def name_of(self, item: float) -> int:
        return _name_of(self.zone, int(item))

    def refusal(self, outcome: int) -> Refusal:
        """Return the refusal for a failed outcome: a built-in one, or one of the world's
        `refusals`."""
        if outcome < FIRST_REQUIREMENT:
            return Outcome(outcome)
        if outcome < FIRST_ID:
            text = self.text(self.zone.catalog.requirements[outcome - FIRST_REQUIREMENT].text)
            return CustomRefusal(Outcome.UNMET_REQUIREMENT.reason, text)
        reasons = cast("Mapping[str, str]", self.names[ValueType.REASON])
        return CustomRefusal(self.text(outcome), reasons.get(self.text(outcome), ""))

    def encode(self, value: object, of_type: ValueType, row: int) -> float:
        """Convert any value but an entity to its number. Raises `TypeError` or `ValueError`."""
        match value:
            case bool() if of_type is ValueType.TRUTH:
                return value
            case int() | float() if of_type in (ValueType.NUMBER, ValueType.AMOUNT):
                return float(value)
            case str() if of_type is ValueType.TEXT:
                return self.number_for(value)
            case str() if of_type.is_name:
                return self.number_for(self._declared(value, of_type))
            case str() if of_type is ValueType.PLACE:
                place_type = (
                    ValueType.DOOR if value in self.names[ValueType.DOOR] else ValueType.REGION
                )
                name, catalog = string_id(self._declared(value, place_type)), self.zone.catalog
                places: list[DoorDef | RegionDef] = [*catalog.regions, *catalog.doors]
                found = [each for each in places if each.name == name]
                return pack_point(found[0].x, found[0].y) if found else 0
            case [int() | float() as x, int() | float() as y] if of_type is ValueType.PLACE:
                return pack_point(x, y)
            case str() | list() | tuple() if of_type is ValueType.ABILITIES:
                names = [value] if isinstance(value, str) else value
                ids = (string_id(self._declared(name, ValueType.ABILITY)) for name in names)
                return sum(
                    {1 << slot for n in ids if (slot := find_ability_slot(self.zone, row, n)) >= 0}
                )
        raise TypeError(f"{value!r} should be {of_type.value.replace(' in quotes', '')}")

    def _declared(self, name: str, of_type: ValueType) -> str:
        known = self.names.get(of_type)
        if known is not None and name not in known:
            raise ValueError(unknown_name(of_type.noun, name, known))
        return name


def _describe_contents(text: str) -> str:
    """Return a collection or a container as a sentence would list it."""
    contents = from_text(text) if text else ItemContainer()
    plain = contents.counts if isinstance(contents, ItemContainer) else contents.plain
    parts = [f"{k}: {v}" for k, v in plain.items()] if isinstance(plain, dict) else plain
    return ", ".join(map(str, parts)) or "nothing"


@kernel
def _row_even_if_dead(zone: AiZone, handle: int) -> int:
    return row_even_if_dead(zone, handle)


@kernel
def _name_of(zone: AiZone, item: int) -> int:
    return item_name(zone, item)


@kernel
def _place(zone: AiZone, subject: int) -> tuple[float, float]:
    return subject_position(zone, 0, subject)
