"""The YAML model of items, including consumables and equipment."""

from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from world.content.specs.effects import ModifierSourceSpec
from world.content.specs.formulas import Requirements
from world.content.specs.variables import Scalar
from world.core.values import ValueType
from world.looks.specs import Cosmetic, IconLook
from world.parsing.schema import Amount, Name, Period, Seconds, Source

MAX_EQUIPMENT_SLOTS = 32
MAX_PROPERTIES = 8  # for one item


class ItemSpec(ModifierSourceSpec):
    heals: Amount | None = None
    """The health restored by eating the item. Only an item with `heals` or `effect` can be
    eaten.
    """
    effect: Name | None = None
    """An effect to apply to whoever eats the item."""
    duration: Seconds = 0
    """Seconds that eating takes. The item is used up at the end."""
    cooldown: Seconds = 0
    """Seconds after eating this item until anything can be eaten again."""
    on_pickup: Literal["keep", "eat"] = "keep"
    """With `eat`, each `pick_up` eats one item from the pile instead of keeping it."""
    lasts: Period | None = None
    """Seconds that a pile of this item stays on the ground. It overrides the world's
    `pile_lifetime`.
    """
    single: bool = False
    """Whether each one is a separate instance, with its own id and properties. Equipment is always
    single.
    """
    bound: bool = False
    """If true, a player who gets the item [cannot pass it
    on](../topics/gameplay.md#bound-items).
    """
    slot: Name | None = None
    """Makes the item equipment that is worn in this slot, which is one of the world's `slots`."""
    requires: Requirements = {}
    """A [condition](../topics/gameplay.md#requirements) that a player must meet to equip or eat the
    item. It is written as an ability's is.
    """
    properties: Annotated[dict[Name, Scalar], Field(max_length=MAX_PROPERTIES)] = {}
    """Named numbers, booleans or texts, which clients can see: `{price: 3}`. For a `single` item,
    these are each instance's defaults.
    """
    help: Cosmetic[Source] = ""
    """A line for clients to show, about what the item does beyond its other keys."""
    look: Cosmetic[IconLook | None] = None
    """The item's [icon](../topics/looks.md), in a bag and on the ground."""

    @model_validator(mode="after")
    def _worn_to_modify(self) -> Self:
        if (self.adds or self.multiplies or self.armour or self.immune) and not self.slot:
            raise ValueError("only equipment modifies its bearer: give it a `slot`")
        if self.requires and not (self.slot or self.is_edible):
            raise ValueError("`requires` is for an item that can be equipped or eaten")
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
