"""The actions and writes that one call of a script has made so far."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, cast

from ai.actions.dispatch import ACTION_NUMBERS
from ai.scripting.bound_actions import BoundAction
from ai.scripting.value_codec import ValueCodec
from world.content.resolved.kinds import KindEntry
from world.content.specs.items import ItemSpec
from world.core.constants import NONE
from world.core.values import MAX_NUMBER, ValueType, string_id
from world.entities.handles import NOBODY


@dataclass
class CallBuffer(ABC):
    """Buffers a call's actions and writes. They take effect only if the call returns normally."""

    values: ValueCodec
    roster: list[KindEntry]
    actor: int = NOBODY  # the handle of the one mob that may act
    orders: list[BoundAction] = field(default_factory=list)
    # Keyed by an entity's handle, or the negative of an item instance's handle, and by name.
    writes: dict[tuple[int, str], float] = field(default_factory=dict)
    # Each write, with the number of `orders` that come before it.
    assignments: list[tuple[int, BoundAction]] = field(default_factory=list)
    first_undeferred: int = 0  # the index of the first assignment that no exchange follows
    rolls: dict[int, int] = field(default_factory=dict)  # each row's roll count before the call
    has_returned: bool = False

    def restore_rolls(self) -> None:
        for row, rolls in self.rolls.items():
            self.values.zone.entities[row].rolls = rolls

    @property
    def items(self) -> Mapping[str, ItemSpec]:
        return cast("Mapping[str, ItemSpec]", self.values.names[ValueType.ITEM])

    def write(self, action: str, holder: int, name: str, value: Any, of_type: ValueType) -> None:
        """Buffer a write to a variable or an item's property."""
        if not self.actor or self.has_returned:
            raise RuntimeError("only an action or a handler can set a variable, during its call")
        number = self.encode(value, of_type, NONE)
        # An entity that is stored as a place becomes its current position, and does not follow it.
        if of_type is ValueType.PLACE and number > 0:
            number = self.encode(self.values.place(number), of_type, NONE)
        if of_type is ValueType.NUMBER and not abs(number) <= MAX_NUMBER:
            raise ValueError(f"a variable holds a number within ±{MAX_NUMBER:g}, not {value!r}")
        self.writes[holder if action == "_set" else -holder, name] = number
        assignment = BoundAction(ACTION_NUMBERS[action], holder, string_id(name), number)
        self.assignments.append((len(self.orders), assignment))

    def defer_assignments(self) -> None:
        """Move the writes since the previous exchange to after the latest action.

        If that action is an exchange that fails, the script then gains nothing from its writes.
        """
        self.assignments[self.first_undeferred :] = [
            (len(self.orders), each) for _, each in self.assignments[self.first_undeferred :]
        ]
        self.first_undeferred = len(self.assignments)

    @abstractmethod
    def decode(self, number: float, of_type: ValueType | None) -> Any: ...

    @abstractmethod
    def encode(self, value: object, of_type: ValueType, row: int) -> float: ...
