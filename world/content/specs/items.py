"""TODO."""

from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from world.content.specs.abilities import ModifierSourceSpec
from world.content.specs.variables import Scalar
from world.core.values import ValueType
from world.looks.specs import Cosmetic, IconLook
from world.parsing.schema import Amount, Name, Period, Seconds

MAX_EQUIPMENT_SLOTS = 32
MAX_PROPERTIES = 8  # of one item


class ItemSpec(ModifierSourceSpec):
    heals: Amount | None = None
    """Only an item with `heals` or `effect` can be eaten."""
    effect: Name | None = None
    """An effect to put on whoever eats it."""
    duration: Seconds = 0
    """How long eating takes. The item is used up at the end."""
    cooldown: Seconds = 0
    """How long after it before anything can be eaten."""
    on_pickup: Literal["keep", "eat"] = "keep"
    """With `eat`, each `pick_up` uses up one of the pile."""
    lasts: Period | None = None
    """How long a pile of it lies on the ground, in place of the world's `pile_lifetime`."""
    single: bool = False
    """Each one has an identity, and properties of its own. Equipment always is."""
    bound: bool = False
    """A player who gets one [cannot pass it on](../topics/gameplay.md#bound-items)."""
    slot: Name | None = None
    """Makes it equipment, for one of the world's `slots`."""
    properties: Annotated[dict[Name, Scalar], Field(max_length=MAX_PROPERTIES)] = {}
    """Numbers, truths or texts by name, which clients see: `{price: 3}`. For a single
    item these are the defaults."""
    look: Cosmetic[IconLook | None] = None
    """Its [icon](../topics/looks.md), in a bag and on the ground."""

    @model_validator(mode="after")
    def _worn_to_modify(self) -> Self:
        if (self.adds or self.multiplies or self.armour) and not self.slot:
            raise ValueError("only equipment modifies its bearer: give it a `slot`")
        return self

    @cached_property
    def property_types(self) -> dict[str, ValueType]:
        types = {bool: ValueType.TRUTH, str: ValueType.TEXT}
        return {
            name: types.get(type(each), ValueType.NUMBER) for name, each in self.properties.items()
        }

    @property
    def is_instanced(self) -> bool:
        return self.single or self.slot is not None

    @property
    def is_edible(self) -> bool:
        return self.heals is not None or self.effect is not None
