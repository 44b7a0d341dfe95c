"""Catalog records of abilities, their costs, effects and stat modifiers."""

from enum import IntEnum

from world.jit import Row


class AimMode(IntEnum):
    STRAIGHT = 0
    ESTIMATE = 1
    EXACT = 2


class AbilityDef(Row):
    name: int
    level: float  # from which its user has it: -inf if always, and inf if only when taught
    range: float
    damage: float
    damage_formula: int  # the address of an expression that replaces `damage`, or NONE
    damage_type: int
    heals: float
    heals_formula: int
    crit_chance: float
    crit_chance_formula: int
    crit_multiplier: float
    miss_chance: float
    miss_chance_formula: int
    first_requirement: int
    requirement_count: int
    first_cost: int
    cost_count: int
    effect: int  # a name, or 0
    dispels: int  # a mask of tags; see `world.content.resolved.tags`
    helpful: bool
    only_self: bool
    around_self: bool
    ground_target: bool
    area: float
    cone_cos: float  # the cosine of half its angle; below -1 for a whole circle
    half_width: float  # of a line, or 0
    ring: float
    is_telegraphed: bool  # its area is known while it is being cast
    is_directed: bool  # it matters which way the user faces
    cooldown_ticks: int
    first_shared_cooldown: int
    shared_cooldown_count: int
    cast_ticks: int
    channel_ticks: int
    duration_ticks: int  # of its area on the ground
    period: float  # the ticks between the hits of either
    hit_count: int  # in a whole use
    interruptible: bool
    interrupts: bool
    push: float  # away from the hit's origin; negative for a pull
    charges: bool
    taunt_ticks: int
    threat: float
    projectile: int  # a kind, or NONE
    aim: int
    acceleration: bool
    spread: float  # radians


class CostDef(Row):
    name: int  # the name of one of the user's variables, or else of an item
    is_health: bool
    amount: float
    formula: int


class RequirementDef(Row):
    condition: int  # the address of an expression
    text: int  # what a player who does not meet it is told


class SharedCooldownDef(Row):
    slots: int  # a bit for each of the kind's abilities that is in the group
    ticks: int


class ModifierDef(Row):
    stat: int  # a name
    multiplies: bool
    amount: float
    property: int  # the slot of the item property that replaces `amount`, or NONE


class EffectDef(Row):
    name: int
    duration_ticks: int
    period: float
    damage: float
    damage_type: int
    heals: float
    stuns: bool
    max_stacks: int
    absorbs: float
    tags: int  # this and `immunities` are masks of tags
    immunities: int
    first_modifier: int
    modifier_count: int
