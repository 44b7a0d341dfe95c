"""Catalog records of items, their properties, starting items and loot."""

from world.jit import Row


class ItemDef(Row):
    name: int
    pile: int  # the entity kind of its pile on the ground
    edible: bool
    eaten_on_pickup: bool
    heals: float
    effect: int
    duration_ticks: float
    cooldown_ticks: int
    lasts_ticks: int
    single: bool
    bound: bool
    slot: int  # the name of an equipment slot, or 0
    immunities: int  # a mask of tags
    first_requirement: int
    requirement_count: int
    first_modifier: int
    modifier_count: int
    first_property: int
    property_count: int


class ItemPropertyDef(Row):
    name: int
    default: float


class StartingItemDef(Row):
    name: int
    count: int
    worn: bool


class LootDef(Row):
    name: int
    chance: float
