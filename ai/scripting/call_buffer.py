"""What one call of a script has done so far."""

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
    """They are held here, and count only if the call returns."""

    values: ValueCodec
    roster: list[KindEntry]
    actor: int = NOBODY  # the handle of the one mob that may act
    orders: list[BoundAction] = field(default_factory=list)
    # By an entity's handle, or the negative of a single item's; and by name.
    writes: dict[tuple[int, str], float] = field(default_factory=dict)
    assignments: list[tuple[int, BoundAction]] = field(
        default_factory=list
    )  # each after so many orders
    first_unpaid: int = 0  # the first of those settings that no exchange has come after
    rolls: dict[int, int] = field(default_factory=dict)  # each row's count, before the call
    has_returned: bool = False

    def restore_rolls(self) -> None:
        for row, rolls in self.rolls.items():
            self.values.zone.entities[row].rolls = rolls

    @property
    def items(self) -> Mapping[str, ItemSpec]:
        return cast("Mapping[str, ItemSpec]", self.values.names[ValueType.ITEM])

    def write(self, action: str, holder: int, name: str, value: Any, of_type: ValueType) -> None:
        """Of a variable or a property."""
        if not self.actor or self.has_returned:
            raise RuntimeError("only an action or a handler can set a variable, during its call")
        number = self.encode(value, of_type, NONE)
        if (
            of_type is ValueType.PLACE and number > 0
        ):  # it is where that one is now, and stays there
            number = self.encode(self.values.place(number), of_type, NONE)
        if of_type is ValueType.NUMBER and not abs(number) <= MAX_NUMBER:
            raise ValueError(f"a variable holds a number within ±{MAX_NUMBER:g}, not {value!r}")
        self.writes[holder if action == "_set" else -holder, name] = number
        assignment = BoundAction(ACTION_NUMBERS[action], holder, string_id(name), number)
        self.assignments.append((len(self.orders), assignment))

    def defer_assignments(self) -> None:
        """Until the last order has been done, so that nothing is gained if that one fails."""
        self.assignments[self.first_unpaid :] = [
            (len(self.orders), each) for _, each in self.assignments[self.first_unpaid :]
        ]
        self.first_unpaid = len(self.assignments)

    @abstractmethod
    def decode(self, number: float, of_type: ValueType | None) -> Any: ...

    @abstractmethod
    def encode(self, value: object, of_type: ValueType, row: int) -> float: ...
