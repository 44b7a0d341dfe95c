"""What one call of a script has done so far."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, cast

from ai.actions.dispatch import ACTION_NUMBERS
from ai.scripts.orders import Action
from ai.scripts.values import Values
from world.catalog import NONE
from world.content.powers import Item as ItemSpec
from world.content.roster import Entry
from world.entities import NOBODY
from world.values import MAX_NUMBER, Type, id_of


@dataclass
class Deeds(ABC):
    """They are held here, and count only if the call returns."""

    values: Values
    roster: list[Entry]
    actor: int = NOBODY  # the handle of the one mob that may act
    orders: list[Action] = field(default_factory=list)
    # By an entity's handle, or the negative of a single item's; and by name.
    writes: dict[tuple[int, str], float] = field(default_factory=dict)
    settings: list[tuple[int, Action]] = field(default_factory=list)  # each after so many orders
    unpaid: int = 0  # the first of those settings that no exchange has come after
    draws: dict[int, int] = field(default_factory=dict)  # each row's count, before the call
    is_over: bool = False

    def put_back_draws(self) -> None:
        for row, draws in self.draws.items():
            self.values.zone.entities[row].draws = draws

    @property
    def items(self) -> Mapping[str, ItemSpec]:
        return cast("Mapping[str, ItemSpec]", self.values.names[Type.ITEM])

    def write(self, action: str, holder: int, name: str, value: Any, of_type: Type) -> None:
        """Of a variable or a property."""
        if not self.actor or self.is_over:
            raise RuntimeError("only an action or a handler can set a variable, during its call")
        number = self.encode(value, of_type, NONE)
        if of_type is Type.PLACE and number > 0:  # it is where that one is now, and stays there
            number = self.encode(self.values.place(number), of_type, NONE)
        if of_type is Type.NUMBER and not abs(number) <= MAX_NUMBER:
            raise ValueError(f"a variable holds a number within ±{MAX_NUMBER:g}, not {value!r}")
        self.writes[holder if action == "_set" else -holder, name] = number
        setting = Action(ACTION_NUMBERS[action], holder, id_of(name), number)
        self.settings.append((len(self.orders), setting))

    def hold_settings_back(self) -> None:
        """Until the last order has been done, so that nothing is gained if that one fails."""
        self.settings[self.unpaid :] = [
            (len(self.orders), each) for _, each in self.settings[self.unpaid :]
        ]
        self.unpaid = len(self.settings)

    @abstractmethod
    def decode(self, number: float, of_type: Type | None) -> Any: ...

    @abstractmethod
    def encode(self, value: object, of_type: Type, row: int) -> float: ...
